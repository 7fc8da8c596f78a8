#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "runtime/event/launch.h"

#include "runtime/driver.h"

#include <stdlib.h>
#include <string.h>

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
    if (launch->is_ordered) {
        /* Calibration may have found only now that the device has no clock. */
        queue->interception = INTERCEPT_ALL;
        mutex_lock(&queue->order_lock);
    }
    activity_enter(&queue->enqueues);
    if (!method)
        return CL_SUCCESS;

    markers_before(&launch->bracket, launch->record, launch->wait_count, launch->wait_list);
    if (launch->record->timing->lead && queue->out_of_order &&
        (class_does_work(kind) || (launch->wait_count && (method & METHOD_CHECK))))
        wait_for_lead(launch, launch->record->timing);
    return CL_SUCCESS;
}

cl_int launch_end_slow(struct launch *launch, cl_int status)
{
    struct queue *queue = launch->queue;
    struct event_record *record = launch->record;
    unsigned method = record && status == CL_SUCCESS ? record->method : 0;
    if (method)
        markers_after(&launch->bracket, record, launch->blocking);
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
