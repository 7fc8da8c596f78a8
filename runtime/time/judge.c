#include "runtime/time/judge.h"

#include "runtime/driver.h"
#include "runtime/time/check.h"
#include "runtime/time/completion.h"
#include "runtime/time/user_events.h"

/* Gives `if_complete` for a command that ran. */
static enum outcome ask_status(const struct event_record *record, enum outcome if_complete)
{
    cl_int progress = CL_QUEUED;
    if (driver_event_progress(record->event, &progress) != CL_SUCCESS)
        return OUTCOME_REFUSED;
    if (progress > CL_COMPLETE && completion_callback.record == record &&
        completion_callback.status == CL_COMPLETE)
        return if_complete;
    return progress > CL_COMPLETE   ? OUTCOME_PENDING
           : progress < CL_COMPLETE ? OUTCOME_FAILED
                                    : if_complete;
}

/* For a driver that must not be asked: a command that is over without our callback did not run. */
static enum outcome infer_status(const struct timing_state *timing)
{
    bool over = timing->seen != 0;
    return timing->ended ? OUTCOME_TIMED : over ? OUTCOME_FAILED : OUTCOME_PENDING;
}

bool record_has_failed(struct event_record *record)
{
    if (!(record->device->quirks & QUIRK_STATUS_DEADLOCKS))
        return ask_status(record, OUTCOME_TIMED) == OUTCOME_FAILED;
    return (record->method & METHOD_HOST) && record->outcome != OUTCOME_UNTIMED &&
           infer_status(record->timing) == OUTCOME_FAILED;
}

static enum outcome read_driver(const struct event_record *record, struct times *times)
{
    const struct timed_device *device = record->device;
    bool complete_is_end = device->quirks & QUIRK_COMPLETE_IS_END;
    /* A status query can be dear, so it is left out where an answer shows that the command ran. */
    bool needs_status = (device->quirks & QUIRK_ANSWERS_TOO_SOON) ||
                        ((device->quirks & QUIRK_DEFERS_ENQUEUES) && user_events_were_used());
    if (!needs_status &&
        times_read(record->event, complete_is_end, device->resolution_ns, times) == CL_SUCCESS &&
        times->at[TIME_END].ns)
        return OUTCOME_TIMED;

    enum outcome outcome = ask_status(record, OUTCOME_TIMED);
    if (outcome != OUTCOME_TIMED)
        return outcome;
    cl_int status = times_read(record->event, complete_is_end, device->resolution_ns, times);
    if (status == CL_PROFILING_INFO_NOT_AVAILABLE)
        *times = (struct times){0};
    else if (status != CL_SUCCESS)
        return OUTCOME_REFUSED;
    return OUTCOME_TIMED;
}

/* Intel's CPU runtime calls a cancelled command complete, and gives it an END but no START. */
static enum outcome judge_trusted(const struct times *times)
{
    if (times->at[TIME_END].ns == 0)
        return OUTCOME_UNTIMED;
    return times->at[TIME_START].ns == 0 ? OUTCOME_FAILED : OUTCOME_TIMED;
}

/* A timing marker that is missing or has no times gives OUTCOME_TIMED, and leaves `times` NULL. */
static enum outcome read_marker(struct event_record *marker, bool may_wait,
                                const struct times **times)
{
    enum outcome outcome = marker ? marker->outcome : OUTCOME_UNTIMED;
    struct times judged;
    if (outcome < OUTCOME_TIMED)
        outcome = record_settle(marker, judge_command(marker, may_wait, &judged), &judged);
    if (outcome == OUTCOME_TIMED)
        *times = &marker->times;
    return outcome == OUTCOME_PENDING   ? OUTCOME_AWAITED
           : outcome == OUTCOME_UNTIMED ? OUTCOME_TIMED
                                        : outcome;
}

static enum outcome give_host_times(const struct timing_state *timing, cl_ulong start, cl_ulong end,
                                    cl_ulong error_ns, struct times *times)
{
    for (int which = 0; which < TIME_COUNT; which++)
        times->at[which] =
            (cltick_time){which < TIME_END ? start : end, error_ns, CLTICK_SOURCE_HOST, 0};
    times->at[TIME_QUEUED].ns = timing->enqueued;
    return OUTCOME_TIMED;
}

/* For a command from before calibration had tried the driver's callbacks. Their times are the best
 * guess, but only the whole wait is a sure bound. */
static enum outcome time_by_untried_callbacks(const struct event_record *record,
                                              struct times *times)
{
    const struct timing_state *timing = record->timing;
    if (!(record->method & METHOD_CALLBACK) ||
        (record->device->methods[record->kind] & METHOD_NONE))
        return OUTCOME_UNTIMED;
    cl_ulong end = timing->seen ? timing->seen : host_now();
    cl_ulong start = !class_does_work(record->kind) ? end
                     : timing->lead                 ? timing->lead->timing->seen
                                                    : 0;
    start = time_min(time_max(start, timing->enqueued), end);
    return give_host_times(timing, start, end, end - timing->enqueued, times);
}

__attribute__((noinline)) static enum outcome time_by_host(const struct event_record *record,
                                                           struct times *times)
{
    const struct timing_state *timing = record->timing;
    enum outcome outcome = record->device->quirks & QUIRK_STATUS_DEADLOCKS
                               ? infer_status(timing)
                               : ask_status(record, OUTCOME_TIMED);
    if (outcome != OUTCOME_TIMED)
        return outcome;
    cl_ulong end = timing->ended;
    if (!end)
        return OUTCOME_AWAITED;

    cl_ulong start = end;
    if (record->method & METHOD_LEAD) {
        const struct times *lead = NULL;
        outcome = read_marker(timing->lead, false, &lead);
        if (!lead)
            return outcome == OUTCOME_TIMED ? OUTCOME_UNTIMED : outcome;
        start = time_min(time_max(lead->at[TIME_END].ns, timing->enqueued), end);
    }
    cl_ulong error_ns = timing->gap_ns + record->device->callback_error_ns;
    if ((record->device->quirks & QUIRK_KERNEL_LENGTHS_ONLY) && record->kind == COMMAND_KERNEL &&
        times_read(record->event, true, 0, times) == CL_SUCCESS) {
        /* What is left of the wait was spent on the way there and back. */
        cl_ulong length = time_minus(times->at[TIME_END].ns, times->at[TIME_START].ns);
        error_ns += time_distance(end - start, length);
        start = time_max(start, time_minus(end, length));
    }
    return give_host_times(timing, start, end, error_ns, times);
}

static enum outcome repair_known_fault(const struct event_record *record, struct evidence evidence,
                                       struct times *times)
{
    const struct timing_state *timing = record->timing;
    if (judge_trusted(times) == OUTCOME_FAILED && !evidence.lead)
        return OUTCOME_FAILED;
    /* Without its timing marker, a stale time would pass for a good one. */
    if ((record->method & METHOD_LEAD) && !evidence.lead)
        return OUTCOME_UNTIMED;
    if (repair_execution(times, &evidence) == REPAIR_IMPOSSIBLE)
        return OUTCOME_UNTIMED;
    if (record->method & METHOD_QUEUED_BY_TIMER) {
        evidence.enqueued =
            (struct estimate){timing->queued_by_timer,
                              time_minus(times->at[TIME_SUBMIT].ns, timing->queued_by_timer)};
    } else if ((record->method & METHOD_QUEUED_MAY_BE_LATE) &&
               !clock_convert(&record->device->clock, SIDE_HOST, timing->enqueued,
                              &evidence.enqueued)) {
        /* With no reading of the clock, it was enqueued at most this long before QUEUED. */
        times->at[TIME_QUEUED].error_ns += time_minus(
            host_now() - timing->enqueued, times->at[TIME_END].ns - times->at[TIME_QUEUED].ns);
    }
    return repair_submission(times, &evidence) ? OUTCOME_TIMED : OUTCOME_UNTIMED;
}

__attribute__((noinline)) static enum outcome repair(const struct event_record *record,
                                                     bool may_wait, struct times *times)
{
    const struct timing_state *timing = record->timing;
    struct evidence evidence = {.kind = record->kind,
                                .method = record->method,
                                .gap_ns = timing->gap_ns,
                                .disturbed = timing->disturbed};
    if ((record->method & METHOD_CHECK) && check_finds_no_clock(record, times))
        return time_by_untried_callbacks(record, times);
    if (record->method & METHOD_CHECK)
        check_counts(record, times);
    enum outcome outcome = read_marker(timing->lead, true, &evidence.lead);
    if (outcome != OUTCOME_TIMED)
        return outcome;
    outcome = read_marker(timing->trail, may_wait, &evidence.trail);
    if (!(record->method & METHOD_CHECK))
        return outcome == OUTCOME_TIMED ? repair_known_fault(record, evidence, times) : outcome;
    if (outcome == OUTCOME_REFUSED)
        return outcome;
    return check_times(record, &evidence, outcome == OUTCOME_AWAITED, times);
}

enum outcome judge_command(const struct event_record *record, bool may_wait, struct times *times)
{
    if (record->method & METHOD_NONE)
        return ask_status(record, OUTCOME_UNTIMED);
    if (record->method & METHOD_HOST)
        return time_by_host(record, times);
    if (!may_wait && (record->method & METHOD_CALLBACK) &&
        (record->device->quirks & QUIRK_QUERIES_BLOCK) && !record->timing->seen)
        return OUTCOME_PENDING;
    enum outcome outcome = read_driver(record, times);
    if (outcome != OUTCOME_TIMED)
        return outcome;
    return record->method ? repair(record, may_wait, times) : judge_trusted(times);
}

cl_int record_error(const struct event_record *record)
{
    if (record->outcome == OUTCOME_UNTIMED)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_int progress = CL_COMPLETE;
    if (!(record->device->quirks & QUIRK_STATUS_DEADLOCKS))
        (void)driver_event_progress(record->event, &progress);
    return progress < 0 && progress != CL_PROFILING_INFO_NOT_AVAILABLE
               ? progress
               : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}
