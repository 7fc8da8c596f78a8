#include "runtime/time/markers.h"

#include "runtime/driver.h"
#include "runtime/time/check.h"

/* What a device takes to go from one command to the next, and a thread to wake up. */
#define DISPATCH_NS (50 * MICROSECOND)
#define WAKE_UP_NS MILLISECOND

/* Old rusticl deadlocks on a flush inside a callback. */
static void end_batch(const struct event_record *record)
{
    if ((record->method & METHOD_OWN_BATCH) && !completion_callback.record)
        (void)completion_flush_unasked(record->timing->queue);
}

static void before_enqueue(struct event_record *record)
{
    cl_ulong host_ns = 0;
    if ((record->method & METHOD_CHECK) && record->device->may_lack_clock)
        record->method |= METHOD_CALLBACK;
    completion_note_enqueue(record);
    if (record->method & METHOD_QUEUED_BY_TIMER)
        (void)driver.clGetDeviceAndHostTimer(record->device->id, &record->timing->queued_by_timer,
                                             &host_ns);
}

static void after_enqueue(struct event_record *record)
{
    if (record->method & (METHOD_CHECK | METHOD_HOST))
        completion_expect(record);
    end_batch(record);
}

/* NULL if it could not be enqueued. The command then goes without, and meets its own error. */
static struct event_record *enqueue_marker(struct queue *queue, bool as_copy, cl_uint wait_count,
                                           const cl_event *wait_list)
{
    as_copy |= wait_count && (queue->device->quirks & QUIRK_WAITING_MARKERS_UNTIMED);
    cl_mem buffer = as_copy ? queue_marker_buffer(queue) : NULL;
    enum command_class kind = as_copy ? COMMAND_TRANSFER : COMMAND_MARKER;
    unsigned method = markers_method(queue, kind, 0) &
                      ~(unsigned)(METHOD_BRACKET | METHOD_ON_TRIAL | METHOD_START_MAY_BE_LATE);
    struct event_record *marker = buffer || !as_copy ? record_create(queue, kind, method) : NULL;
    if (!marker)
        return NULL;
    if (method) {
        marker->timing->is_marker = true;
        before_enqueue(marker);
    }
    if (timing_marker_enqueue(queue->handle, buffer, wait_count, wait_list, &marker->event) !=
        CL_SUCCESS) {
        record_release(marker);
        return NULL;
    }
    after_enqueue(marker);
    return marker;
}

/* Out of order, a marker may wait for more than its wait list. */
static bool marker_is_copy(const struct queue *queue, enum command_class kind)
{
    bool copies_are_true = !(queue->device->methods[COMMAND_TRANSFER] & METHOD_TRAIL);
    return !queue->device->markers_are_true ||
           (queue->out_of_order && class_does_work(kind) && copies_are_true);
}

/* A marker that waits for nothing: with no wait list at all it would wait for everything. */
static struct event_record *enqueue_ready_marker(struct queue *queue)
{
    cl_event ready = driver.clCreateUserEvent(queue->target.context, NULL);
    if (!ready)
        return NULL;
    struct event_record *marker = NULL;
    if (driver.clSetUserEventStatus(ready, CL_COMPLETE) == CL_SUCCESS)
        marker = enqueue_marker(queue, false, 1, &ready);
    driver.clReleaseEvent(ready);
    return marker;
}

/* A copy that waits for everything before it. */
static struct event_record *enqueue_final_copy(struct queue *queue)
{
    struct event_record *marker =
        queue->device->has_markers ? enqueue_marker(queue, false, 0, NULL) : NULL;
    if (!marker)
        return NULL;
    struct event_record *copy = enqueue_marker(queue, true, 1, &marker->event);
    record_release(marker);
    return copy;
}

/* The lead becomes ready at the same moment as the command. */
static struct event_record *enqueue_lead(struct queue *queue, enum command_class kind,
                                         cl_uint wait_count, const cl_event *wait_list)
{
    bool as_copy = marker_is_copy(queue, kind);
    if (queue->out_of_order && !wait_count && as_copy != class_does_work(kind))
        return as_copy ? enqueue_final_copy(queue) : enqueue_ready_marker(queue);
    return enqueue_marker(queue, as_copy, wait_count, wait_list);
}

void markers_before(struct bracket *bracket, struct event_record *record, cl_uint wait_count,
                    const cl_event *wait_list)
{
    struct timing_state *timing = record->timing;
    if (record->method & METHOD_ON_TRIAL)
        check_count_trial(record->device, record->kind);
    end_batch(record);
    if (record->method & METHOD_LEAD) {
        *bracket = (struct bracket){timing->queue->enqueues, completion_flushes, host_now()};
        timing->lead = enqueue_lead(timing->queue, record->kind, wait_count, wait_list);
    }
    before_enqueue(record);
}

/* Another thread's flush may have sent the lead or the command to the device without what follows,
 * which would then run much later. Flushes the rest, and gives whether that may have happened. */
static bool keep_together(const struct bracket *bracket, const struct queue *queue,
                          bool flush_anyway)
{
    bool parted = activity_overlapped(&completion_flushes, bracket->flushes_mark, 0);
    if (parted || flush_anyway)
        (void)completion_flush_unasked(queue);
    return parted;
}

static void enqueue_trail(const struct bracket *bracket, struct event_record *record, bool blocking)
{
    struct queue *queue = record->timing->queue;
    struct timing_state *timing = record->timing;
    bool shares_turn = !queue->out_of_order;
    bool disturbed =
        shares_turn && activity_overlapped(&queue->enqueues, bracket->enqueues_mark, 1);
    if (disturbed || (record->method & METHOD_TRAIL)) {
        timing->trail = enqueue_marker(queue, marker_is_copy(queue, record->kind),
                                       shares_turn ? 0 : 1, shares_turn ? NULL : &record->event);
        disturbed = shares_turn && activity_overlapped(&queue->enqueues, bracket->enqueues_mark, 1);
    }
    timing->disturbed = disturbed;
    /* After a blocking command, the program has no reason to flush the trail. */
    (void)keep_together(bracket, queue, blocking && timing->trail);
    timing->gap_ns = DISPATCH_NS + (blocking ? WAKE_UP_NS : host_now() - bracket->began);
}

void markers_after(const struct bracket *bracket, struct event_record *record, bool blocking)
{
    after_enqueue(record);
    if (!(record->method & METHOD_LEAD))
        return;
    if (!(record->method & METHOD_HOST))
        enqueue_trail(bracket, record, blocking);
    else if ((record->method & METHOD_OWN_BATCH) ||
             keep_together(bracket, record->timing->queue,
                           !(record->device->quirks & QUIRK_SYNCHRONOUS)))
        record->timing->gap_ns = host_now() - bracket->began;
}
