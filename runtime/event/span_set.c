#include "runtime/event/span_set.h"

#include "runtime/event/call.h"
#include "runtime/event/resolve.h"
#include "runtime/time/coverage.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { ADDITIONS_PER_FOLD = 256 };

struct span_set {
    os_mutex lock; /* guards the rest until the span set is resolved */
    struct member *members;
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

struct span_set *span_set_create(bool may_overlap)
{
    struct span_set *set = malloc(sizeof *set);
    if (set)
        *set = (struct span_set){
            .lock = MUTEX_INITIALIZER, .outcome = OUTCOME_TIMED, .may_overlap = may_overlap};
    return set;
}

void span_set_destroy(struct span_set *set)
{
    struct member *member = NULL;
    struct member *next = NULL;
    DL_FOREACH_SAFE(set->members, member, next)
    {
        if (member->record)
            record_release(member->record);
        free(member);
    }
    coverage_finish(&set->busy);
    free(set);
}

static void cover(struct span_set *set, const struct times *times)
{
    /* No later member starts before this one was enqueued or, in order, before it started. */
    coverage_add(&set->busy, times->at[TIME_START].ns, times->at[TIME_END].ns,
                 times->at[set->may_overlap ? TIME_QUEUED : TIME_START].ns);
}

static void count(struct span_set *set, const struct member *member)
{
    for (int which = 0; which < TIME_COUNT; which++) {
        cl_ulong ns = member->times.at[which].ns;
        cltick_time *whole = &set->whole.at[which];
        if (!set->has_times || (which < TIME_END ? ns < whole->ns : ns > whole->ns))
            *whole = member->times.at[which];
    }
    set->has_times = true;

    if (!member->record || !member->record->spans) {
        cover(set, &member->times);
        return;
    }
    for (const struct member *step = member->record->spans->members; step; step = step->next)
        cover(set, &step->times);
}

/* Folds members, oldest first, until it meets one that has no outcome yet. */
static enum outcome fold(struct span_set *set, bool may_probe, const struct times *own)
{
    while (set->first_unfolded) {
        struct member *member = set->first_unfolded;
        struct event_record *record = member->record;
        enum outcome outcome = record ? record_resolve(record, may_probe)
                               : own  ? OUTCOME_TIMED
                                      : OUTCOME_PENDING;
        if (outcome < OUTCOME_TIMED)
            return outcome == OUTCOME_REFUSED ? outcome : OUTCOME_AWAITED;
        if (!coverage_reserve(&set->busy, record && record->spans ? CALL_MAX_STEPS : 1))
            return OUTCOME_REFUSED;

        if (outcome == OUTCOME_TIMED) {
            member->times = record ? record->times : *own;
            if (member->roles & MEMBER_COUNTS)
                count(set, member);
        } else if (set->outcome != OUTCOME_FAILED) {
            set->outcome = outcome;
        }
        set->first_unfolded = member->next;
        member->record = NULL;
        if (record)
            record_release(record);
        if (!(member->roles & MEMBER_IS_SPAN)) {
            DL_DELETE(set->members, member);
            free(member);
        }
    }
    return set->outcome;
}

bool span_set_has_room(struct span_set *set)
{
    return set->span_count < CLTICK_MAX_SPANS;
}

void span_set_add(struct span_set *set, struct event_record *record, unsigned roles,
                  const char *label)
{
    if (!span_set_has_room(set))
        roles &= ~(unsigned)MEMBER_IS_SPAN;
    if (!(roles & MEMBER_IS_SPAN))
        label = "";
    size_t label_size = strlen(label) + 1;
    struct member *member = malloc(sizeof *member + label_size);

    mutex_lock(&set->lock);
    if (member) {
        member->record = record ? record_retain(record) : NULL;
        member->roles = roles;
        memcpy(member->label, label, label_size);
        DL_APPEND(set->members, member);
        if (!set->first_unfolded)
            set->first_unfolded = member;
        set->span_count += (roles & MEMBER_IS_SPAN) != 0;
    } else {
        set->outcome = OUTCOME_UNTIMED;
    }
    if (++set->additions % ADDITIONS_PER_FOLD == 0)
        (void)fold(set, false, NULL);
    mutex_unlock(&set->lock);
}

enum outcome span_set_resolve(struct span_set *set, bool may_probe, struct times *times)
{
    mutex_lock(&set->lock);
    enum outcome outcome = fold(set, may_probe, times);
    if (outcome == OUTCOME_TIMED && set->has_times)
        *times = set->whole;
    else if (outcome == OUTCOME_TIMED)
        times->at[TIME_START] = times->at[TIME_END];
    mutex_unlock(&set->lock);
    return outcome;
}

const struct member *span_set_first(const struct span_set *set)
{
    return set->members;
}

cl_ulong span_set_busy_ns(const struct span_set *set)
{
    return set->busy.total;
}
