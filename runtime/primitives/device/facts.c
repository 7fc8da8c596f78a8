#include "runtime/primitives/device/facts.h"

#include "runtime/driver.h"
#include "runtime/error.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

#define ASK(name, field) driver.clGetDeviceInfo(id, name, sizeof(field), &(field), NULL)

static cl_int extensions_query(struct device_facts *facts, cl_device_id id)
{
    size_t size = 0;
    cl_int status = driver.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *list = calloc(size + 1, 1);
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    if (!status)
        status = driver.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, size, list, NULL);
    for (char *rest = NULL, *name = strtok_r(list, " ", &rest); name;
         name = strtok_r(NULL, " ", &rest)) {
        facts->has_embedded_int64 |= strcmp(name, "cles_khr_int64") == 0;
        facts->has_khronos_shuffle |= strcmp(name, "cl_khr_subgroup_shuffle") == 0;
        facts->has_intel_shuffle |= strcmp(name, "cl_intel_subgroups") == 0;
    }
    free(list);
    return status;
}

static void optional_query(struct device_facts *facts, cl_device_id id)
{
    (void)ASK(CL_DEVICE_DOUBLE_FP_CONFIG, facts->doubles);
    if (facts->vendor == NVIDIA_VENDOR)
        (void)ASK(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, facts->nvidia_generation);
    if (facts->vendor == AMD_VENDOR)
        (void)ASK(CL_DEVICE_WAVEFRONT_WIDTH_AMD, facts->amd_wavefront);
    facts->subgroup_sizes[0] = facts->amd_wavefront;
    if (!facts->amd_wavefront && ASK(CL_DEVICE_SUB_GROUP_SIZES_INTEL, facts->subgroup_sizes))
        (void)ASK(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, facts->subgroup_sizes[0]);
}

cl_int device_facts_query(struct device_facts *facts, cl_device_id id)
{
    *facts = (struct device_facts){0};
    cl_platform_id platform = NULL;
    const struct {
        cl_device_info name;
        size_t size;
        void *value;
    } queries[] = {
#define QUERY(name, field) {name, sizeof facts->field, &facts->field}
        QUERY(CL_DEVICE_TYPE, type),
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
    cl_int status = ASK(CL_DEVICE_PLATFORM, platform);
    for (size_t i = 0; i < sizeof queries / sizeof *queries && !status; i++)
        status =
            driver.clGetDeviceInfo(id, queries[i].name, queries[i].size, queries[i].value, NULL);
    if (!status)
        status = driver.clGetPlatformInfo(platform, CL_PLATFORM_NAME, FACTS_NAME_SIZE,
                                          facts->names.platform, NULL);
    if (!status)
        status = driver.clGetPlatformInfo(platform, CL_PLATFORM_VERSION, FACTS_NAME_SIZE,
                                          facts->names.platform_version, NULL);
    if (!status)
        status = extensions_query(facts, id);
    if (status)
        return error_set(status, "queue: its device cannot be queried (%d)", status);
    optional_query(facts, id);
    return CL_SUCCESS;
}
