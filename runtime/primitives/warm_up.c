#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/warm_up.h"

#include "runtime/driver.h"

/* A buffer that the program's queue has used could make the warm-up wait for that queue. */
static cl_mem if_unused(const struct scratch_buffer *scratch)
{
    return scratch->used ? NULL : scratch->buffer;
}

static cl_int kernel_warm_up(const struct job *job, cl_command_queue queue, cl_kernel kernel,
                             const struct scratch *scratch)
{
    size_t group[3] = {0};
    cl_int status = driver.clGetKernelWorkGroupInfo(
        kernel, job->device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL);
    group[0] = size_max(group[0], 1);
    cl_mem work[JOB_WORK_BUFFERS];
    for (size_t b = 0; b < JOB_WORK_BUFFERS; b++)
        work[b] = scratch ? if_unused(&scratch->work[b]) : NULL;
    if (!status)
        status = job_bind(
            job, kernel,
            scratch ? if_unused(&scratch->status[target_status_form(&job->target)]) : NULL, work);
    if (status)
        return status;
    status = driver.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, group, group, 0, NULL, NULL);
    /* NVIDIA takes a null SVM pointer for a missing argument. It has finished compiling anyway. */
    bool lacks_pointers =
        status == CL_INVALID_KERNEL_ARGS && job->device->traits & DRIVER_IS_NVIDIA;
    return lacks_pointers ? CL_SUCCESS : status;
}

static cl_int job_warm_up(struct job *job, cl_command_queue queue, const struct scratch *scratch)
{
    job->arguments[ARGUMENT_EPOCH] = 0;
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].bound.kind == MEMORY_POINTER)
            job->views[v].bound.pointer = NULL;
        else if (job->views[v].bound.kind != MEMORY_WORK)
            job->views[v].bound.kind = MEMORY_NONE;
    cl_int status = CL_SUCCESS;
    for (cl_uint k = 0; job->kernels && k < job->kernels->count && !status; k++)
        status = kernel_warm_up(job, queue, job->kernels->kernels[k], scratch);
    return status;
}

cl_int warm_up(struct job *job, const struct scratch *scratch)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = driver.clCreateCommandQueue(job->context, job->device->id, 0, &status);
    for (struct job *part = job; part && !status; part = part->next)
        status = job_warm_up(part, queue, scratch);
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
