#include "runtime/time/repair.h"

#include "runtime/os/clock.h"

/* How long an enqueue may take to reach the point where a driver stamps it. */
#define ENQUEUE_NS (20 * MICROSECOND)
/* By how much a GPU's engines, or the clocks that stamp them, may overlap two commands in order. */
#define OVERLAP_NS (50 * MICROSECOND)

static bool within(cl_ulong ns, cl_ulong earliest, cl_ulong latest)
{
    return ns >= earliest && ns <= latest;
}

static cltick_time from_neighbour(const struct times *marker, int which, cl_ulong gap_ns)
{
    const cltick_time *time = &marker->at[which];
    return (cltick_time){time->ns, time->error_ns + gap_ns, CLTICK_SOURCE_NEIGHBOUR, 0};
}

/* Finds which of START and END can be true. A trail that was stamped early would make true times
 * look wrong, so it is used only on a driver that was measured. */
static void test_execution(struct times *times, const struct evidence *evidence,
                           bool *start_is_good, bool *end_is_good)
{
    const struct times *lead = evidence->lead;
    cltick_time *start = &times->at[TIME_START];
    cltick_time *end = &times->at[TIME_END];
    cl_ulong window = evidence->window_ns + start->error_ns + end->error_ns;
    cl_ulong overlap = evidence->window_ns && class_does_work(evidence->kind) ? OVERLAP_NS : 0;
    cl_ulong lead_start = lead ? lead->at[TIME_START].ns : 1;
    cl_ulong lead_end = lead ? lead->at[TIME_END].ns : 1;
    cl_ulong latest = CL_ULONG_MAX;
    if (evidence->window_ns && lead)
        latest = lead_end + lead->at[TIME_END].error_ns + evidence->gap_ns + window;
    else if (!evidence->window_ns && evidence->trail)
        latest = evidence->trail->at[TIME_END].ns;

    *start_is_good = start->ns && within(start->ns, time_minus(lead_start, overlap), latest);
    *end_is_good =
        end->ns && within(end->ns, time_minus(lead_end, *start_is_good ? overlap : 0), latest);
    if (!*start_is_good || !*end_is_good)
        return;
    if (end->ns < start->ns || (evidence->window_ns && end->ns - start->ns > window))
        *start_is_good = *end_is_good = false;
    start->error_ns += time_minus(lead_start, start->ns);
    end->error_ns += time_minus(lead_end, end->ns);
}

/* How much of the time after the lead the enqueue calls can explain: none of what they took while
 * the lead was still waiting. */
static cl_ulong idle_after_lead(const struct evidence *evidence)
{
    if (!evidence->lead)
        return evidence->gap_ns;
    const cltick_time *queued = &evidence->lead->at[TIME_QUEUED];
    cl_ulong calls_ended = queued->ns + queued->error_ns + evidence->gap_ns;
    return time_min(evidence->gap_ns,
                    time_minus(calls_ended, evidence->lead->at[TIME_END].ns) + REPAIR_SLACK_NS);
}

/* Plausible times can still leave work out. That shows as time between the timing markers which
 * neither the command nor the enqueue calls explain. Gives whether the times stay in doubt. */
static bool test_length(struct times *times, const struct evidence *evidence, bool *start_is_good,
                        bool *end_is_good)
{
    const struct times *lead = evidence->lead;
    cltick_time *start = &times->at[TIME_START];
    cltick_time *end = &times->at[TIME_END];
    cl_ulong length = end->ns - start->ns;
    cl_ulong before = lead ? time_minus(start->ns, lead->at[TIME_END].ns) : 0;
    cl_ulong between = lead && evidence->trail
                           ? time_minus(evidence->trail->at[TIME_START].ns, lead->at[TIME_END].ns)
                           : 0;
    bool is_buffer = evidence->kind == COMMAND_COMMAND_BUFFER;
    cl_ulong idle = idle_after_lead(evidence);
    bool may_start_late = before > length / 4 && before > REPAIR_SLACK_NS;
    bool starts_late = may_start_late && before - length / 4 > idle;
    if (evidence->method & METHOD_START_MAY_BE_LATE) {
        *start_is_good = lead && !is_buffer && !starts_late;
        start->error_ns += before;
        return false;
    }
    /* A marker that a flush parted from its lead may have the time of a later command. */
    if (evidence->window_ns && !class_does_work(evidence->kind) && lead) {
        cl_ulong late = time_minus(end->ns, lead->at[TIME_END].ns + evidence->gap_ns);
        start->error_ns += late;
        end->error_ns += late;
    }
    bool is_empty = evidence->must_take_time && length == 0;
    if (is_buffer ? length < between / 2 : is_empty && between > idle) {
        *start_is_good = *end_is_good = false;
    } else if (is_empty) {
        start->error_ns += evidence->window_ns;
        end->error_ns += evidence->window_ns;
    } else if (evidence->kind == COMMAND_TRANSFER && may_start_late && evidence->must_take_time) {
        start->error_ns += before;
        return starts_late;
    }
    return is_empty;
}

static bool replace_execution(struct times *times, const struct evidence *evidence,
                              bool start_is_good, bool end_is_good)
{
    const struct times *lead = evidence->lead;
    const struct times *trail = evidence->trail;
    cltick_time *start = &times->at[TIME_START];
    cltick_time *end = &times->at[TIME_END];
    /* With no trail, only a command that had nothing to do can do without its END. */
    bool is_instant = !class_does_work(evidence->kind) ||
                      (evidence->kind == COMMAND_PLACEMENT && !(evidence->method & METHOD_TRAIL) &&
                       !trail && !end_is_good);
    if (!lead || (!end_is_good && !trail && (!is_instant || evidence->disturbed)))
        return false;
    cl_ulong gap_ns = evidence->gap_ns;
    if (evidence->disturbed)
        gap_ns += time_minus(end_is_good ? end->ns : trail->at[TIME_END].ns, lead->at[TIME_END].ns);
    if (!start_is_good || (is_instant && !end_is_good))
        *start = from_neighbour(lead, TIME_END, gap_ns);
    if (!end_is_good) {
        *end = is_instant ? *start : from_neighbour(trail, TIME_START, gap_ns);
        end->ns = time_max(end->ns, start->ns);
        times->at[TIME_COMPLETE] = *end;
    }
    start->ns = time_min(start->ns, end->ns);
    return true;
}

enum repair repair_execution(struct times *times, const struct evidence *evidence)
{
    bool start_is_good = false;
    bool end_is_good = false;
    test_execution(times, evidence, &start_is_good, &end_is_good);
    bool is_doubtful =
        start_is_good && end_is_good && test_length(times, evidence, &start_is_good, &end_is_good);
    if ((!start_is_good || !end_is_good) &&
        !replace_execution(times, evidence, start_is_good, end_is_good))
        return REPAIR_IMPOSSIBLE;
    const cltick_time *end = &times->at[TIME_END];
    cltick_time *complete = &times->at[TIME_COMPLETE];
    if (complete->ns < end->ns ||
        (evidence->window_ns && complete->ns - end->ns > evidence->window_ns))
        *complete = (cltick_time){end->ns, end->error_ns, CLTICK_SOURCE_CORRECTED, 0};
    complete->error_ns = time_max(complete->error_ns, end->error_ns);
    return is_doubtful ? REPAIR_DOUBTFUL : REPAIR_TRUE;
}

/* Drivers stamp QUEUED and SUBMIT on the host, often by another clock than START and END. Those
 * two, which give the duration, stay. */
bool repair_submission(struct times *times, const struct evidence *evidence)
{
    const struct estimate *enqueued = &evidence->enqueued;
    const struct times *lead = evidence->window_ns ? NULL : evidence->lead;
    cltick_time *queued = &times->at[TIME_QUEUED];
    cltick_time *submit = &times->at[TIME_SUBMIT];
    const cltick_time *start = &times->at[TIME_START];
    cl_ulong earliest = lead ? lead->at[TIME_QUEUED].ns : 1;
    if (evidence->window_ns)
        earliest = time_max(1, time_minus(enqueued->ns, enqueued->error_ns + REPAIR_SLACK_NS));
    bool submit_is_good = within(submit->ns, earliest, start->ns);

    bool may_be_late = (evidence->method & METHOD_QUEUED_MAY_BE_LATE) && enqueued->ns;
    cl_ulong latest =
        may_be_late ? enqueued->ns + enqueued->error_ns + REPAIR_SLACK_NS : CL_ULONG_MAX;
    if (!within(queued->ns, earliest, time_min(latest, start->ns))) {
        if (lead)
            *queued = from_neighbour(lead, TIME_QUEUED, evidence->gap_ns);
        else if (enqueued->ns && evidence->waited_for_host)
            *queued =
                (cltick_time){time_max(1, time_minus(enqueued->ns, enqueued->error_ns)),
                              2 * enqueued->error_ns + ENQUEUE_NS, CLTICK_SOURCE_NEIGHBOUR, 0};
        else if (enqueued->ns)
            *queued = (cltick_time){enqueued->ns, enqueued->error_ns + ENQUEUE_NS,
                                    CLTICK_SOURCE_NEIGHBOUR, 0};
        else
            return false;
        queued->ns = time_min(queued->ns, submit_is_good ? submit->ns : start->ns);
    } else if (may_be_late && enqueued->error_ns > REPAIR_SLACK_NS) {
        queued->error_ns += time_minus(queued->ns + enqueued->error_ns, enqueued->ns);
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
