#include "runtime/primitives/device.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/primitives/hash.h"
#include "runtime/primitives/sizes.h"
#include "runtime/settings.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <string.h>

enum { NVIDIA_VENDOR_ID = 0x10de, NAME_SIZE = 1024 };

/* Volta brought the memory model and the independent scheduling that the PTX code relies on. */
enum { VOLTA = 7, HOPPER = 9 };

/* Every kernel's limit there, whatever the device says. Knowing it saves a second build. */
enum { LLVMPIPE_GROUP = 32 };

enum { MAX_DIMENSIONS = 64 };

struct facts {
    cl_device_type type;
    cl_platform_id platform;
    cl_uint vendor, units, address_bits;
    cl_bool little_endian;
    cl_ulong local_bytes, cache_bytes, max_buffer_bytes;
    size_t max_group, max_items[MAX_DIMENSIONS], max_argument_bytes;
    char profile[NAME_SIZE];
    struct {
        char device[NAME_SIZE], version[NAME_SIZE], driver[NAME_SIZE];
        char platform[NAME_SIZE], platform_version[NAME_SIZE];
    } names;
};

static cl_int facts_query(struct facts *facts, cl_device_id id)
{
    const struct {
        cl_device_info name;
        size_t size;
        void *value;
    } queries[] = {
#define QUERY(name, field) {name, sizeof facts->field, &facts->field}
        QUERY(CL_DEVICE_TYPE, type),
        QUERY(CL_DEVICE_PLATFORM, platform),
        QUERY(CL_DEVICE_VENDOR_ID, vendor),
        QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units),
        QUERY(CL_DEVICE_ADDRESS_BITS, address_bits),
        QUERY(CL_DEVICE_ENDIAN_LITTLE, little_endian),
        QUERY(CL_DEVICE_LOCAL_MEM_SIZE, local_bytes),
        QUERY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cache_bytes),
        QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, max_buffer_bytes),
        QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group),
        QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, max_items),
        QUERY(CL_DEVICE_MAX_PARAMETER_SIZE, max_argument_bytes),
        QUERY(CL_DEVICE_PROFILE, profile),
        QUERY(CL_DEVICE_NAME, names.device),
        QUERY(CL_DEVICE_VERSION, names.version),
        QUERY(CL_DRIVER_VERSION, names.driver),
#undef QUERY
    };
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < sizeof queries / sizeof *queries && !status; i++)
        status =
            driver.clGetDeviceInfo(id, queries[i].name, queries[i].size, queries[i].value, NULL);
    if (!status)
        status = driver.clGetPlatformInfo(facts->platform, CL_PLATFORM_NAME, NAME_SIZE,
                                          facts->names.platform, NULL);
    if (!status)
        status = driver.clGetPlatformInfo(facts->platform, CL_PLATFORM_VERSION, NAME_SIZE,
                                          facts->names.platform_version, NULL);
    return status ? error_set(status, "queue: its device cannot be queried (%d)", status) : status;
}

static cl_uint compute_capability(cl_device_id id)
{
    cl_uint major = 0;
    driver.clGetDeviceInfo(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, NULL);
    return major;
}

/* Groups may wait for each other only where each runs on a thread of its own until it ends, and a
 * 64-bit store is atomic. */
static bool runs_native_threads(const struct facts *facts)
{
    return facts->type & CL_DEVICE_TYPE_CPU && facts->address_bits == 64 &&
           (strstr(facts->names.platform, "Portable Computing Language") ||
            strstr(facts->names.platform, "Intel"));
}

static bool has_extension(cl_device_id id, const char *name)
{
    size_t size = 0;
    driver.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *list = calloc(size + 1, 1);
    bool found = list && !driver.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, size, list, NULL) &&
                 strstr(list, name);
    free(list);
    return found;
}

static bool is_mesa_before(const struct facts *facts, long major, long minor)
{
    char *rest = NULL;
    long version = 100 * strtol(facts->names.driver, &rest, 10);
    version += *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return strstr(facts->names.platform, "rusticl") && version < 100 * major + minor;
}

static bool is_llvmpipe(const struct facts *facts)
{
    return strstr(facts->names.device, "llvmpipe");
}

static cl_int choose_class(struct device *device, const struct facts *facts)
{
    cl_uint generation = device->is_nvidia ? compute_capability(device->id) : 0;
    bool ptx = generation >= VOLTA;
    device->has_bulk_fetch = generation >= HOPPER;
    device->kernel_class = ptx                          ? CLASS_GPU
                           : runs_native_threads(facts) ? CLASS_CPU
                                                        : CLASS_PORTABLE;

    enum settings_kernels forced = settings_get()->kernels;
    if (forced != SETTINGS_KERNELS_AUTO)
        device->kernel_class = forced == SETTINGS_KERNELS_GPU   ? CLASS_GPU
                               : forced == SETTINGS_KERNELS_CPU ? CLASS_CPU
                                                                : CLASS_PORTABLE;
    if (device->kernel_class != CLASS_PORTABLE && is_llvmpipe(facts))
        return error_set(CL_INVALID_OPERATION,
                         "CLTICK_KERNELS: llvmpipe cuts loops short, so only the portable class "
                         "gives right results there");

    if (device->kernel_class == CLASS_CPU)
        device->profile = PROFILE_CPU;
    else if (device->kernel_class == CLASS_GPU && ptx)
        device->profile = PROFILE_NVIDIA;
    else
        device->profile = device->is_cpu ? PROFILE_EMULATED : PROFILE_GPU;
    return CL_SUCCESS;
}

cl_int device_init(struct device *device, cl_device_id id)
{
    struct facts facts = {0};
    cl_int status = facts_query(&facts, id);
    if (status)
        return status;
    if (!facts.little_endian)
        return error_set(CL_INVALID_DEVICE, "queue: the primitives need a little-endian device");
    if (strstr(facts.profile, "EMBEDDED") && !has_extension(id, "cles_khr_int64"))
        return error_set(CL_INVALID_DEVICE,
                         "queue: the primitives need 64-bit integers (cles_khr_int64), which %s "
                         "lacks",
                         facts.names.device);

    /* OpenCL 1.1 devices without doubles do not know the query. */
    cl_device_fp_config doubles = 0;
    driver.clGetDeviceInfo(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);

    *device = (struct device){
        .id = id,
        .is_cpu = facts.type & CL_DEVICE_TYPE_CPU,
        .is_nvidia = facts.vendor == NVIDIA_VENDOR_ID && strstr(facts.names.platform, "NVIDIA"),
        .is_mesa = strstr(facts.names.platform, "rusticl"),
        .loses_copied_writes = is_mesa_before(&facts, 26, 1),
        .has_fp64 = doubles != 0,
        .max_argument_bytes = facts.max_argument_bytes,
        .pointer_bytes = facts.address_bits / 8,
        .units = size_max(facts.units, 1),
        .max_group = size_min(power_of_two_at_most(size_min(facts.max_group, facts.max_items[0])),
                              is_llvmpipe(&facts) ? LLVMPIPE_GROUP : SIZE_MAX),
        .local_bytes = (size_t)facts.local_bytes,
        .cache_bytes = (size_t)facts.cache_bytes,
        /* A driver may offer a 32-bit host more than a size can hold. */
        .max_buffer_bytes =
            facts.max_buffer_bytes < SIZE_MAX / 2 ? (size_t)facts.max_buffer_bytes : SIZE_MAX / 2,
        .identity = XXH3_64bits(&facts.names, sizeof facts.names),
    };
    device->keeps_order = device->is_nvidia || strstr(facts.names.platform, "rusticl") ||
                          (device->is_cpu && strstr(facts.names.platform, "Intel"));
    return choose_class(device, &facts);
}
