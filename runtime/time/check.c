#include "runtime/time/check.h"

#include "runtime/driver.h"
#include "runtime/time/completion.h"
#include "runtime/time/prober.h"
#include "runtime/time/user_events.h"

#include <stdlib.h>

#define CLOCK_TOLERANCE_NS (200 * MICROSECOND)
/* pocl-cuda is taken to have started at most this long before cltick met the device. */
#define DRIVER_START_NS (10 * SECOND)
enum { FLOAT_BITS = 23, TRIALS = 4 };

struct origin {
    struct queue *queue; /* only compared */
    cl_event event;
    struct lifetime life;
};

/* An event need not keep its context alive, so the probe borrows that of a live queue. */
static void start_probe(struct timed_device *device, enum probe_job job)
{
    struct context_device target;
    if (!device->is_being_probed && queue_borrow_context(device, &target) == CL_SUCCESS &&
        target.context)
        prober_start(device, job, target);
}

static void calibrate(struct timed_device *device)
{
    if (device->calibrations_left)
        start_probe(device, PROBE_CALIBRATE);
}

/* A driver that defers enqueues stamps QUEUED late. Repairing that takes a reading of its clock. */
static void prepare_for_deferrals(struct timed_device *device)
{
    if (device->trust == TRUST_MEASURED && (device->quirks & QUIRK_DEFERS_ENQUEUES) &&
        device->has_profiled && clock_wants_reading(&device->clock, CLOCK_TOLERANCE_NS))
        start_probe(device, PROBE_READ_CLOCKS);
}

void check_user_event_created(void)
{
    for (struct timed_device *device = device_list(); device; device = device->next)
        prepare_for_deferrals(device);
}

static void origin_free(struct origin *origin)
{
    if (origin->event)
        driver.clReleaseEvent(origin->event);
    free(origin);
}

static void enqueue_origin(struct queue *queue)
{
    cl_mem buffer = queue_marker_buffer(queue);
    struct origin *origin = buffer ? malloc(sizeof *origin) : NULL;
    if (!origin)
        return;
    *origin = (struct origin){.queue = queue, .life.enqueued = host_now()};
    cl_int status = timing_marker_enqueue(queue->handle, buffer, 0, NULL, &origin->event);
    origin->life.enqueue_ended = host_now();
    struct origin *none = NULL;
    if (status != CL_SUCCESS || completion_flush(queue->handle) != CL_SUCCESS ||
        !atomic_compare_exchange_strong(&queue->device->origin, &none, origin))
        origin_free(origin);
}

void check_queue_created(struct queue *queue)
{
    struct timed_device *device = queue->device;
    if (!queue->profiles)
        return;
    device->has_profiled = true;
    if (user_events_open > 0)
        prepare_for_deferrals(device);
    if (device->trust != TRUST_NONE && !(device->quirks & QUIRK_TIMER_SKIPS_SUSPEND))
        return;
    if (device->claims_no_clock)
        calibrate(device);
    if (!device->origin && !device->has_origin)
        enqueue_origin(queue);
}

/* Reads and frees the origin if it has ended. It is also freed if its queue is `leaving`. */
static void visit_origin(struct timed_device *device, const struct queue *leaving)
{
    struct origin *origin = device->origin ? atomic_exchange(&device->origin, NULL) : NULL;
    if (!origin)
        return;
    cl_int progress = CL_QUEUED;
    struct times times;
    bool has_ended =
        driver_event_progress(origin->event, &progress) == CL_SUCCESS && progress <= CL_COMPLETE;
    origin->life.seen = host_now();
    if (has_ended && times_read(origin->event, true, device->resolution_ns, &times) == CL_SUCCESS) {
        if (times.at[TIME_END].ns >= PLACEHOLDER_LIMIT)
            device->may_lack_clock = false;
        else if (times.at[TIME_END].ns && !leaving)
            calibrate(device);
        (void)clock_correct(&device->clock, origin->life, true, &times);
        if (times.at[TIME_START].ns && times.at[TIME_START].ns <= times.at[TIME_END].ns)
            (void)clock_locate(&device->clock, origin->life, &times);
    }
    struct origin *none = NULL;
    if (has_ended)
        device->has_origin = true;
    if (has_ended || origin->queue == leaving ||
        !atomic_compare_exchange_strong(&device->origin, &none, origin))
        origin_free(origin);
}

void check_queue_released(struct queue *queue)
{
    visit_origin(queue->device, queue);
}

void check_read_origin(struct timed_device *device)
{
    visit_origin(device, NULL);
}

/* Trials go on for as long as the origin or a calibration may yet show that there is no clock. */
void check_count_trial(struct timed_device *device, enum command_class kind)
{
    check_read_origin(device);
    if (device->may_lack_clock && (device->origin || device->is_being_probed))
        return;
    if (++device->trials[kind] == TRIALS)
        atomic_compare_exchange_strong(
            &device->methods[kind],
            &(unsigned short){METHOD_CHECK | METHOD_BRACKET | METHOD_ON_TRIAL}, METHOD_CHECK);
}

static bool covers(cl_ulong start, cl_ulong end, cl_event event)
{
    cl_ulong its_start = 0;
    cl_ulong its_end = 0;
    return driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof its_end, &its_end,
                                          NULL) == CL_SUCCESS &&
           its_end <= end &&
           driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof its_start,
                                          &its_start, NULL) == CL_SUCCESS &&
           its_start >= start && its_start < its_end;
}

/* A command's times cannot cover those of one that had to run before or after it. */
static bool shares_batch(const struct event_record *record, const struct times *raw)
{
    const struct timing_state *timing = record->timing;
    struct queue *queue = timing->queue;
    cl_ulong start = raw->at[TIME_START].ns;
    cl_ulong end = raw->at[TIME_END].ns;
    if (record->device->trust != TRUST_NONE || timing->is_marker || start < PLACEHOLDER_LIMIT ||
        end <= start)
        return false;
    if (timing->lead)
        return covers(start, end, timing->lead->event);
    if (queue->out_of_order)
        return false;
    bool shares = atomic_exchange(&queue->last_checked_end, end) == end &&
                  atomic_load(&queue->last_checked) != record;
    queue->last_checked = record;
    struct event_record *follower = shares ? NULL : completion_take_follower(record);
    if (follower) {
        shares = class_takes_time(follower->kind) && covers(start, end, follower->event);
        record_release(follower);
    }
    return shares;
}

static void widen(struct times *times, cl_ulong error_ns)
{
    for (int which = TIME_START; which < TIME_COUNT; which++)
        times->at[which].error_ns += error_ns;
}

/* Gives later commands of this class timing markers, so that their times can be repaired. */
static void distrust(const struct event_record *record)
{
    struct timed_device *device = record->device;
    device_distrust(device, record->kind,
                    class_does_work(record->kind) ? METHOD_BRACKET : METHOD_LEAD);
    if (record->kind == COMMAND_MARKER)
        device->markers_are_true = false;
    calibrate(device);
}

static struct lifetime lifetime_of(const struct timing_state *timing)
{
    return (struct lifetime){.enqueued = timing->enqueued,
                             .seen = timing->seen ? timing->seen : host_now()};
}

bool check_finds_no_clock(const struct event_record *record, const struct times *raw)
{
    struct timed_device *device = record->device;
    cl_ulong end = raw->at[TIME_END].ns;
    if (!device->may_lack_clock)
        return false;
    check_read_origin(device);
    if (end >= PLACEHOLDER_LIMIT)
        device->may_lack_clock = false;
    /* Drivers that have a clock give zeros too, but not for kernels. */
    if (!device->may_lack_clock ||
        !(end || device->claims_no_clock || record->kind == COMMAND_KERNEL))
        return false;
    distrust(record);
    return true;
}

void check_counts(const struct event_record *record, struct times *times)
{
    struct timed_device *device = record->device;
    struct lifetime life = lifetime_of(record->timing);
    check_read_origin(device);
    bool is_batch = shares_batch(record, times);
    if (clock_correct(&device->clock, life, class_takes_time(record->kind), times) > 0)
        calibrate(device);
    if (device->quirks & QUIRK_FLOAT_START)
        widen(times, (life.seen - device->identified + DRIVER_START_NS) >> FLOAT_BITS);
    if (is_batch) {
        widen(times, times->at[TIME_END].ns - times->at[TIME_START].ns);
        for (enum command_class kind = 0; kind < COMMAND_CLASS_COUNT; kind++)
            device_distrust(device, kind, METHOD_OWN_BATCH);
    }
}

enum outcome check_times(const struct event_record *record, struct evidence *evidence,
                         bool trail_is_pending, struct times *times)
{
    struct timed_device *device = record->device;
    const struct timing_state *timing = record->timing;
    struct lifetime life = lifetime_of(timing);
    bool is_work = class_takes_time(record->kind);
    cl_ulong waited = life.seen - life.enqueued;
    evidence->window_ns =
        waited + (cl_ulong)((double)waited * COUNTER_DRIFT_LIMIT) + REPAIR_SLACK_NS;
    evidence->must_take_time = is_work && !timing->is_marker && !device->lengths_are_true;
    enum repair repair = repair_execution(times, evidence);
    /* A trail may be held up by other queues' work, so only times that depend on it wait for it. */
    bool is_empty = times->at[TIME_START].ns == times->at[TIME_END].ns;
    if (trail_is_pending &&
        (repair == REPAIR_IMPOSSIBLE || (repair == REPAIR_DOUBTFUL && is_empty) ||
         record->kind == COMMAND_COMMAND_BUFFER))
        return OUTCOME_AWAITED;
    bool needed_markers = is_work && times->at[TIME_START].source == CLTICK_SOURCE_NEIGHBOUR &&
                          (record->method & METHOD_ON_TRIAL);
    if (repair != REPAIR_TRUE || needed_markers)
        distrust(record);
    if (repair == REPAIR_IMPOSSIBLE)
        return OUTCOME_UNTIMED;
    /* Its lead is missing, so a plausible time may yet be an earlier command's. */
    if (!is_work && (record->method & METHOD_LEAD) && !evidence->lead)
        widen(times, evidence->window_ns);

    evidence->enqueued = clock_locate(&device->clock, life, times);
    struct estimate read;
    if (device->trust == TRUST_MEASURED &&
        clock_convert(&device->clock, SIDE_HOST, life.enqueued, &read))
        evidence->enqueued = read;
    evidence->waited_for_host =
        user_events_last_set > life.enqueued && user_events_last_set < life.seen;
    return repair_submission(times, evidence) ? OUTCOME_TIMED : OUTCOME_UNTIMED;
}
