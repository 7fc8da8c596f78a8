#include "runtime/event/resolve.h"

#include "runtime/error.h"
#include "runtime/os/clock.h"

enum { ADDITIONS_PER_FOLD = 256 };
#define LONGEST_AWAIT_NS SECOND

/* Folds members, oldest first, until it meets one that has no outcome yet. */
static enum outcome fold(struct span_set *set, bool may_wait, const struct times *own)
{
    while (set->first_unfolded) {
        struct event_record *record = set->first_unfolded->record;
        enum outcome outcome = record ? record_resolve(record, may_wait)
                               : own  ? OUTCOME_TIMED
                                      : OUTCOME_PENDING;
        if (outcome < OUTCOME_TIMED)
            return outcome == OUTCOME_REFUSED ? outcome : OUTCOME_AWAITED;
        const struct span_set *steps = record ? record->spans : NULL;
        if (!coverage_reserve(&set->busy, steps ? steps->span_count : 1))
            return OUTCOME_REFUSED;
        span_set_fold(set, outcome, record ? &record->times : own, steps);
        record_release(record);
    }
    return set->outcome;
}

void record_add_to_set(struct span_set *set, struct event_record *record, unsigned roles,
                       const char *label)
{
    mutex_lock(&set->lock);
    if (span_set_append(set, record, roles, label) && record)
        record_retain(record);
    if (++set->additions % ADDITIONS_PER_FOLD == 0)
        (void)fold(set, false, NULL);
    mutex_unlock(&set->lock);
}

/* `times` holds those of the set's own event, which has completed, and receives the whole's. */
__attribute__((noinline)) static enum outcome resolve_set(struct span_set *set, bool may_wait,
                                                          struct times *times)
{
    mutex_lock(&set->lock);
    enum outcome outcome = fold(set, may_wait, times);
    if (outcome == OUTCOME_TIMED && set->has_times)
        *times = set->whole;
    else if (outcome == OUTCOME_TIMED)
        times->at[TIME_START] = times->at[TIME_END];
    mutex_unlock(&set->lock);
    return outcome;
}

enum outcome record_resolve(struct event_record *record, bool may_wait)
{
    enum outcome outcome = atomic_load_explicit(&record->outcome, memory_order_acquire);
    if (outcome >= OUTCOME_TIMED)
        return outcome;
    struct times times;
    outcome = judge_command(record, may_wait, &times);
    if (outcome == OUTCOME_TIMED && record->spans)
        outcome = resolve_set(record->spans, may_wait, &times);
    return record_settle(record, outcome, &times);
}

__attribute__((flatten)) enum outcome record_await(struct event_record *record)
{
    enum outcome outcome = record_resolve(record, true);
    if (outcome != OUTCOME_AWAITED)
        return outcome;
    cl_ulong deadline = host_now() + LONGEST_AWAIT_NS;
    while (outcome == OUTCOME_AWAITED && host_now() < deadline) {
        host_sleep(10 * MICROSECOND);
        outcome = record_resolve(record, true);
    }
    return outcome;
}

cl_int record_explain(const struct event_record *record, const char *field, cl_int status)
{
    enum outcome outcome = record->outcome;
    return error_set(status, "%s: %s", field,
                     record->is_hidden ? "its queue was created without CL_QUEUE_PROFILING_ENABLE"
                     : status == CL_OUT_OF_RESOURCES ? "the driver would not give its times"
                     : outcome == OUTCOME_FAILED     ? "its command failed or was cancelled"
                     : outcome == OUTCOME_UNTIMED ? "the driver has no true times for its command"
                                                  : "its command has not completed");
}
