/* Commands on buffers and shared virtual memory. */
#include "icd/enqueue.h"

BLOCKING_ENQUEUE(clEnqueueReadBuffer,
                 (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                  size_t size, void *host, WAITS),
                 (queue, buffer, blocking, offset, size, host, WAITS_ON), CL_COMMAND_READ_BUFFER,
                 .bytes = size)

BLOCKING_ENQUEUE(clEnqueueWriteBuffer,
                 (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                  size_t size, const void *host, WAITS),
                 (queue, buffer, blocking, offset, size, host, WAITS_ON), CL_COMMAND_WRITE_BUFFER,
                 .bytes = size)

ENQUEUE(clEnqueueCopyBuffer,
        (cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset,
         size_t target_offset, size_t size, WAITS),
        (queue, source, target, source_offset, target_offset, size, WAITS_ON),
        CL_COMMAND_COPY_BUFFER, .bytes = size)

ENQUEUE(clEnqueueFillBuffer,
        (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
         size_t offset, size_t size, WAITS),
        (queue, buffer, pattern, pattern_size, offset, size, WAITS_ON), CL_COMMAND_FILL_BUFFER,
        .bytes = size)

/* Two origins, a region, and the row and slice pitches of either side. */
#define RECTANGLE                                                                                  \
    const size_t *origin_a, const size_t *origin_b, const size_t *region, size_t row_a,            \
        size_t slice_a, size_t row_b, size_t slice_b
#define RECTANGLE_ON origin_a, origin_b, region, row_a, slice_a, row_b, slice_b

BLOCKING_ENQUEUE(clEnqueueReadBufferRect,
                 (cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECTANGLE, void *host,
                  WAITS),
                 (queue, buffer, blocking, RECTANGLE_ON, host, WAITS_ON),
                 CL_COMMAND_READ_BUFFER_RECT, .bytes = region_volume(region))

BLOCKING_ENQUEUE(clEnqueueWriteBufferRect,
                 (cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECTANGLE,
                  const void *host, WAITS),
                 (queue, buffer, blocking, RECTANGLE_ON, host, WAITS_ON),
                 CL_COMMAND_WRITE_BUFFER_RECT, .bytes = region_volume(region))

ENQUEUE(clEnqueueCopyBufferRect,
        (cl_command_queue queue, cl_mem source, cl_mem target, RECTANGLE, WAITS),
        (queue, source, target, RECTANGLE_ON, WAITS_ON), CL_COMMAND_COPY_BUFFER_RECT,
        .bytes = region_volume(region))

static cl_int map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, WAITS, void **mapped)
{
    cl_int status = CL_SUCCESS;
    return SUBMIT(queue_find(queue), "clEnqueueMapBuffer",
                  (*mapped = driver.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size,
                                                       WAITS_ON, &status),
                   status),
                  CL_COMMAND_MAP_BUFFER, .bytes = size);
}

HOOK(void *, clEnqueueMapBuffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
      size_t size, WAITS, cl_int *errcode_ret),
     (queue, buffer, blocking, flags, offset, size, WAITS_ON, errcode_ret))
{
    void *mapped = NULL;
    cl_int status = map_buffer(queue, buffer, blocking, flags, offset, size, WAITS_ON, &mapped);
    return mapping_result(mapped, status, errcode_ret);
}

ENQUEUE(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem object, void *mapped, WAITS),
        (queue, object, mapped, WAITS_ON), CL_COMMAND_UNMAP_MEM_OBJECT, .bytes = 0)

ENQUEUE(clEnqueueMigrateMemObjects,
        (cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags,
         WAITS),
        (queue, count, objects, flags, WAITS_ON), CL_COMMAND_MIGRATE_MEM_OBJECTS, .bytes = 0)

ENQUEUE(clEnqueueSVMFree,
        (cl_command_queue queue, cl_uint count, void *pointers[], svm_deleter deleter,
         void *user_data, WAITS),
        (queue, count, pointers, deleter, user_data, WAITS_ON), CL_COMMAND_SVM_FREE, .bytes = 0)

BLOCKING_ENQUEUE(clEnqueueSVMMemcpy,
                 (cl_command_queue queue, cl_bool blocking, void *target, const void *source,
                  size_t size, WAITS),
                 (queue, blocking, target, source, size, WAITS_ON), CL_COMMAND_SVM_MEMCPY,
                 .bytes = size)

ENQUEUE(clEnqueueSVMMemFill,
        (cl_command_queue queue, void *target, const void *pattern, size_t pattern_size,
         size_t size, WAITS),
        (queue, target, pattern, pattern_size, size, WAITS_ON), CL_COMMAND_SVM_MEMFILL,
        .bytes = size)

static struct queue *svm_map_queue(cl_command_queue handle, bool is_bare)
{
    struct queue *queue = queue_find(handle);
    return queue && is_bare && device_skips_bare_svm_maps(queue->device) ? NULL : queue;
}

HOOK(cl_int, clEnqueueSVMMap,
     (cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size,
      WAITS),
     (queue, blocking, flags, pointer, size, WAITS_ON))
{
    return SUBMIT(svm_map_queue(queue, !event && !wait_count), "clEnqueueSVMMap",
                  driver.clEnqueueSVMMap(queue, blocking, flags, pointer, size, WAITS_ON),
                  CL_COMMAND_SVM_MAP, .bytes = size);
}

HOOK(cl_int, clEnqueueSVMUnmap, (cl_command_queue queue, void *pointer, WAITS),
     (queue, pointer, WAITS_ON))
{
    NEVER_BLOCKS;
    return SUBMIT(svm_map_queue(queue, !event && !wait_count), "clEnqueueSVMUnmap",
                  driver.clEnqueueSVMUnmap(queue, pointer, WAITS_ON), CL_COMMAND_SVM_UNMAP,
                  .bytes = 0);
}

ENQUEUE(clEnqueueSVMMigrateMem,
        (cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
         cl_mem_migration_flags flags, WAITS),
        (queue, count, pointers, sizes, flags, WAITS_ON), CL_COMMAND_SVM_MIGRATE_MEM, .bytes = 0)
