/* A table of timers that goes over the hooks while a recording is made. At other times the
 * functions that have no hook lead straight to the driver. */
#include "icd/hooks.h"
#include "icd/metered.h"
#include "runtime/recorder/recorder.h"

/* Turns a list of types into parameters or arguments, of which the last is `a1`. */
#define NAMED_1(f, t) f(t, 1)
#define NAMED_2(f, t, ...) f(t, 2), NAMED_1(f, __VA_ARGS__)
#define NAMED_3(f, t, ...) f(t, 3), NAMED_2(f, __VA_ARGS__)
#define NAMED_4(f, t, ...) f(t, 4), NAMED_3(f, __VA_ARGS__)
#define NAMED_5(f, t, ...) f(t, 5), NAMED_4(f, __VA_ARGS__)
#define NAMED_6(f, t, ...) f(t, 6), NAMED_5(f, __VA_ARGS__)
#define NAMED_7(f, t, ...) f(t, 7), NAMED_6(f, __VA_ARGS__)
#define NAMED_8(f, t, ...) f(t, 8), NAMED_7(f, __VA_ARGS__)
#define NAMED_9(f, t, ...) f(t, 9), NAMED_8(f, __VA_ARGS__)
#define NAMED_10(f, t, ...) f(t, 10), NAMED_9(f, __VA_ARGS__)
#define ELEVENTH(t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, name, ...) name
#define NAMED(f, ...)                                                                              \
    ELEVENTH(__VA_ARGS__, NAMED_10, NAMED_9, NAMED_8, NAMED_7, NAMED_6, NAMED_5, NAMED_4, NAMED_3, \
             NAMED_2, NAMED_1, )                                                                   \
    (f, __VA_ARGS__)
#define PARAMETER(type, number) type a##number
#define ARGUMENT(type, number) a##number
#define PARAMETERS(...) NAMED(PARAMETER, __VA_ARGS__)
#define ARGUMENTS(...) NAMED(ARGUMENT, __VA_ARGS__)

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

#define EXPORT_HOOKED(...)
#define EXPORT_OWN(result, name, ...)                                                              \
    ROUTE(result, name, (PARAMETERS(__VA_ARGS__)), (ARGUMENTS(__VA_ARGS__)), FAILURE_OF(result))
#define STATUS_OF_CALL
#define STATUS_OF_RETAINS
#define STATUS_OF_RELEASES
#define STATUS_OF_CREATES , cl_int *
#define DEFINE(shape, door, purpose, result, name, ...)                                            \
    shape(purpose, result, name, __VA_ARGS__)                                                      \
        EXPORT_##door(result, name, __VA_ARGS__ STATUS_OF_##shape)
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

EXPORT_OWN(void *, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, cl_uint)
ROUTE(void, clSVMFree, (cl_context context, void *pointer), (context, pointer), )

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
                                     void(CL_CALLBACK *deleter)(cl_command_queue, cl_uint, void *[],
                                                                void *),
                                     void *user_data, cl_uint wait_count, const cl_event *wait_list,
                                     cl_event *event)
{
    FUNCTION(MEMORY, clEnqueueSVMFree);
    /* A deleter calls clSVMFree itself. */
    for (cl_uint i = 0; pointers && !deleter && i < count; i++)
        recorder_released(&function, host_now(), CL_SUCCESS,
                          recorder_count_reference(pointers[i], -1));
    return below.clEnqueueSVMFree(queue, count, pointers, deleter, user_data, wait_count, wait_list,
                                  event);
}

void meter_install(cl_icd_dispatch *table)
{
#define INSTALL(name)                                                                              \
    below.name = table->name ? table->name : driver.name;                                          \
    if (below.name)                                                                                \
        table->name = meter_##name;
#define INSTALL_LISTED(shape, door, purpose, result, name, ...) INSTALL(name)
    FOR_EACH_METERED(INSTALL_LISTED)
    INSTALL(clCreateUserEvent)
    INSTALL(clSVMAlloc)
    INSTALL(clSVMFree)
    INSTALL(clEnqueueSVMFree)
}
