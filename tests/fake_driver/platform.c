/* The ICD's entry, its one platform and its one device. */
#include "tests/fake_driver/objects.h"

#include <string.h>

struct fake_script fake;
cl_icd_dispatch dispatch;
struct _cl_platform_id the_platform = {&dispatch};
struct _cl_device_id the_device = {&dispatch};

bool must_fail(void)
{
    long left = fake.calls_until_failure;
    while (left > 0 && !atomic_compare_exchange_weak(&fake.calls_until_failure, &left, left - 1))
        continue;
    return left == 1;
}

cl_int answer(struct question question, const void *data, size_t size)
{
    if (must_fail())
        return CL_OUT_OF_RESOURCES;
    if (question.value && question.capacity < size)
        return CL_INVALID_VALUE;
    if (question.value)
        memcpy(question.value, data, size);
    if (question.size_ret)
        *question.size_ret = size;
    return CL_SUCCESS;
}

static const char *version(void)
{
    return fake.platform_version ? fake.platform_version : "OpenCL 3.0 fake";
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, QUESTION)
{
    (void)platform;
    switch (name) {
    case CL_PLATFORM_NAME:
        return ANSWER_TEXT(fake.platform_name ? fake.platform_name : "Fake");
    case CL_PLATFORM_VERSION:
        return ANSWER_TEXT(version());
    case CL_PLATFORM_EXTENSIONS:
        return ANSWER_TEXT("cl_khr_icd");
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_PROFILE:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return ANSWER_TEXT("FAKE");
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return ANSWER(cl_ulong, fake.has_timers);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                             cl_device_id *devices, cl_uint *count)
{
    (void)platform;
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    if (must_fail())
        return CL_OUT_OF_RESOURCES;
    if (devices && capacity)
        devices[0] = &the_device;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, QUESTION)
{
    (void)device;
    switch (name) {
    case CL_DEVICE_NAME:
        return ANSWER_TEXT(fake.device_name ? fake.device_name : "fake");
    case CL_DRIVER_VERSION:
        return ANSWER_TEXT(fake.driver_version ? fake.driver_version : "fake");
    case CL_DEVICE_VERSION:
        return ANSWER_TEXT(fake.device_version ? fake.device_version : version());
    case CL_DEVICE_EXTENSIONS:
        return ANSWER_TEXT("cl_khr_fp64 cl_khr_command_buffer");
    case CL_DEVICE_PLATFORM:
        return ANSWER(cl_platform_id, &the_platform);
    case CL_DEVICE_PARENT_DEVICE:
        return ANSWER(cl_device_id, NULL);
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties,
                      CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return ANSWER(size_t, fake.faults[FAKE_KERNEL] != FAKE_PLACEHOLDERS);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, 1);
    case CL_DEVICE_ADDRESS_BITS:
        return ANSWER(cl_uint, 64);
    case CL_DEVICE_PROFILE:
        return ANSWER_TEXT("FULL_PROFILE");
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
    case CL_DEVICE_MAX_PARAMETER_SIZE:
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, 1024);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, CL_FP_FMA);
    case CL_DEVICE_LOCAL_MEM_SIZE:
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return ANSWER(cl_ulong, 64 << 10);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, 1 << 30);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_device_and_host_timer(cl_device_id device, cl_ulong *device_ns, cl_ulong *host_ns)
{
    (void)device;
    if (!fake.has_timers)
        return CL_INVALID_OPERATION;
    if (must_fail())
        return CL_OUT_OF_RESOURCES;
    *host_ns = now() + FAKE_HOST_TIMER_OFFSET;
    if (device_ns)
        *device_ns = fake_count_at(now()) + (cl_ulong)fake.timer_offset_ns;
    return CL_SUCCESS;
}

static cl_int get_host_timer(cl_device_id device, cl_ulong *host_ns)
{
    return get_device_and_host_timer(device, NULL, host_ns);
}

static void *get_extension(cl_platform_id platform, const char *name)
{
    (void)platform;
    return command_extension(name);
}

cl_platform_id fake_platform(void)
{
    return &the_platform;
}

static cl_int get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms && capacity)
        platforms[0] = &the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

__attribute__((constructor)) static void install(void)
{
    dispatch.clGetPlatformInfo = get_platform_info;
    dispatch.clGetDeviceIDs = get_device_ids;
    dispatch.clGetDeviceInfo = get_device_info;
    dispatch.clGetDeviceAndHostTimer = get_device_and_host_timer;
    dispatch.clGetHostTimer = get_host_timer;
    dispatch.clGetExtensionFunctionAddressForPlatform = get_extension;
    install_objects();
    install_programs();
    install_commands();
    install_events();
}

/* All that the loader asks of the library by name. Link the loader first, or the program gets it.
 */
__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)get_platform_ids;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)get_platform_info : NULL;
}
