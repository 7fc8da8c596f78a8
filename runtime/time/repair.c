#include "runtime/time/repair.h"

#include "runtime/os/clock.h"

/* What the causal check allows on top of the correlation's error. */
#define CAUSAL_SLACK_NS MILLISECOND
/* How long an enqueue may take to reach the point where a driver stamps it. */
#define ENQUEUE_NS (20 * MICROSECOND)

struct window {
    cl_ulong earliest;
    cl_ulong latest;
};

static bool within(cl_ulong ns, cl_ulong earliest, cl_ulong latest)
{
    return ns >= earliest && ns <= latest;
}

static struct window causal_window(const struct evidence *evidence)
{
    if (!evidence->is_causal)
        return (struct window){1, CL_ULONG_MAX};
    const struct estimate *enqueued = &evidence->enqueued;
    const struct estimate *seen = &evidence->seen;
    return (struct window){
        time_max(1, time_minus(enqueued->ns, enqueued->error_ns + CAUSAL_SLACK_NS)),
        seen->ns ? seen->ns + seen->error_ns + CAUSAL_SLACK_NS : CL_ULONG_MAX};
}

static cltick_time from_neighbour(const struct times *marker, int which, cl_ulong gap_ns)
{
    const cltick_time *time = &marker->at[which];
    return (cltick_time){time->ns, time->error_ns + gap_ns, CLTICK_SOURCE_NEIGHBOUR, 0};
}

/* A command buffer that claims a sliver of the time between its timing markers timed something
 * else. */
static bool is_sliver(const struct times *times, const struct evidence *evidence)
{
    return evidence->kind == COMMAND_COMMAND_BUFFER && evidence->lead && evidence->trail &&
           time_minus(times->at[TIME_END].ns, times->at[TIME_START].ns) <
               time_minus(evidence->trail->at[TIME_START].ns, evidence->lead->at[TIME_END].ns) / 2;
}

static bool repair_execution(struct times *times, const struct evidence *evidence,
                             struct window window)
{
    const struct times *lead = evidence->lead;
    const struct times *trail = evidence->trail;
    cltick_time *start = &times->at[TIME_START];
    cltick_time *end = &times->at[TIME_END];
    cl_ulong latest = trail ? trail->at[TIME_END].ns : window.latest;
    bool start_is_good =
        !evidence->start_is_wrong &&
        within(start->ns, lead ? lead->at[TIME_START].ns : window.earliest, latest);
    bool end_is_good = within(end->ns, lead ? lead->at[TIME_END].ns : window.earliest, latest);
    if ((start_is_good && end_is_good && end->ns < start->ns) || is_sliver(times, evidence))
        start_is_good = end_is_good = false;
    if (start_is_good && end_is_good)
        return true;
    if (!lead)
        return false;

    /* With no trailing timing marker, only a command that had nothing to do can do without its END.
     */
    bool is_instant = !class_does_work(evidence->kind) ||
                      (evidence->kind == COMMAND_PLACEMENT && !trail && !end_is_good);
    if (!end_is_good && !is_instant && !trail)
        return false;
    cl_ulong gap_ns = evidence->gap_ns;
    if (evidence->disturbed) {
        if (!end_is_good && !trail)
            return false;
        gap_ns += time_minus(end_is_good ? end->ns : latest, lead->at[TIME_END].ns);
    }
    if (!start_is_good || (is_instant && !end_is_good))
        *start = from_neighbour(lead, TIME_END, gap_ns);
    if (!end_is_good) {
        *end = is_instant ? *start : from_neighbour(trail, TIME_START, gap_ns);
        end->ns = time_max(end->ns, start->ns);
        times->at[TIME_COMPLETE] = *end;
    }
    return true;
}

/* Drivers stamp QUEUED and SUBMIT on the host, and a clock that drifts takes them out of order.
 * START and END, which give the duration, stay. */
static bool repair_submission(struct times *times, const struct evidence *evidence,
                              struct window window)
{
    const struct times *lead = evidence->lead;
    cltick_time *queued = &times->at[TIME_QUEUED];
    cltick_time *submit = &times->at[TIME_SUBMIT];
    const cltick_time *start = &times->at[TIME_START];
    cl_ulong earliest = lead ? lead->at[TIME_QUEUED].ns : window.earliest;
    bool submit_is_good = within(submit->ns, earliest, start->ns);

    const struct estimate *enqueued = &evidence->enqueued;
    cl_ulong latest = start->ns;
    if (evidence->queued_may_be_late && enqueued->ns)
        latest = time_min(latest, enqueued->ns + enqueued->error_ns + CAUSAL_SLACK_NS);
    if (!within(queued->ns, earliest, latest)) {
        if (lead)
            *queued = from_neighbour(lead, TIME_QUEUED, evidence->gap_ns);
        else if (enqueued->ns)
            *queued = (cltick_time){enqueued->ns, enqueued->error_ns + ENQUEUE_NS,
                                    CLTICK_SOURCE_NEIGHBOUR, 0};
        else
            return false;
        queued->ns = time_min(queued->ns, submit_is_good ? submit->ns : start->ns);
    }
    if (submit_is_good && submit->ns >= queued->ns)
        return true;
    if (lead && within(lead->at[TIME_SUBMIT].ns, queued->ns, start->ns))
        *submit = from_neighbour(lead, TIME_SUBMIT, evidence->gap_ns);
    else
        *submit = (cltick_time){submit->ns > start->ns ? start->ns : queued->ns,
                                start->ns - queued->ns + queued->error_ns + start->error_ns,
                                CLTICK_SOURCE_CORRECTED, 0};
    return true;
}

bool repair_times(struct times *times, const struct evidence *evidence)
{
    struct window window = causal_window(evidence);
    if (!repair_execution(times, evidence, window) || !repair_submission(times, evidence, window))
        return false;
    const cltick_time *end = &times->at[TIME_END];
    if (!within(times->at[TIME_COMPLETE].ns, end->ns, time_max(end->ns, window.latest)))
        times->at[TIME_COMPLETE] =
            (cltick_time){end->ns, end->error_ns, CLTICK_SOURCE_CORRECTED, 0};
    return true;
}
