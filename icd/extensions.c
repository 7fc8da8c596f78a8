#include "icd/extensions.h"

#include "icd/enqueue.h"
#include "icd/queues.h"
#include "runtime/event/tables.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* X(name, parameters, arguments, command type, bytes), for those whose first parameter is `queue`.
 */
#define FOR_EACH_PLAIN_ENQUEUE(X)                                                                  \
    X(clEnqueueMemFillINTEL,                                                                       \
      (cl_command_queue queue, void *target, const void *pattern, size_t pattern_size,             \
       size_t size, WAITS),                                                                        \
      (queue, target, pattern, pattern_size, size, WAITS_ON), CL_COMMAND_MEMFILL_INTEL, size)      \
    X(clEnqueueMemsetINTEL,                                                                        \
      (cl_command_queue queue, void *target, cl_int value, size_t size, WAITS),                    \
      (queue, target, value, size, WAITS_ON), CL_COMMAND_MEMFILL_INTEL, size)                      \
    X(clEnqueueMemAdviseINTEL,                                                                     \
      (cl_command_queue queue, const void *pointer, size_t size, cl_uint advice, WAITS),           \
      (queue, pointer, size, advice, WAITS_ON), CL_COMMAND_MEMADVISE_INTEL, 0)                     \
    X(clEnqueueMigrateMemINTEL,                                                                    \
      (cl_command_queue queue, const void *pointer, size_t size, cl_bitfield flags, WAITS),        \
      (queue, pointer, size, flags, WAITS_ON), CL_COMMAND_MIGRATEMEM_INTEL, 0)                     \
    X(clEnqueueMigrateMemObjectEXT,                                                                \
      (cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_bitfield flags, WAITS),    \
      (queue, count, objects, flags, WAITS_ON), CL_COMMAND_MIGRATE_MEM_OBJECT_EXT, 0)              \
    X(clEnqueueAcquireExternalMemObjectsKHR, (OBJECTS), (OBJECTS_ON),                              \
      CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR, 0)                                              \
    X(clEnqueueReleaseExternalMemObjectsKHR, (OBJECTS), (OBJECTS_ON),                              \
      CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR, 0)                                              \
    X(clEnqueueWaitSemaphoresKHR, (SEMAPHORES), (SEMAPHORES_ON), CL_COMMAND_SEMAPHORE_WAIT_KHR, 0) \
    X(clEnqueueSignalSemaphoresKHR, (SEMAPHORES), (SEMAPHORES_ON),                                 \
      CL_COMMAND_SEMAPHORE_SIGNAL_KHR, 0)
#define OBJECTS cl_command_queue queue, cl_uint count, const cl_mem *objects, WAITS
#define OBJECTS_ON queue, count, objects, WAITS_ON
#define SEMAPHORES                                                                                 \
    cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,                     \
        const cl_semaphore_payload_khr *payloads, WAITS
#define SEMAPHORES_ON queue, count, semaphores, payloads, WAITS_ON

#define FOR_EACH_EXTENSION(X)                                                                      \
    FOR_EACH_PLAIN_ENQUEUE(X)                                                                      \
    X(clEnqueueMemcpyINTEL, )                                                                      \
    X(clCreateCommandQueueWithPropertiesKHR, )                                                     \
    X(clCreateCommandBufferKHR, )                                                                  \
    X(clRemapCommandBufferKHR, )                                                                   \
    X(clRetainCommandBufferKHR, )                                                                  \
    X(clReleaseCommandBufferKHR, )                                                                 \
    X(clEnqueueCommandBufferKHR, )

#define NUMBER(name, ...) EXTENSION_##name,
enum extension { FOR_EACH_EXTENSION(NUMBER) EXTENSION_COUNT };
#undef NUMBER

#define NAME(name, ...) #name,
static const char *const names[] = {FOR_EACH_EXTENSION(NAME)};
#undef NAME

/* One stand-in serves every platform, and finds the driver's function by the platform of its
 * arguments. Entries are never freed. */
struct platform {
    struct platform *next;
    cl_platform_id id;
    _Atomic(any_function) functions[EXTENSION_COUNT];
};

static _Atomic(struct platform *) platforms;

static struct platform *find_platform(cl_platform_id id)
{
    struct platform *platform = NULL;
    struct platform *first = platforms;
    LL_SEARCH_SCALAR(first, platform, id, id);
    if (platform)
        return platform;
    platform = calloc(1, sizeof *platform);
    if (!platform)
        return NULL;
    platform->id = id;
    platform->next = first;
    while (!atomic_compare_exchange_weak(&platforms, &platform->next, platform))
        continue;
    return platform;
}

static any_function real_function(cl_platform_id id, enum extension extension)
{
    struct platform *platform = id ? find_platform(id) : NULL;
    any_function function = platform ? platform->functions[extension] : NULL;
    if (function || !id)
        return function;
    function = driver_extension(id, names[extension]);
    if (platform)
        platform->functions[extension] = function;
    return function;
}

#define REAL(name, platform) ((__typeof__(name) *)real_function(platform, EXTENSION_##name))

static cl_platform_id platform_of_device(cl_device_id id)
{
    struct timed_device *device = NULL;
    return device_find(id, &device) == CL_SUCCESS ? device->platform : NULL;
}

static cl_platform_id platform_of_queue(cl_command_queue handle)
{
    const struct queue *queue = queue_find(handle);
    if (queue)
        return queue->device->platform;
    cl_device_id device = NULL;
    if (handle)
        (void)driver.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return platform_of_device(device);
}

#define SUBMIT_EXTENSION(name, arguments, type, size)                                              \
    (real ? SUBMIT(queue_find(queue), #name, real arguments, type, .bytes = (size))                \
          : CL_INVALID_COMMAND_QUEUE)

#define DEFINE(name, parameters, arguments, type, size)                                            \
    static cl_int wrap_##name parameters                                                           \
    {                                                                                              \
        NEVER_BLOCKS;                                                                              \
        __typeof__(name) *real = REAL(name, platform_of_queue(queue));                             \
        return SUBMIT_EXTENSION(name, arguments, type, size);                                      \
    }
FOR_EACH_PLAIN_ENQUEUE(DEFINE)
#undef DEFINE

static cl_int wrap_clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *target,
                                        const void *source, size_t size, WAITS)
{
    clEnqueueMemcpyINTEL_fn real = REAL(clEnqueueMemcpyINTEL, platform_of_queue(queue));
    return SUBMIT_EXTENSION(clEnqueueMemcpyINTEL, (queue, blocking, target, source, size, WAITS_ON),
                            CL_COMMAND_MEMCPY_INTEL, size);
}

static cl_command_queue
wrap_clCreateCommandQueueWithPropertiesKHR(cl_context context, cl_device_id device,
                                           const cl_queue_properties_khr *properties,
                                           cl_int *errcode_ret)
{
    queue_creator create = REAL(clCreateCommandQueueWithPropertiesKHR, platform_of_device(device));
    if (create)
        return queues_create(create, context, device, properties, errcode_ret);
    report(errcode_ret, CL_INVALID_DEVICE);
    return NULL;
}

/* A command buffer's handle says nothing of its platform or queue, so they are kept here. */
struct command_buffer {
    struct command_buffer *next;
    cl_command_buffer_khr handle;
    size_t references;
    cl_platform_id platform;
    struct queue *queue; /* the first of its queues, if that is tracked */
};

/* Guarded by the tables' lock. The one used last comes first. */
static struct command_buffer *command_buffers;

/* Gives a copy, all zeros for an unknown handle, after changing the count of references. */
static struct command_buffer use_command_buffer(cl_command_buffer_khr handle, int change)
{
    struct command_buffer copy = {0};
    struct command_buffer *entry = NULL;
    tables_lock();
    LL_SEARCH_SCALAR(command_buffers, entry, handle, handle);
    if (entry) {
        entry->references += (size_t)change;
        copy = *entry;
        LL_DELETE(command_buffers, entry);
        if (entry->references > 0)
            LL_PREPEND(command_buffers, entry);
        else
            free(entry);
    }
    tables_unlock();
    return copy;
}

/* Lists a buffer that the driver has just made, if it has. */
static cl_command_buffer_khr adopt(cl_command_buffer_khr handle, cl_platform_id platform,
                                   struct queue *queue, cl_int *errcode_ret)
{
    struct command_buffer *entry = handle ? malloc(sizeof *entry) : NULL;
    if (!entry && handle) {
        (void)REAL(clReleaseCommandBufferKHR, platform)(handle);
        report(errcode_ret, CL_OUT_OF_HOST_MEMORY);
    }
    if (!entry)
        return NULL;
    *entry = (struct command_buffer){NULL, handle, 1, platform, queue};
    if (queue)
        queue_retain(queue);
    tables_lock();
    LL_PREPEND(command_buffers, entry);
    tables_unlock();
    return handle;
}

static cl_command_buffer_khr
wrap_clCreateCommandBufferKHR(cl_uint count, const cl_command_queue *queues,
                              const cl_command_buffer_properties_khr *properties,
                              cl_int *errcode_ret)
{
    cl_platform_id platform = count && queues ? platform_of_queue(queues[0]) : NULL;
    clCreateCommandBufferKHR_fn create = REAL(clCreateCommandBufferKHR, platform);
    if (create)
        return adopt(create(count, queues, properties, errcode_ret), platform,
                     queue_find(queues[0]), errcode_ret);
    report(errcode_ret, count && queues ? CL_INVALID_COMMAND_QUEUE : CL_INVALID_VALUE);
    return NULL;
}

/* Debian 12's headers lack it. */
static cl_command_buffer_khr
wrap_clRemapCommandBufferKHR(cl_command_buffer_khr handle, cl_bool automatic, cl_uint count,
                             const cl_command_queue *queues, cl_uint command_count,
                             const cl_mutable_command_khr *commands,
                             cl_mutable_command_khr *commands_ret, cl_int *errcode_ret)
{
    cl_platform_id platform = use_command_buffer(handle, 0).platform;
    __typeof__(&wrap_clRemapCommandBufferKHR) remap =
        (__typeof__(remap))real_function(platform, EXTENSION_clRemapCommandBufferKHR);
    if (remap)
        return adopt(remap(handle, automatic, count, queues, command_count, commands, commands_ret,
                           errcode_ret),
                     platform, count && queues ? queue_find(queues[0]) : NULL, errcode_ret);
    report(errcode_ret, CL_INVALID_COMMAND_BUFFER_KHR);
    return NULL;
}

static cl_int wrap_clRetainCommandBufferKHR(cl_command_buffer_khr handle)
{
    clRetainCommandBufferKHR_fn retain =
        REAL(clRetainCommandBufferKHR, use_command_buffer(handle, 1).platform);
    return retain ? retain(handle) : CL_INVALID_COMMAND_BUFFER_KHR;
}

static cl_int wrap_clReleaseCommandBufferKHR(cl_command_buffer_khr handle)
{
    struct command_buffer buffer = use_command_buffer(handle, -1);
    if (buffer.queue && buffer.references == 0)
        queue_release(buffer.queue);
    clReleaseCommandBufferKHR_fn release = REAL(clReleaseCommandBufferKHR, buffer.platform);
    return release ? release(handle) : CL_INVALID_COMMAND_BUFFER_KHR;
}

static cl_int wrap_clEnqueueCommandBufferKHR(cl_uint count, cl_command_queue *queues,
                                             cl_command_buffer_khr handle, WAITS)
{
    NEVER_BLOCKS;
    struct command_buffer buffer = use_command_buffer(handle, 0);
    clEnqueueCommandBufferKHR_fn enqueue = REAL(clEnqueueCommandBufferKHR, buffer.platform);
    if (!enqueue)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    return SUBMIT(count && queues ? queue_find(queues[0]) : buffer.queue,
                  "clEnqueueCommandBufferKHR", enqueue(count, queues, handle, WAITS_ON),
                  CL_COMMAND_COMMAND_BUFFER_KHR, .bytes = 0);
}

any_function extensions_wrap(const char *name, any_function function)
{
#define STAND_IN(name, ...) (any_function) wrap_##name,
    static const any_function stand_ins[] = {FOR_EACH_EXTENSION(STAND_IN)};
#undef STAND_IN
    for (size_t i = 0; function && i < EXTENSION_COUNT; i++) {
        if (strcmp(name, names[i]) == 0)
            return stand_ins[i];
    }
    return function;
}
