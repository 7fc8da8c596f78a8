#include "tests/support/poses.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AMD "AMD Accelerated Parallel Processing"
#define INTEL "Intel(R) OpenCL Graphics"
#define KHRONOS "cl_khr_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_ballot"

/* clang-format off */
static const struct pose poses[] = {
    {"nvidia", "NVIDIA CUDA", "NVIDIA H100", "", 0x10de, 132, 49152, 1024, 32, .nvidia_generation = 9},
    {"cdna", AMD, "gfx90a:sramecc+:xnack-", "cl_khr_subgroups", 0x1002, 104, 65536, 256, 64, .amd_wavefront = 64},
    {"rdna", AMD, "gfx1100", "cl_khr_subgroups", 0x1002, 48, 65536, 256, 32, .amd_wavefront = 32},
    {"xe", INTEL, "Intel(R) Iris(R) Xe Graphics", "cl_intel_subgroups " KHRONOS, 0x8086, 96, 65536, 512, 64, .intel_sizes = {8, 16, 32}, .lacks_doubles = true},
    {"xe2", INTEL, "Intel(R) Arc(TM) B580 Graphics", "cl_intel_subgroups " KHRONOS, 0x8086, 160, 131072, 1024, 32, .intel_sizes = {16, 32}},
    {"pvc", INTEL, "Intel(R) Data Center GPU Max 1550", "cl_intel_subgroups " KHRONOS, 0x8086, 512, 131072, 1024, 32, .intel_sizes = {16, 32}},
    {"mali", "ARM Platform", "Mali-G710 r0p0", KHRONOS, 0x13b5, 10, 32768, 1024, .group_multiple = 16, .lacks_doubles = true},
    {"adreno", "QUALCOMM Snapdragon(TM)", "QUALCOMM Adreno(TM) 740", KHRONOS, 0x5143, 6, 32768, 1024, .group_multiple = 128, .lacks_doubles = true},
    {"zink", "rusticl", "zink Vulkan 1.4(NVIDIA H100 (NVIDIA_PROPRIETARY))", KHRONOS, 0x10de, 1, 49152, 1024, .group_multiple = 16, .driver_version = "26.1"},
    {"apple", "Apple", "Apple M1", "", 0x1027f00, 8, 32768, .max_group = 256, .lacks_doubles = true},
};
/* clang-format on */

const struct pose *pose_chosen(void)
{
    const char *name = getenv("TEST_POSE");
    if (!name)
        return NULL;
    for (size_t p = 0; p < sizeof poses / sizeof *poses; p++)
        if (strcmp(poses[p].name, name) == 0)
            return &poses[p];
    (void)fprintf(stderr, "TEST_POSE: there is no %s\n", name);
    abort();
}

size_t pose_device_info(const struct pose *pose, cl_device_info name, const void **answer)
{
    static const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    static const cl_device_fp_config no_doubles = 0;
    const struct {
        cl_device_info name;
        const void *value;
        size_t size;
    } answers[] = {
#define NUMBER(name, field) {name, &pose->field, sizeof pose->field}
        {CL_DEVICE_TYPE, &gpu, sizeof gpu},
        {CL_DEVICE_PROFILE, "FULL_PROFILE", sizeof "FULL_PROFILE"},
        {CL_DEVICE_NAME, pose->device, strlen(pose->device) + 1},
        {CL_DRIVER_VERSION, pose->driver_version,
         pose->driver_version ? strlen(pose->driver_version) + 1 : 0},
        {CL_DEVICE_EXTENSIONS, pose->extensions, strlen(pose->extensions) + 1},
        {CL_DEVICE_DOUBLE_FP_CONFIG, &no_doubles, pose->lacks_doubles ? sizeof no_doubles : 0},
        NUMBER(CL_DEVICE_VENDOR_ID, vendor),
        NUMBER(CL_DEVICE_MAX_COMPUTE_UNITS, units),
        NUMBER(CL_DEVICE_LOCAL_MEM_SIZE, local_bytes),
        NUMBER(CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group),
        NUMBER(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, group_multiple),
        NUMBER(CL_DEVICE_WAVEFRONT_WIDTH_AMD, amd_wavefront),
        NUMBER(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, nvidia_generation),
        NUMBER(CL_DEVICE_SUB_GROUP_SIZES_INTEL, intel_sizes),
#undef NUMBER
    };
    for (size_t a = 0; a < sizeof answers / sizeof *answers; a++) {
        *answer = answers[a].value;
        if (answers[a].name == name)
            return answers[a].size;
    }
    return 0;
}
