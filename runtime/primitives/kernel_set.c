#include "runtime/primitives/kernel_set.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/primitives/sizes.h"

static cl_int inspect_kernel(struct kernel_set *set, cl_uint k, const struct device *device)
{
    size_t max_group = 0;
    cl_ulong local_bytes = 0;
    cl_int status = driver.clGetKernelInfo(set->kernels[k], CL_KERNEL_FUNCTION_NAME,
                                           KERNEL_NAME_SIZE, set->names[k], NULL);
    if (!status)
        status =
            driver.clGetKernelWorkGroupInfo(set->kernels[k], device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                            sizeof max_group, &max_group, NULL);
    if (!status)
        status =
            driver.clGetKernelWorkGroupInfo(set->kernels[k], device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                            sizeof local_bytes, &local_bytes, NULL);
    /* NVIDIA answers 256 for every kernel, and compiles to fit the required size instead. */
    if (!device->is_nvidia)
        set->max_group = size_min(set->max_group, max_group);
    set->local_bytes = size_max(set->local_bytes, (size_t)local_bytes);
    return status;
}

cl_int kernel_set_create(cl_program program, const struct device *device,
                         struct kernel_set **result)
{
    struct kernel_set *set = calloc(1, sizeof *set);
    if (!set)
        return error_set(CL_OUT_OF_HOST_MEMORY, "no memory for the kernels");
    set->max_group = device->max_group;
    cl_uint count = 0;
    cl_int status = driver.clCreateKernelsInProgram(program, KERNEL_SET_SIZE, set->kernels, &count);
    set->count = status ? 0 : count;
    for (cl_uint k = 0; k < set->count && !status; k++)
        status = inspect_kernel(set, k, device);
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
        if (strcmp(set->names[k] + strlen("cltick_"), name) == 0)
            return set->kernels[k];
    return NULL;
}
