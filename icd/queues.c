/* The program's queues. A recording forces profiling on for each, which the program must not see.
 */
#include "icd/queues.h"

#include "runtime/event/context.h"
#include "runtime/event/range.h"
#include "runtime/primitives/lifetime.h"
#include "runtime/time/callback.h"
#include "runtime/time/check.h"
#include "runtime/time/completion.h"
#include "runtime/time/user_events.h"

#include <stdlib.h>
#include <string.h>

static const cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;

static cl_int track(struct queue *queue)
{
    queue->door = door_in_use();
    if (!context_track(queue->target.context, HELD_BY_QUEUE))
        return CL_OUT_OF_HOST_MEMORY;
    if (recorder_enabled)
        queue->recorder = recorder_queue_created(queue->target.device, queue->out_of_order);
    if (queue_track(queue)) {
        user_events_trust_door();
        check_queue_created(queue);
        return CL_SUCCESS;
    }
    if (recorder_enabled)
        recorder_queue_released(queue->recorder);
    (void)context_release(queue->target.context, HELD_BY_QUEUE);
    return CL_OUT_OF_HOST_MEMORY;
}

/* With `forced`, the program is to be shown the list `given` in place of the driver's. */
static cl_command_queue adopt(cl_command_queue handle, bool forced,
                              const cl_queue_properties *given, size_t given_size,
                              cl_int *errcode_ret)
{
    if (!handle)
        return NULL;
    struct queue *queue = NULL;
    cl_int status = queue_describe(handle, &queue);
    if (status == CL_SUCCESS && forced && given_size) {
        queue->given_properties = malloc(given_size);
        queue->given_size = given_size;
        if (queue->given_properties)
            memcpy(queue->given_properties, given, given_size);
        else
            status = CL_OUT_OF_HOST_MEMORY;
    }
    if (status == CL_SUCCESS) {
        queue->hides_profiling = forced;
        status = track(queue);
    }
    if (status == CL_SUCCESS)
        return handle;
    if (queue)
        queue_release(queue);
    driver.clReleaseCommandQueue(handle);
    report(errcode_ret, status);
    return NULL;
}

HOOK(cl_command_queue, clCreateCommandQueue,
     (cl_context context, cl_device_id device, cl_command_queue_properties properties,
      cl_int *errcode_ret),
     (context, device, properties, errcode_ret))
{
    cl_command_queue forced = NULL;
    if (recorder_enabled && !(properties & profiling))
        forced = driver.clCreateCommandQueue(context, device, properties | profiling, errcode_ret);
    return adopt(forced ? forced
                        : driver.clCreateCommandQueue(context, device, properties, errcode_ret),
                 forced != NULL, NULL, 0, errcode_ret);
}

cl_command_queue queues_create(queue_creator create, cl_context context, cl_device_id device,
                               const cl_queue_properties *properties, cl_int *errcode_ret)
{
    size_t length = 0;
    size_t flags_at = 0;
    for (; properties && properties[length]; length += 2) {
        if (properties[length] == CL_QUEUE_PROPERTIES)
            flags_at = length + 1;
    }
    cl_queue_properties flags = flags_at ? properties[flags_at] : 0;
    /* The host enqueues nothing on a device-side queue. */
    if (flags & CL_QUEUE_ON_DEVICE)
        return create(context, device, properties, errcode_ret);

    cl_command_queue forced = NULL;
    cl_queue_properties *list =
        recorder_enabled && !(flags & profiling) ? calloc(length + 3, sizeof *list) : NULL;
    if (list) {
        if (length)
            memcpy(list, properties, length * sizeof *list);
        if (!flags_at)
            list[length] = CL_QUEUE_PROPERTIES;
        list[flags_at ? flags_at : length + 1] = flags | profiling;
        forced = create(context, device, list, errcode_ret);
        free(list);
    }
    return adopt(forced ? forced : create(context, device, properties, errcode_ret), forced != NULL,
                 properties, properties ? (length + 1) * sizeof *properties : 0, errcode_ret);
}

HOOK(cl_command_queue, clCreateCommandQueueWithProperties,
     (cl_context context, cl_device_id device, const cl_queue_properties *properties,
      cl_int *errcode_ret),
     (context, device, properties, errcode_ret))
{
    return queues_create(driver.clCreateCommandQueueWithProperties, context, device, properties,
                         errcode_ret);
}

HOOK(cl_int, clRetainCommandQueue, (cl_command_queue queue), (queue))
{
    cl_int status = driver.clRetainCommandQueue(queue);
    if (status == CL_SUCCESS)
        queue_retained_by_program(queue);
    return status;
}

static void forget(struct queue *queue)
{
    range_abandon_all(queue);
    if (recorder_enabled)
        recorder_queue_released(queue->recorder);
    queue->recorder = NULL;
    primitives_forget_queue(queue->handle);
    if (context_release(queue->target.context, HELD_BY_QUEUE))
        primitives_forget_context(queue->target.context);
    callback_release_dropped();
    user_events_release_parked();
    check_queue_released(queue);
    queue_close(queue);
    queue_release(queue);
}

HOOK(cl_int, clReleaseCommandQueue, (cl_command_queue queue), (queue))
{
    struct queue *released = queue_released_by_program(queue);
    if (released)
        forget(released);
    /* A release flushes. */
    activity_enter(&completion_flushes);
    cl_int status = driver.clReleaseCommandQueue(queue);
    activity_leave(&completion_flushes);
    return status;
}

HOOK(cl_int, clGetCommandQueueInfo,
     (cl_command_queue queue, cl_command_queue_info name, size_t capacity, void *value,
      size_t *size_ret),
     (queue, name, capacity, value, size_ret))
{
    const struct queue *state = recorder_enabled ? queue_find(queue) : NULL;
    bool hides = state && state->hides_profiling;
    if (hides && name == CL_QUEUE_PROPERTIES_ARRAY) {
        /* A driver from before OpenCL 3.0 refuses the query. */
        size_t size = 0;
        cl_int status = driver.clGetCommandQueueInfo(queue, name, 0, NULL, &size);
        if (status != CL_SUCCESS)
            return status;
        return answer(state->given_properties, state->given_size, capacity, value, size_ret);
    }
    cl_int status = driver.clGetCommandQueueInfo(queue, name, capacity, value, size_ret);
    if (hides && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value) {
        cl_command_queue_properties properties = 0;
        memcpy(&properties, value, sizeof properties);
        properties &= ~profiling;
        memcpy(value, &properties, sizeof properties);
    }
    return status;
}

HOOK(cl_int, clSetCommandQueueProperty,
     (cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
      cl_command_queue_properties *old_properties),
     (queue, properties, enable, old_properties))
{
    struct queue *state = queue_find(queue);
    bool stays_on = state && state->profiles && recorder_enabled;
    cl_int status = driver.clSetCommandQueueProperty(
        queue, stays_on ? properties & ~profiling : properties, enable, old_properties);
    if (status != CL_SUCCESS || !state)
        return status;
    if (old_properties && state->hides_profiling)
        *old_properties &= ~profiling;
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        state->out_of_order = enable;
    if (properties & profiling) {
        state->profiles = enable || stays_on;
        state->hides_profiling = !enable && stays_on;
    }
    check_queue_created(state);
    queue_update_interception(state);
    return status;
}
