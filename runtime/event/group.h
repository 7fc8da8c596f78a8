/* The commands that one event spans: a primitive's kernels, or what was enqueued in a range.
 * Members are folded into the totals as they end, so a long range holds few events. */
#ifndef CLTICK_RUNTIME_EVENT_GROUP_H
#define CLTICK_RUNTIME_EVENT_GROUP_H

#include "runtime/event/record.h"

/* A member's roles. An inner range is only a span, since its commands count for themselves. */
enum { MEMBER_COUNTS = 1, MEMBER_IS_SPAN = 2 };

struct member {
    struct member *prev;
    struct member *next;
    /* NULL once it is folded, and for the command of the group's own event. */
    struct event_record *record;
    unsigned roles;
    struct times times;
    char label[];
};

struct group *group_create(bool may_overlap);
void group_destroy(struct group *group);

/* Whether one more member could be a span, and so needs a label. */
bool group_has_room_for_span(struct group *group);

/* Takes a reference of its own. If memory has run out the group will have no times. */
void group_add(struct group *group, struct event_record *record, unsigned roles, const char *label);

/* `times` holds those of the group's own event, which has completed, and receives the whole's. */
enum outcome group_resolve(struct group *group, bool may_probe, struct times *times);

/* These two need the outcome to have been OUTCOME_TIMED. Only spans are left by then. */
const struct member *group_first_span(const struct group *group);
cl_ulong group_busy_ns(const struct group *group);

#endif
