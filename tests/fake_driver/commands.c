/* The enqueues, each of which only says how long it takes. */
#include "tests/fake_driver/objects.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHORT_NS = 2000, BYTES_PER_NS = 4, COMMAND_BUFFER_NS = 5000000, SHARING_NS = 1000000 };

static cl_ulong kernel_ns(cl_kernel kernel, size_t items)
{
    const char *name = ((struct object *)kernel)->data;
    bool sleeps = strcmp(name, "sleep") == 0 || strcmp(name, "busy") == 0 || strstr(name, "spin");
    return sleeps ? (cl_ulong)items * 1000 : SHORT_NS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, WAITS)
{
    (void)dimensions, (void)offset, (void)local;
    if (!object_is(kernel, KERNEL))
        return CL_INVALID_KERNEL;
    return device_enqueue(queue, CL_COMMAND_NDRANGE_KERNEL, FAKE_KERNEL,
                          kernel_ns(kernel, global[0]), CL_FALSE, WAITS_ON);
}

static cl_int task(cl_command_queue queue, cl_kernel kernel, WAITS)
{
    return device_enqueue(queue, CL_COMMAND_TASK, FAKE_KERNEL, kernel_ns(kernel, 1), CL_FALSE,
                          WAITS_ON);
}

static cl_int transfer(cl_command_queue queue, cl_command_type type, size_t size, cl_bool blocking,
                       WAITS)
{
    return device_enqueue(queue, type, FAKE_TRANSFER,
                          SHORT_NS + size / (fake.bytes_per_ns ? fake.bytes_per_ns : BYTES_PER_NS),
                          blocking, WAITS_ON);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *host, WAITS)
{
    if (offset + size > buffer->size)
        return CL_INVALID_VALUE;
    cl_uint pattern = buffer->pattern;
    memset(host, 0, size);
    if (size == sizeof pattern)
        memcpy(host, &pattern, size);
    return transfer(queue, CL_COMMAND_READ_BUFFER, size, blocking, WAITS_ON);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, WAITS)
{
    (void)buffer, (void)offset, (void)host;
    cl_int status = transfer(queue, CL_COMMAND_WRITE_BUFFER, size, blocking, WAITS_ON);
    if (fake.write_call_ns)
        usleep((useconds_t)(fake.write_call_ns / 1000));
    return status;
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t from,
                          size_t to, size_t size, WAITS)
{
    (void)source, (void)target, (void)from, (void)to;
    return transfer(queue, CL_COMMAND_COPY_BUFFER, size, CL_FALSE, WAITS_ON);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, WAITS)
{
    (void)offset;
    if (fake.exits_on_long_fills && pattern_size >= 8)
        _exit(EXIT_FAILURE);
    buffer->pattern = pattern_size == sizeof(cl_uint) ? *(const cl_uint *)pattern : 0;
    return transfer(queue, CL_COMMAND_FILL_BUFFER, size, CL_FALSE, WAITS_ON);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, WAITS, cl_int *errcode_ret)
{
    (void)flags, (void)size;
    pthread_mutex_lock(&lock);
    if (!buffer->object.data)
        buffer->object.data = calloc(buffer->size, 1);
    char *bytes = buffer->object.data;
    pthread_mutex_unlock(&lock);
    cl_int status = bytes ? device_enqueue(queue, CL_COMMAND_MAP_BUFFER, FAKE_MIGRATION,
                                           fake.map_ns, blocking, WAITS_ON)
                          : CL_OUT_OF_HOST_MEMORY;
    if (errcode_ret)
        *errcode_ret = status;
    return status ? NULL : bytes + offset;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *mapped, WAITS)
{
    (void)buffer, (void)mapped;
    return device_enqueue(queue, CL_COMMAND_UNMAP_MEM_OBJECT, FAKE_MIGRATION, 0, CL_FALSE,
                          WAITS_ON);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                      cl_mem_migration_flags flags, WAITS)
{
    (void)count, (void)buffers, (void)flags;
    return device_enqueue(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, FAKE_MIGRATION, 0, CL_FALSE,
                          WAITS_ON);
}

static cl_int old_marker(cl_command_queue queue, cl_event *event)
{
    return device_enqueue(queue, CL_COMMAND_MARKER, FAKE_MARKER, 0, CL_FALSE, 0, NULL, event);
}

/* A driver of OpenCL 1.1 has no such entry in its table. */
static cl_int marker(cl_command_queue queue, WAITS)
{
    if (fake.platform_version && strstr(fake.platform_version, "OpenCL 1.1"))
        abort();
    return device_enqueue(queue, CL_COMMAND_MARKER, FAKE_MARKER, 0, CL_FALSE, WAITS_ON);
}

static cl_int barrier(cl_command_queue queue, WAITS)
{
    return device_enqueue(queue, CL_COMMAND_BARRIER, FAKE_BARRIER, 0, CL_FALSE, WAITS_ON);
}

struct command_buffer {
    struct object object;
    cl_ulong duration_ns; /* 0 means five milliseconds */
};

static cl_command_buffer_khr create_command_buffer(cl_uint count, const cl_command_queue *queues,
                                                   const cl_command_buffer_properties_khr *list,
                                                   cl_int *errcode_ret)
{
    (void)count, (void)list;
    return object_create(COMMAND_BUFFER, sizeof(struct command_buffer), queues[0], errcode_ret);
}

static cl_int record_kernel(cl_command_buffer_khr buffer, cl_command_queue queue, const void *list,
                            cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                            const size_t *global)
{
    (void)queue, (void)list, (void)dimensions, (void)offset;
    ((struct command_buffer *)buffer)->duration_ns = kernel_ns(kernel, global[0]);
    return CL_SUCCESS;
}

static cl_int finalize_command_buffer(cl_command_buffer_khr buffer)
{
    return object_is(buffer, COMMAND_BUFFER) ? CL_SUCCESS : CL_INVALID_COMMAND_BUFFER_KHR;
}

static cl_int release_command_buffer(cl_command_buffer_khr buffer)
{
    return object_release(buffer);
}

static cl_int enqueue_command_buffer(cl_uint count, cl_command_queue *queues,
                                     cl_command_buffer_khr buffer, WAITS)
{
    cl_command_queue queue =
        count ? queues[0] : (cl_command_queue)((struct object *)buffer)->parent;
    cl_ulong duration_ns = ((struct command_buffer *)buffer)->duration_ns;
    return device_enqueue(queue, CL_COMMAND_COMMAND_BUFFER_KHR, FAKE_COMMAND_BUFFER,
                          duration_ns ? duration_ns : COMMAND_BUFFER_NS, CL_FALSE, WAITS_ON);
}

static cl_int copy_unified(cl_command_queue queue, cl_bool blocking, void *target,
                           const void *source, size_t size, WAITS)
{
    (void)target, (void)source;
    return transfer(queue, CL_COMMAND_MEMCPY_INTEL, size, blocking, WAITS_ON);
}

static cl_int share(cl_command_queue queue, cl_command_type type, cl_uint count, bool has_lists,
                    WAITS)
{
    return has_lists ? device_enqueue(queue, type, FAKE_MIGRATION, (cl_ulong)count * SHARING_NS,
                                      CL_FALSE, WAITS_ON)
                     : CL_INVALID_VALUE;
}

#define OBJECT_SHARING(name, type)                                                                 \
    static cl_int name(cl_command_queue queue, cl_uint count, const cl_mem *objects, WAITS)        \
    {                                                                                              \
        return share(queue, type, count, object_is(objects[0], BUFFER), WAITS_ON);                 \
    }
#define SEMAPHORE_SHARING(name, type)                                                              \
    static cl_int name(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,  \
                       const cl_semaphore_payload_khr *payloads, WAITS)                            \
    {                                                                                              \
        return share(queue, type, count, semaphores && payloads, WAITS_ON);                        \
    }
OBJECT_SHARING(acquire_gl, CL_COMMAND_ACQUIRE_GL_OBJECTS)
OBJECT_SHARING(release_gl, CL_COMMAND_RELEASE_GL_OBJECTS)
OBJECT_SHARING(acquire_egl, CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR)
OBJECT_SHARING(release_egl, CL_COMMAND_RELEASE_EGL_OBJECTS_KHR)
OBJECT_SHARING(acquire_external, CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR)
OBJECT_SHARING(release_external, CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR)
SEMAPHORE_SHARING(wait_semaphores, CL_COMMAND_SEMAPHORE_WAIT_KHR)
SEMAPHORE_SHARING(signal_semaphores, CL_COMMAND_SEMAPHORE_SIGNAL_KHR)

void *command_extension(const char *name)
{
    const struct {
        const char *name;
        void *function;
    } extensions[] = {{"clCreateCommandBufferKHR", (void *)create_command_buffer},
                      {"clCommandNDRangeKernelKHR", (void *)record_kernel},
                      {"clFinalizeCommandBufferKHR", (void *)finalize_command_buffer},
                      {"clReleaseCommandBufferKHR", (void *)release_command_buffer},
                      {"clEnqueueCommandBufferKHR", (void *)enqueue_command_buffer},
                      {"clEnqueueMemcpyINTEL", (void *)copy_unified},
                      {"clEnqueueAcquireGLObjects", (void *)acquire_gl},
                      {"clEnqueueReleaseGLObjects", (void *)release_gl},
                      {"clEnqueueAcquireEGLObjectsKHR", (void *)acquire_egl},
                      {"clEnqueueReleaseEGLObjectsKHR", (void *)release_egl},
                      {"clEnqueueAcquireExternalMemObjectsKHR", (void *)acquire_external},
                      {"clEnqueueReleaseExternalMemObjectsKHR", (void *)release_external},
                      {"clEnqueueWaitSemaphoresKHR", (void *)wait_semaphores},
                      {"clEnqueueSignalSemaphoresKHR", (void *)signal_semaphores},
                      {"clCreateCommandQueueWithPropertiesKHR",
                       (void *)dispatch.clCreateCommandQueueWithProperties}};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (strcmp(name, extensions[i].name) == 0)
            return extensions[i].function;
    }
    return NULL;
}

void install_commands(void)
{
    dispatch.clEnqueueNDRangeKernel = launch;
    dispatch.clEnqueueTask = task;
    dispatch.clEnqueueReadBuffer = read_buffer;
    dispatch.clEnqueueWriteBuffer = write_buffer;
    dispatch.clEnqueueCopyBuffer = copy_buffer;
    dispatch.clEnqueueFillBuffer = fill_buffer;
    dispatch.clEnqueueMapBuffer = map_buffer;
    dispatch.clEnqueueUnmapMemObject = unmap;
    dispatch.clEnqueueMigrateMemObjects = migrate;
    dispatch.clEnqueueMarker = old_marker;
    dispatch.clEnqueueMarkerWithWaitList = marker;
    dispatch.clEnqueueBarrierWithWaitList = barrier;
    dispatch.clEnqueueAcquireGLObjects = acquire_gl;
    dispatch.clEnqueueReleaseGLObjects = release_gl;
    dispatch.clEnqueueAcquireEGLObjectsKHR = acquire_egl;
    dispatch.clEnqueueReleaseEGLObjectsKHR = release_egl;
}
