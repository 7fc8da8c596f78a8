#include "runtime/event/span_set.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct span_set *span_set_create(bool may_overlap)
{
    struct span_set *set = malloc(sizeof *set);
    if (set)
        *set = (struct span_set){
            .lock = MUTEX_INITIALIZER, .outcome = OUTCOME_TIMED, .may_overlap = may_overlap};
    return set;
}

void span_set_free(struct span_set *set)
{
    struct member *member = NULL;
    struct member *next = NULL;
    DL_FOREACH_SAFE(set->members, member, next)
    free(member);
    coverage_finish(&set->busy);
    free(set);
}

static void cover(struct span_set *set, const struct times *times)
{
    /* No later member starts before this one was enqueued or, in order, before it started. */
    coverage_add(&set->busy, times->at[TIME_START].ns, times->at[TIME_END].ns,
                 times->at[set->may_overlap ? TIME_QUEUED : TIME_START].ns);
}

static void count(struct span_set *set, const struct member *member, const struct span_set *steps)
{
    for (int which = 0; which < TIME_COUNT; which++) {
        cl_ulong ns = member->times.at[which].ns;
        cltick_time *whole = &set->whole.at[which];
        if (!set->has_times || (which < TIME_END ? ns < whole->ns : ns > whole->ns))
            *whole = member->times.at[which];
    }
    set->has_times = true;

    if (!steps)
        cover(set, &member->times);
    for (const struct member *step = steps ? steps->members : NULL; step; step = step->next)
        cover(set, &step->times);
}

void span_set_fold(struct span_set *set, enum outcome outcome, const struct times *times,
                   const struct span_set *steps)
{
    struct member *member = set->first_unfolded;
    if (outcome == OUTCOME_TIMED) {
        member->times = *times;
        if (member->roles & MEMBER_COUNTS)
            count(set, member, steps);
    } else if (set->outcome != OUTCOME_FAILED) {
        set->outcome = outcome;
    }
    set->first_unfolded = member->next;
    member->record = NULL;
    if (!(member->roles & MEMBER_IS_SPAN)) {
        DL_DELETE(set->members, member);
        free(member);
    }
}

bool span_set_append(struct span_set *set, struct event_record *record, unsigned roles,
                     const char *label)
{
    if (set->span_count == CLTICK_MAX_SPANS)
        roles &= ~(unsigned)MEMBER_IS_SPAN;
    if (!(roles & MEMBER_IS_SPAN))
        label = "";
    size_t label_size = strlen(label) + 1;
    struct member *member = malloc(sizeof *member + label_size);
    if (!member) {
        set->outcome = OUTCOME_UNTIMED;
        return false;
    }
    member->record = record;
    member->roles = roles;
    memcpy(member->label, label, label_size);
    DL_APPEND(set->members, member);
    if (!set->first_unfolded)
        set->first_unfolded = member;
    set->span_count += (roles & MEMBER_IS_SPAN) != 0;
    return true;
}
