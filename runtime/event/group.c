#include "runtime/event/group.h"

#include "runtime/event/call.h"
#include "runtime/event/resolve.h"
#include "runtime/time/coverage.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { ADDITIONS_PER_FOLD = 256 };

struct group {
    os_mutex lock; /* guards the rest until the group is resolved */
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

struct group *group_create(bool may_overlap)
{
    struct group *group = malloc(sizeof *group);
    if (group)
        *group = (struct group){
            .lock = MUTEX_INITIALIZER, .outcome = OUTCOME_TIMED, .may_overlap = may_overlap};
    return group;
}

void group_destroy(struct group *group)
{
    struct member *member = NULL;
    struct member *next = NULL;
    DL_FOREACH_SAFE(group->members, member, next)
    {
        if (member->record)
            record_release(member->record);
        free(member);
    }
    coverage_finish(&group->busy);
    free(group);
}

static void cover(struct group *group, const struct times *times)
{
    /* No later member starts before this one was enqueued or, in order, before it started. */
    coverage_add(&group->busy, times->at[TIME_START].ns, times->at[TIME_END].ns,
                 times->at[group->may_overlap ? TIME_QUEUED : TIME_START].ns);
}

static void count(struct group *group, const struct member *member)
{
    for (int which = 0; which < TIME_COUNT; which++) {
        cl_ulong ns = member->times.at[which].ns;
        cltick_time *whole = &group->whole.at[which];
        if (!group->has_times || (which < TIME_END ? ns < whole->ns : ns > whole->ns))
            *whole = member->times.at[which];
    }
    group->has_times = true;

    if (!member->record || !member->record->group) {
        cover(group, &member->times);
        return;
    }
    for (const struct member *step = member->record->group->members; step; step = step->next)
        cover(group, &step->times);
}

/* Folds members, oldest first, until it meets one that has no outcome yet. */
static enum outcome fold(struct group *group, bool may_probe, const struct times *own)
{
    while (group->first_unfolded) {
        struct member *member = group->first_unfolded;
        struct event_record *record = member->record;
        enum outcome outcome = record ? record_resolve(record, may_probe)
                               : own  ? OUTCOME_TIMED
                                      : OUTCOME_PENDING;
        if (outcome < OUTCOME_TIMED)
            return outcome == OUTCOME_REFUSED ? outcome : OUTCOME_AWAITED;
        if (!coverage_reserve(&group->busy, record && record->group ? CALL_MAX_STEPS : 1))
            return OUTCOME_REFUSED;

        if (outcome == OUTCOME_TIMED) {
            member->times = record ? record->times : *own;
            if (member->roles & MEMBER_COUNTS)
                count(group, member);
        } else if (group->outcome != OUTCOME_FAILED) {
            group->outcome = outcome;
        }
        group->first_unfolded = member->next;
        member->record = NULL;
        if (record)
            record_release(record);
        if (!(member->roles & MEMBER_IS_SPAN)) {
            DL_DELETE(group->members, member);
            free(member);
        }
    }
    return group->outcome;
}

bool group_has_room_for_span(struct group *group)
{
    return group->span_count < CLTICK_MAX_SPANS;
}

void group_add(struct group *group, struct event_record *record, unsigned roles, const char *label)
{
    if (!group_has_room_for_span(group))
        roles &= ~(unsigned)MEMBER_IS_SPAN;
    if (!(roles & MEMBER_IS_SPAN))
        label = "";
    size_t label_size = strlen(label) + 1;
    struct member *member = malloc(sizeof *member + label_size);

    mutex_lock(&group->lock);
    if (member) {
        member->record = record ? record_retain(record) : NULL;
        member->roles = roles;
        memcpy(member->label, label, label_size);
        DL_APPEND(group->members, member);
        if (!group->first_unfolded)
            group->first_unfolded = member;
        group->span_count += (roles & MEMBER_IS_SPAN) != 0;
    } else {
        group->outcome = OUTCOME_UNTIMED;
    }
    if (++group->additions % ADDITIONS_PER_FOLD == 0)
        (void)fold(group, false, NULL);
    mutex_unlock(&group->lock);
}

enum outcome group_resolve(struct group *group, bool may_probe, struct times *times)
{
    mutex_lock(&group->lock);
    enum outcome outcome = fold(group, may_probe, times);
    if (outcome == OUTCOME_TIMED && group->has_times)
        *times = group->whole;
    else if (outcome == OUTCOME_TIMED)
        times->at[TIME_START] = times->at[TIME_END];
    mutex_unlock(&group->lock);
    return outcome;
}

const struct member *group_first_span(const struct group *group)
{
    return group->members;
}

cl_ulong group_busy_ns(const struct group *group)
{
    return group->busy.total;
}
