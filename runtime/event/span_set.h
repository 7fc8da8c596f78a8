/* The commands that one event spans: a primitive's kernels, or what was enqueued in a range.
 * Members are folded into the totals as they end, so a long range holds few events. */
#ifndef CLTICK_RUNTIME_EVENT_SPAN_SET_H
#define CLTICK_RUNTIME_EVENT_SPAN_SET_H

#include "runtime/event/record.h"

/* A member's roles. An inner range is only a span, since its commands count for themselves. */
enum { MEMBER_COUNTS = 1, MEMBER_IS_SPAN = 2 };

struct member {
    struct member *prev;
    struct member *next;
    /* NULL once it is folded, and for the command of the span set's own event. */
    struct event_record *record;
    unsigned roles;
    struct times times;
    char label[];
};

struct span_set *span_set_create(bool may_overlap);
void span_set_destroy(struct span_set *set);

/* Whether one more member could be a span, and so needs a label. */
bool span_set_has_room(struct span_set *set);

/* Takes a reference of its own. If memory has run out the span set will have no times. */
void span_set_add(struct span_set *set, struct event_record *record, unsigned roles,
                  const char *label);

/* `times` holds those of the span set's own event, which has completed, and receives the whole's.
 */
enum outcome span_set_resolve(struct span_set *set, bool may_probe, struct times *times);

/* These two need the outcome to have been OUTCOME_TIMED. Only spans are left by then. */
const struct member *span_set_first(const struct span_set *set);
cl_ulong span_set_busy_ns(const struct span_set *set);

#endif
