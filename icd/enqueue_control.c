/* Kernels, markers and barriers. */
#include "icd/enqueue.h"

typedef void(CL_CALLBACK *native_kernel)(void *);

/* Programs launch kernels by the million, so this hook has the whole submit path inlined. */
__attribute__((
    flatten)) __typeof__(clEnqueueNDRangeKernel) hook_clEnqueueNDRangeKernel; /* NOLINT */

ENQUEUE(clEnqueueNDRangeKernel,
        (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
         const size_t *global_size, const size_t *local_size, WAITS),
        (queue, kernel, dimensions, offset, global_size, local_size, WAITS_ON),
        CL_COMMAND_NDRANGE_KERNEL, .kernel = kernel, .work_dim = dimensions,
        .global_size = global_size, .local_size = local_size)

ENQUEUE(clEnqueueTask, (cl_command_queue queue, cl_kernel kernel, WAITS), (queue, kernel, WAITS_ON),
        CL_COMMAND_TASK, .kernel = kernel)

ENQUEUE(clEnqueueNativeKernel,
        (cl_command_queue queue, native_kernel function, void *arguments, size_t size,
         cl_uint count, const cl_mem *objects, const void **places, WAITS),
        (queue, function, arguments, size, count, objects, places, WAITS_ON),
        CL_COMMAND_NATIVE_KERNEL, .bytes = 0)

ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue queue, WAITS), (queue, WAITS_ON),
        CL_COMMAND_MARKER, .bytes = 0)

/* A primitive may reuse an earlier one's scratch if a barrier lies between them. */
static void count_barrier(cl_command_queue handle)
{
    struct queue *queue = queue_find(handle);
    if (queue)
        queue->barriers++;
}

HOOK(cl_int, clEnqueueBarrierWithWaitList, (cl_command_queue queue, WAITS), (queue, WAITS_ON))
{
    NEVER_BLOCKS;
    if (!wait_count)
        count_barrier(queue);
    return SUBMIT(queue_find(queue), "clEnqueueBarrierWithWaitList",
                  driver.clEnqueueBarrierWithWaitList(queue, WAITS_ON), CL_COMMAND_BARRIER,
                  .bytes = 0);
}

HOOK(cl_int, clEnqueueMarker, (cl_command_queue queue, cl_event *event), (queue, event))
{
    NEVER_BLOCKS;
    __attribute__((unused)) cl_uint wait_count = 0;
    __attribute__((unused)) const cl_event *wait_list = NULL;
    /* With no event it is an error, which the driver must get to see. */
    return SUBMIT(event ? queue_find(queue) : NULL, "clEnqueueMarker",
                  driver.clEnqueueMarker(queue, event), CL_COMMAND_MARKER, .bytes = 0);
}

/* The two old barriers have no event to be timed by, so a recording makes them the new one. */
static bool is_recorded(cl_command_queue handle)
{
    const struct queue *queue = recorder_enabled ? queue_find(handle) : NULL;
    return queue && queue->device->has_markers;
}

HOOK(cl_int, clEnqueueBarrier, (cl_command_queue queue), (queue))
{
    if (is_recorded(queue))
        return hook_clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
    count_barrier(queue);
    return driver.clEnqueueBarrier(queue);
}

HOOK(cl_int, clEnqueueWaitForEvents,
     (cl_command_queue queue, cl_uint count, const cl_event *events), (queue, count, events))
{
    if (!count || !events || !is_recorded(queue))
        return driver.clEnqueueWaitForEvents(queue, count, events);
    cl_int status = hook_clEnqueueBarrierWithWaitList(queue, count, events, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}
