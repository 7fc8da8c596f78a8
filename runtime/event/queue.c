#include "runtime/event/queue.h"

#include "runtime/driver.h"
#include "runtime/event/tables.h"
#include "runtime/os/thread.h"
#include "runtime/recorder/recorder.h"

#include <stdlib.h>

_Atomic(struct queue_slot *) queue_buckets[1 << QUEUE_BUCKET_BITS];
static _Atomic cltick_door last_door;

/* A forked child may release objects on its way out, and must find the lock free. */
static void guard_against_fork(void)
{
    (void)threads_at_fork(tables_lock, tables_unlock, tables_unlock);
}

static cl_int ask(cl_command_queue handle, cl_command_queue_info name, size_t size, void *value)
{
    return driver.clGetCommandQueueInfo(handle, name, size, value, NULL);
}

cl_int queue_describe(cl_command_queue handle, struct queue **queue)
{
    static os_once once = ONCE_INITIALIZER;
    once_run(&once, guard_against_fork);
    struct context_device target = {0};
    struct timed_device *device = NULL;
    cl_command_queue_properties properties = 0;
    cl_int status = ask(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties);
    if (status == CL_SUCCESS)
        status = ask(handle, CL_QUEUE_CONTEXT, sizeof target.context, &target.context);
    if (status == CL_SUCCESS)
        status = ask(handle, CL_QUEUE_DEVICE, sizeof target.device, &target.device);
    if (status == CL_SUCCESS)
        status = device_find(target.device, &device);
    if (status != CL_SUCCESS)
        return status;

    *queue = malloc(sizeof **queue);
    if (!*queue)
        return CL_OUT_OF_HOST_MEMORY;
    **queue = (struct queue){.references = 1,
                             .handle = handle,
                             .target = target,
                             .device = device,
                             .out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                             .profiles = properties & CL_QUEUE_PROFILING_ENABLE,
                             .order_lock = RECURSIVE_MUTEX_INITIALIZER,
                             .range_lock = MUTEX_INITIALIZER};
    return CL_SUCCESS;
}

void queue_release(struct queue *queue)
{
    if (atomic_fetch_sub(&queue->references, 1) != 1)
        return;
    queue_close(queue);
    free(queue->given_properties);
    free(queue);
}

void queue_update_interception(struct queue *queue)
{
    enum interception interception = INTERCEPT_NONE;
    if (recorder_enabled || queue_is_host_timed(queue) ||
        (queue->innermost_range && queue_shows_times(queue)))
        interception = INTERCEPT_ALL;
    else if (queue->profiles || device_answers_unprofiled(queue->device))
        interception = INTERCEPT_EVENTS;
    queue->interception = (unsigned char)interception;
}

static struct queue_slot *find_slot(cl_command_queue handle, cl_command_queue holding)
{
    struct queue_slot *slot = *queue_bucket(handle);
    while (slot && slot->handle != holding)
        slot = slot->next;
    return slot;
}

bool queue_track(struct queue *queue)
{
    queue_update_interception(queue);
    queue->program_references = 1;
    tables_lock();
    /* The handle is already listed if an earlier queue with it was released past the door. */
    struct queue_slot *slot = find_slot(queue->handle, queue->handle);
    if (!slot)
        slot = find_slot(queue->handle, NULL);
    if (!slot) {
        slot = calloc(1, sizeof *slot);
        if (slot) {
            slot->next = *queue_bucket(queue->handle);
            *queue_bucket(queue->handle) = slot;
        }
    }
    if (slot) {
        slot->queue = queue;
        slot->handle = queue->handle;
        last_door = queue->door;
    }
    tables_unlock();

    /* From now on the clock can be read in the program's context. */
    device_release_spare_context(queue->device);
    return slot != NULL;
}

void queue_retained_by_program(cl_command_queue handle)
{
    tables_lock();
    struct queue *queue = queue_find(handle);
    if (queue)
        queue->program_references++;
    tables_unlock();
}

struct queue *queue_released_by_program(cl_command_queue handle)
{
    tables_lock();
    struct queue_slot *slot = find_slot(handle, handle);
    struct queue *queue = slot ? slot->queue : NULL;
    if (queue && --queue->program_references == 0) {
        slot->handle = NULL;
        slot->queue = NULL;
    } else {
        queue = NULL;
    }
    tables_unlock();
    return queue;
}

cl_mem queue_marker_buffer(struct queue *queue)
{
    cl_mem buffer = queue->marker_buffer;
    if (buffer)
        return buffer;
    cl_mem fresh = driver.clCreateBuffer(queue->target.context, CL_MEM_READ_WRITE,
                                         (size_t)2 * MARKER_COPY_BYTES, NULL, NULL);
    if (!fresh || atomic_compare_exchange_strong(&queue->marker_buffer, &buffer, fresh))
        return fresh;
    driver.clReleaseMemObject(fresh);
    return buffer;
}

void queue_close(struct queue *queue)
{
    cl_mem buffer = atomic_exchange(&queue->marker_buffer, NULL);
    if (buffer)
        driver.clReleaseMemObject(buffer);
}

cl_int queue_borrow_context(const struct timed_device *device, struct context_device *target)
{
    *target = (struct context_device){0};
    tables_lock();
    for (size_t i = 0; i < 1 << QUEUE_BUCKET_BITS && !target->context; i++) {
        for (struct queue_slot *slot = queue_buckets[i]; slot; slot = slot->next) {
            if (slot->queue && slot->queue->device == device)
                *target = slot->queue->target;
        }
    }
    cl_int status = target->context ? driver.clRetainContext(target->context) : CL_SUCCESS;
    tables_unlock();
    return status;
}

cltick_door cltickGetDoor(cl_command_queue queue)
{
    if (!queue)
        return last_door;
    const struct queue *state = queue_find(queue);
    return state ? state->door : CLTICK_DOOR_NONE;
}
