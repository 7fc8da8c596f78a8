/* Timers for the allocations of Intel's unified shared memory, on which SYCL is built. Programs
 * look these functions up by name, and one stand-in serves every platform. */
#include "icd/extensions.h"
#include "icd/hooks.h"
#include "runtime/recorder/recorder.h"

/* The driver's function, or NULL for a context that is not valid. */
static any_function real_function(cl_context context, const char *name)
{
    cl_device_id device = driver_first_device(context);
    cl_platform_id platform = NULL;
    if (device)
        (void)driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    return driver_extension(platform, name);
}

#define BEGIN(name)                                                                                \
    static struct recorder_function function = {.what = {#name, TRACE_FOR_MEMORY}};                \
    __typeof__(name) *real = (__typeof__(name) *)real_function(context, #name);                    \
    struct recorder_call call = {.began = host_now(), .status = CL_INVALID_CONTEXT}

#define ALLOCATES(name, device_bytes, parameters, arguments)                                       \
    static void *meter_##name parameters                                                           \
    {                                                                                              \
        BEGIN(name);                                                                               \
        void *pointer = real ? real arguments : NULL;                                              \
        call.ended = host_now();                                                                   \
        recorder_created(&function, &call, pointer, device_bytes);                                 \
        report(errcode_ret, call.status);                                                          \
        return pointer;                                                                            \
    }
#define REQUEST                                                                                    \
    const cl_mem_properties_intel *properties, size_t size, cl_uint alignment, cl_int *errcode_ret
#define REQUEST_ON properties, size, alignment, &call.status

ALLOCATES(clHostMemAllocINTEL, 0, (cl_context context, REQUEST), (context, REQUEST_ON))
ALLOCATES(clDeviceMemAllocINTEL, size, (cl_context context, cl_device_id device, REQUEST),
          (context, device, REQUEST_ON))
ALLOCATES(clSharedMemAllocINTEL, size, (cl_context context, cl_device_id device, REQUEST),
          (context, device, REQUEST_ON))

#define FREES(name)                                                                                \
    static cl_int meter_##name(cl_context context, void *pointer)                                  \
    {                                                                                              \
        struct recorder_object freed = recorder_count_reference(pointer, -1);                      \
        BEGIN(name);                                                                               \
        if (real)                                                                                  \
            call.status = real(context, pointer);                                                  \
        recorder_released(&function, call.began, call.status, freed);                              \
        return call.status;                                                                        \
    }

FREES(clMemFreeINTEL)
FREES(clMemBlockingFreeINTEL)

any_function meter_wrap(const char *name, any_function function)
{
#define STAND_IN(name)                                                                             \
    {                                                                                              \
#name, (any_function)meter_##name                                                          \
    }
    static const struct {
        const char *name;
        any_function function;
    } stand_ins[] = {STAND_IN(clHostMemAllocINTEL), STAND_IN(clDeviceMemAllocINTEL),
                     STAND_IN(clSharedMemAllocINTEL), STAND_IN(clMemFreeINTEL),
                     STAND_IN(clMemBlockingFreeINTEL)};
    for (size_t i = 0; recorder_enabled && i < sizeof stand_ins / sizeof *stand_ins; i++)
        if (strcmp(name, stand_ins[i].name) == 0)
            return stand_ins[i].function;
    return function;
}
