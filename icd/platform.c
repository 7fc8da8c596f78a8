/* What platforms and devices say of themselves: the extension's name, and the timers. */
#include "icd/hooks.h"
#include "runtime/time/timers.h"

#include <string.h>

/* Answers with the driver's list, less its last `dropped` bytes, and then `suffix`. */
static cl_int append(cl_platform_id platform, cl_platform_info name, size_t dropped,
                     const void *suffix, size_t suffix_size, size_t capacity, void *value,
                     size_t *size_ret)
{
    size_t size = 0;
    cl_int status = driver.clGetPlatformInfo(platform, name, 0, NULL, &size);
    if (status != CL_SUCCESS)
        return status;
    size_t kept = size > dropped ? size - dropped : 0;
    if (value && capacity < kept + suffix_size)
        return CL_INVALID_VALUE;
    if (value && size)
        status = driver.clGetPlatformInfo(platform, name, size, value, NULL);
    if (status != CL_SUCCESS)
        return status;
    if (value) {
        /* A string may end in more than one NUL. */
        size_t at = dropped ? strnlen(value, kept) : kept;
        memcpy((char *)value + at, suffix, suffix_size);
    }
    if (size_ret)
        *size_ret = kept + suffix_size;
    return CL_SUCCESS;
}

HOOK(cl_int, clGetPlatformInfo,
     (cl_platform_id platform, cl_platform_info name, size_t capacity, void *value,
      size_t *size_ret),
     (platform, name, capacity, value, size_ret))
{
    static const char word[] = " " CLTICK_EXTENSION_NAME;
    static const cl_name_version entry = {
        CL_MAKE_VERSION(CLTICK_VERSION_MAJOR, CLTICK_VERSION_MINOR, CLTICK_VERSION_PATCH),
        CLTICK_EXTENSION_NAME};
    if (name == CL_PLATFORM_EXTENSIONS)
        return append(platform, name, 1, word, sizeof word, capacity, value, size_ret);
    if (name == CL_PLATFORM_EXTENSIONS_WITH_VERSION)
        return append(platform, name, 0, &entry, sizeof entry, capacity, value, size_ret);
    if (name != CL_PLATFORM_HOST_TIMER_RESOLUTION)
        return driver.clGetPlatformInfo(platform, name, capacity, value, size_ret);

    /* Zero, or no answer, would tell the program that there are no timer queries. */
    cl_ulong resolution = 0;
    cl_int status = driver.clGetPlatformInfo(platform, name, sizeof resolution, &resolution, NULL);
    if (status != CL_SUCCESS && status != CL_INVALID_VALUE)
        return status;
    if (resolution == 0)
        resolution = 1;
    return answer(&resolution, sizeof resolution, capacity, value, size_ret);
}

HOOK(cl_int, clGetDeviceInfo,
     (cl_device_id device, cl_device_info name, size_t capacity, void *value, size_t *size_ret),
     (device, name, capacity, value, size_ret))
{
    cl_int status = driver.clGetDeviceInfo(device, name, capacity, value, size_ret);
    /* A device with no clock is timed by the host's. */
    static const size_t none = 0;
    static const size_t nanosecond = 1;
    if (name == CL_DEVICE_PROFILING_TIMER_RESOLUTION && status == CL_SUCCESS && value &&
        capacity >= sizeof none && memcmp(value, &none, sizeof none) == 0)
        memcpy(value, &nanosecond, sizeof nanosecond);
    return status;
}

HOOK(cl_int, clGetDeviceAndHostTimer, (cl_device_id device, cl_ulong *device_ns, cl_ulong *host_ns),
     (device, device_ns, host_ns))
{
    return timers_read_both(device, device_ns, host_ns);
}

HOOK(cl_int, clGetHostTimer, (cl_device_id device, cl_ulong *host_ns), (device, host_ns))
{
    return timers_read_host(device, host_ns);
}
