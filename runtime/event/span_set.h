/* The commands that one event spans: a primitive's kernels, or what was enqueued in a range.
 * Members are folded into the totals as they end, so a long range holds few events. */
#ifndef CLTICK_RUNTIME_EVENT_SPAN_SET_H
#define CLTICK_RUNTIME_EVENT_SPAN_SET_H

#include "runtime/os/lock.h"
#include "runtime/time/coverage.h"
#include "runtime/time/times.h"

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

struct span_set {
    os_mutex lock;          /* guards the rest until the span set is resolved */
    struct member *members; /* once the set is resolved, only its spans */
    struct member *first_unfolded;
    size_t additions;
    size_t span_count;

    /* OUTCOME_TIMED for as long as every member has been. */
    enum outcome outcome;
    bool may_overlap;
    bool has_times;
    struct times whole;
    struct coverage busy;
};

struct span_set *span_set_create(bool may_overlap);

/* The members' records must have been released: see record_release_set. */
void span_set_free(struct span_set *set);

/* Call the next two under the set's lock. If memory has run out, the first gives false and the set
 * will have no times. */
bool span_set_append(struct span_set *set, struct event_record *record, unsigned roles,
                     const char *label);

/* Adds the first unfolded member to the totals. `steps` is that member's own set, or NULL. */
void span_set_fold(struct span_set *set, enum outcome outcome, const struct times *times,
                   const struct span_set *steps);

#endif
