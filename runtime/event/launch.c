#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "runtime/event/launch.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"
#include "runtime/time/completion.h"

#include <stdlib.h>
#include <string.h>

/* What a device takes to go from one command to the next, and a thread to wake up. */
#define DISPATCH_NS (50 * MICROSECOND)
#define WAKE_UP_NS MILLISECOND

static void before_enqueue(struct event_record *record)
{
    cl_ulong host_ns = 0;
    completion_note_enqueue(record);
    if (record->method & METHOD_QUEUED_BY_TIMER)
        (void)driver.clGetDeviceAndHostTimer(record->device->id, &record->timing->queued_by_timer,
                                             &host_ns);
}

static void after_enqueue(struct event_record *record)
{
    if (record->method & (METHOD_CHECK | METHOD_HOST))
        completion_expect(record);
}

/* NULL if it could not be enqueued. The command then goes without, and meets its own error. */
static struct event_record *enqueue_marker(struct queue *queue, bool as_copy, cl_uint wait_count,
                                           const cl_event *wait_list)
{
    as_copy |= wait_count && (queue->device->quirks & QUIRK_WAITING_MARKERS_UNTIMED);
    cl_mem buffer = as_copy ? queue_marker_buffer(queue) : NULL;
    enum command_class kind = as_copy ? COMMAND_TRANSFER : COMMAND_MARKER;
    unsigned method =
        launch_method(queue->device, kind, 0) & ~(unsigned)(METHOD_LEAD | METHOD_TRAIL);
    struct event_record *marker = buffer || !as_copy ? record_create(queue, kind, method) : NULL;
    if (!marker)
        return NULL;
    if (method)
        before_enqueue(marker);
    if (timing_marker_enqueue(queue->handle, buffer, as_copy ? MARKER_COPY_BYTES : 0, wait_count,
                              wait_list, &marker->event) != CL_SUCCESS) {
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
static struct event_record *enqueue_lead(const struct launch *launch, enum command_class kind)
{
    struct queue *queue = launch->queue;
    bool as_copy = marker_is_copy(queue, kind);
    if (queue->out_of_order && !launch->wait_count && as_copy != class_does_work(kind))
        return as_copy ? enqueue_final_copy(queue) : enqueue_ready_marker(queue);
    return enqueue_marker(queue, as_copy, launch->wait_count, launch->wait_list);
}

/* Out of order, nothing else would keep the command from running first. */
static void wait_for_lead(struct launch *launch, struct timing_state *timing)
{
    launch->joined_list = reallocarray(NULL, (size_t)launch->wait_count + 1, sizeof(cl_event));
    if (!launch->joined_list) {
        record_release(timing->lead);
        timing->lead = NULL;
        return;
    }
    if (launch->wait_count)
        memcpy(launch->joined_list, launch->wait_list, launch->wait_count * sizeof(cl_event));
    launch->joined_list[launch->wait_count++] = timing->lead->event;
    launch->wait_list = launch->joined_list;
}

cl_int launch_begin_slow(struct launch *launch, enum command_class kind, unsigned method,
                         enum need need)
{
    struct queue *queue = launch->queue;
    if (need != NEED_NOTHING) {
        launch->record = record_create(queue, kind, method);
        if (!launch->record)
            return CL_OUT_OF_HOST_MEMORY;
        launch->event = &launch->record->event;
    }
    launch->joined_list = NULL;
    launch->spare_event = NULL;

    /* Callbacks and a trailing timing marker have to be in place before the command runs, and no
     * lock can be held while it does. So a blocking enqueue becomes an enqueue and a wait. */
    launch->is_ordered = queue_is_host_timed(queue);
    launch->is_split = launch->blocking && (launch->is_ordered || (method & METHOD_TRAIL));
    if (launch->is_split) {
        launch->blocking = CL_FALSE;
        if (!launch->event)
            launch->event = &launch->spare_event;
    }
    if (launch->is_ordered)
        mutex_lock(&queue->order_lock);
    activity_enter(&queue->enqueues);
    if (!method)
        return CL_SUCCESS;

    struct timing_state *timing = launch->record->timing;
    if (method & METHOD_LEAD) {
        launch->enqueues_mark = queue->enqueues;
        launch->flushes_mark = completion_flushes;
        launch->began = host_now();
        timing->lead = enqueue_lead(launch, kind);
        if (timing->lead && queue->out_of_order && class_does_work(kind))
            wait_for_lead(launch, timing);
    }
    before_enqueue(launch->record);
    return CL_SUCCESS;
}

/* Another thread's flush may have sent one of the three to the device without the others, which
 * would then run much later. */
static bool keep_together(const struct launch *launch, bool flush_anyway)
{
    bool parted = activity_overlapped(&completion_flushes, launch->flushes_mark, 0);
    if (parted || flush_anyway)
        (void)completion_flush(launch->queue->handle);
    return parted;
}

static void enqueue_trail(const struct launch *launch, struct event_record *record)
{
    struct queue *queue = launch->queue;
    struct timing_state *timing = record->timing;
    bool shares_turn = !queue->out_of_order;
    bool disturbed = shares_turn && activity_overlapped(&queue->enqueues, launch->enqueues_mark, 1);
    if (disturbed || (record->method & METHOD_TRAIL)) {
        timing->trail = enqueue_marker(queue, marker_is_copy(queue, record->kind),
                                       shares_turn ? 0 : 1, shares_turn ? NULL : &record->event);

        disturbed = shares_turn && activity_overlapped(&queue->enqueues, launch->enqueues_mark, 1);
    }
    timing->disturbed = disturbed;
    /* After a blocking command, the program has no reason to flush the trail. */
    (void)keep_together(launch, launch->blocking && timing->trail);
    timing->gap_ns = DISPATCH_NS + (launch->blocking ? WAKE_UP_NS : host_now() - launch->began);
}

cl_int launch_end_slow(struct launch *launch, cl_int status)
{
    struct queue *queue = launch->queue;
    struct event_record *record = launch->record;
    unsigned method = record && status == CL_SUCCESS ? record->method : 0;
    if (method)
        after_enqueue(record);
    if (method & METHOD_LEAD) {
        if (!(method & METHOD_HOST))
            enqueue_trail(launch, record);
        else if (keep_together(launch, !(queue->device->quirks & QUIRK_SYNCHRONOUS)))
            record->timing->gap_ns = host_now() - launch->began;
    }
    activity_leave(&queue->enqueues);
    if (launch->is_ordered)
        mutex_unlock(&queue->order_lock);
    free(launch->joined_list);

    if (status == CL_SUCCESS && launch->is_split)
        status = completion_wait(1, launch->event);
    if (launch->spare_event)
        driver.clReleaseEvent(launch->spare_event);
    if (status == CL_SUCCESS && launch->blocking && (method & METHOD_CHECK))
        completion_note_end(record);
    return status;
}

cl_int launch_marker(struct queue *queue, cl_uint wait_count, const cl_event *wait_list,
                     struct event_record **record)
{
    if (!queue->device->has_markers && wait_count)
        return CL_INVALID_OPERATION;
    struct launch launch = {.wait_count = wait_count, .wait_list = wait_list};
    cl_int status = launch_begin(&launch, queue, COMMAND_MARKER,
                                 queue_shows_times(queue) ? NEED_TIMES : NEED_RECORD);
    if (status != CL_SUCCESS)
        return status;
    status = queue->device->has_markers
                 ? driver.clEnqueueMarkerWithWaitList(queue->handle, launch.wait_count,
                                                      launch.wait_list, launch.event)
                 : driver.clEnqueueMarker(queue->handle, launch.event);
    status = launch_end(&launch, status);
    *record = launch.record;
    return status;
}
