#include "runtime/primitives/compile/kernel_set.h"

#include "kernels/core/sizes.h"
#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/primitives/sizes.h"

#include <stdio.h>

static const char prefix[] = "cltick_";

/* 0 if the driver does not say. */
static size_t kernel_subgroup_size(cl_kernel kernel, const struct device *device, size_t max_group)
{
    size_t group[3] = {0}, size = 0;
    if (device->tile_target.dialect != DIALECT_KHRONOS || !driver.clGetKernelSubGroupInfo)
        return 0;
    driver.clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                    sizeof group, group, NULL);
    group[0] = size_min(group[0], max_group);
    driver.clGetKernelSubGroupInfo(kernel, device->id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                   sizeof *group, group, sizeof size, &size, NULL);
    return size;
}

static cl_int add_kernel(struct kernel_set *set, cl_program program, const char *name,
                         const struct device *device)
{
    size_t max_group = 0;
    cl_ulong local_bytes = 0;
    cl_int status = CL_SUCCESS;
    cl_uint k = set->count;
    if (k == KERNEL_SET_SIZE)
        return CL_OUT_OF_RESOURCES;
    set->kernels[k] = driver.clCreateKernel(program, name, &status);
    if (status)
        return status;
    (void)snprintf(set->names[set->count++], KERNEL_NAME_SIZE, "%s", name + strlen(prefix));
    status = driver.clGetKernelWorkGroupInfo(set->kernels[k], device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                             sizeof max_group, &max_group, NULL);
    if (!status)
        status =
            driver.clGetKernelWorkGroupInfo(set->kernels[k], device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                            sizeof local_bytes, &local_bytes, NULL);
    /* NVIDIA answers 256 for every kernel, and compiles to fit the required size instead. */
    if (!(device->traits & DRIVER_IS_NVIDIA))
        set->max_group = size_min(set->max_group, max_group);
    size_t subgroup_size = status ? 0 : kernel_subgroup_size(set->kernels[k], device, max_group);
    set->subgroup_size = k == 0 || subgroup_size == set->subgroup_size ? subgroup_size : 0;
    set->local_bytes = size_max(set->local_bytes, (size_t)local_bytes);
    return status;
}

/* Intel's CPU runtime refuses clCreateKernelsInProgram unless the program was built for every
 * device of its context. And a preamble may have kernels of its own. */
static cl_int add_kernels(struct kernel_set *set, cl_program program, const struct device *device)
{
    size_t size = 0;
    cl_int status = driver.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = calloc(size + 1, 1), *rest = NULL;
    if (!names)
        return CL_OUT_OF_HOST_MEMORY;
    if (!status)
        status = driver.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    for (char *name = strtok_r(names, ";", &rest); name && !status;
         name = strtok_r(NULL, ";", &rest))
        if (strncmp(name, prefix, strlen(prefix)) == 0)
            status = add_kernel(set, program, name, device);
    free(names);
    return status;
}

cl_int kernel_set_create(struct program *program, const struct device *device,
                         struct kernel_set **result)
{
    struct kernel_set *set = calloc(1, sizeof *set);
    if (!set)
        return error_set(CL_OUT_OF_HOST_MEMORY, "no memory for the kernels");
    set->max_group = device->max_group;
    set->program = program;
    cl_int status = add_kernels(set, program->handle, device);
    if (status) {
        kernel_set_destroy(set);
        return error_set(status, "the driver could not create the kernels (%d)", status);
    }
    *result = set;
    return CL_SUCCESS;
}

void kernel_set_destroy(struct kernel_set *set)
{
    for (cl_uint k = 0; k < set->count; k++)
        driver.clReleaseKernel(set->kernels[k]);
    free(set);
}

cl_kernel kernel_set_find(const struct kernel_set *set, const char *name)
{
    for (cl_uint k = 0; k < set->count; k++)
        if (strcmp(set->names[k], name) == 0)
            return set->kernels[k];
    return NULL;
}
