#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/rehearsal.h"

#include "runtime/driver.h"

/* A buffer that the program's queue has used could make the rehearsal wait for that queue. */
static cl_mem if_unused(const struct scratch_buffer *scratch)
{
    return scratch->used ? NULL : scratch->buffer;
}

static cl_int rehearse_kernel(const struct job *job, cl_command_queue queue, cl_kernel kernel,
                              const struct scratch *scratch)
{
    size_t group[3] = {0};
    cl_int status = driver.clGetKernelWorkGroupInfo(
        kernel, job->device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL);
    group[0] = size_max(group[0], 1);
    if (!status)
        status = job_bind(job, kernel, scratch ? if_unused(&scratch->status) : NULL,
                          scratch ? if_unused(&scratch->work) : NULL);
    if (!status)
        status = driver.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, group, group, 0, NULL, NULL);
    return status;
}

cl_int rehearse(struct job *job, const struct kernel_set *kernels, const struct scratch *scratch)
{
    job->words[WORD_EPOCH] = 0;
    for (size_t v = 0; v < job->view_count; v++)
        job->views[v].buffer = NULL;

    cl_int status = CL_SUCCESS;
    cl_command_queue queue = driver.clCreateCommandQueue(job->context, job->device->id, 0, &status);
    for (cl_uint k = 0; k < kernels->count && !status; k++)
        status = rehearse_kernel(job, queue, kernels->kernels[k], scratch);
    if (queue) {
        cl_int finished = driver.clFinish(queue);
        status = status ? status : finished;
        driver.clReleaseCommandQueue(queue);
    }
    if (status)
        return error_set(status, "%s: the driver could not prepare the kernels (%d)", job->label,
                         status);
    return CL_SUCCESS;
}
