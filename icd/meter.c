/* Timers that go round the hooks and the driver while a recording is made. */
#include "icd/hooks.h"
#include "icd/metered.h"
#include "runtime/os/lock.h"
#include "runtime/recorder/recorder.h"

#include <stdlib.h>

static cl_icd_dispatch below;

/* 0 for a view of another object's memory. */
static uint64_t size_of_memory(void *handle)
{
    cl_mem parent = NULL;
    size_t size = 0;
    (void)driver.clGetMemObjectInfo(handle, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent,
                                    NULL);
    (void)driver.clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof size, &size, NULL);
    return parent ? 0 : size;
}

#define FUNCTION(purpose, name)                                                                    \
    static struct recorder_function function = {.what = {#name, TRACE_FOR_##purpose}}

/* `before` runs ahead of the call, and `after` records it. */
#define TIMER(purpose, name, before, after, ...)                                                   \
    static cl_int meter_##name(PARAMETERS(__VA_ARGS__))                                            \
    {                                                                                              \
        FUNCTION(purpose, name);                                                                   \
        before;                                                                                    \
        uint64_t began = host_now();                                                               \
        cl_int status = below.name(ARGUMENTS(__VA_ARGS__));                                        \
        after;                                                                                     \
        return status;                                                                             \
    }
#define CALL(purpose, result, name, ...)                                                           \
    TIMER(purpose, name, (void)0, recorder_returned(&function, began, status), __VA_ARGS__)
#define RETAINS(purpose, result, name, ...)                                                        \
    TIMER(purpose, name, (void)recorder_count_reference(a1, 1),                                    \
          recorder_returned(&function, began, status), __VA_ARGS__)
#define RELEASES(purpose, result, name, ...)                                                       \
    TIMER(purpose, name, struct recorder_object freed = recorder_count_reference(a1, -1),          \
          recorder_released(&function, began, status, freed), __VA_ARGS__)
#define CREATES(purpose, result, name, ...)                                                        \
    static result meter_##name(PARAMETERS(__VA_ARGS__), cl_int *errcode_ret)                       \
    {                                                                                              \
        FUNCTION(purpose, name);                                                                   \
        struct recorder_call call = {.began = host_now()};                                         \
        result handle = below.name(ARGUMENTS(__VA_ARGS__), &call.status);                          \
        call.ended = host_now();                                                                   \
        bool is_memory = handle && _Generic(handle, cl_mem : true, default : false);               \
        recorder_created(&function, &call, handle, is_memory ? size_of_memory(handle) : 0);        \
        report(errcode_ret, call.status);                                                          \
        return handle;                                                                             \
    }

#define DEFINE(shape, door, ...) shape(__VA_ARGS__)
FOR_EACH_METERED(DEFINE)

/* Events are only counted, since most come from enqueues. */
static cl_event meter_clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    FUNCTION(LAUNCHING, clCreateUserEvent);
    cl_int status = CL_SUCCESS;
    uint64_t began = host_now();
    cl_event event = below.clCreateUserEvent(context, &status);
    recorder_returned(&function, began, status);
    report(errcode_ret, status);
    return event;
}

static void *meter_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                              cl_uint alignment)
{
    FUNCTION(MEMORY, clSVMAlloc);
    uint64_t began = host_now();
    void *pointer = below.clSVMAlloc(context, flags, size, alignment);
    cl_int status = pointer ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    recorder_created(&function, &(struct recorder_call){began, host_now(), status}, pointer, size);
    return pointer;
}

static void meter_clSVMFree(cl_context context, void *pointer)
{
    FUNCTION(MEMORY, clSVMFree);
    struct recorder_object freed = recorder_count_reference(pointer, -1);
    uint64_t began = host_now();
    below.clSVMFree(context, pointer);
    recorder_released(&function, began, CL_SUCCESS, freed);
}

/* The hook records the command, and this the memory that goes with it. */
static cl_int meter_clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *pointers[],
                                     svm_deleter deleter, void *user_data, cl_uint wait_count,
                                     const cl_event *wait_list, cl_event *event)
{
    FUNCTION(MEMORY, clEnqueueSVMFree);
    /* A deleter calls clSVMFree itself. */
    struct recorder_object *freed = pointers && !deleter ? calloc(count, sizeof *freed) : NULL;
    for (cl_uint i = 0; freed && i < count; i++)
        freed[i] = recorder_count_reference(pointers[i], -1);
    cl_int status = below.clEnqueueSVMFree(queue, count, pointers, deleter, user_data, wait_count,
                                           wait_list, event);
    for (cl_uint i = 0; freed && i < count; i++) {
        if (status == CL_SUCCESS)
            recorder_released(&function, host_now(), status, freed[i]);
        else
            recorder_keep(freed[i]);
    }
    free(freed);
    return status;
}

any_function meter_around(size_t offset, any_function function)
{
#define LISTED(shape, door, purpose, result, name, ...) .name = meter_##name,
    static const cl_icd_dispatch timers = {.clCreateUserEvent = meter_clCreateUserEvent,
                                           .clSVMAlloc = meter_clSVMAlloc,
                                           .clSVMFree = meter_clSVMFree,
                                           .clEnqueueSVMFree = meter_clEnqueueSVMFree,
                                           FOR_EACH_METERED(LISTED)};
    static os_mutex lock = MUTEX_INITIALIZER;
    any_function timer = dispatch_get(&timers, offset);
    if (!timer)
        return function;
    /* Another thread may be in the timer already. */
    mutex_lock(&lock);
    if (!dispatch_get(&below, offset))
        dispatch_set(&below, offset, function);
    mutex_unlock(&lock);
    return timer;
}
