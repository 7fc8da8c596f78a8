#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/check/side_queue.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"
#include "runtime/primitives/caches.h"
#include "runtime/primitives/lifetime.h"

/* A CPU's driver compiles a kernel at its first launch. So a trial may take long, and only an empty
 * kernel can tell that the device is busy. */
#define GPU_PROBE_NS (100 * MILLISECOND)
#define CPU_PROBE_NS (500 * MILLISECOND)
#define GPU_TRIAL_NS (3 * SECOND)
#define CPU_TRIAL_NS (10 * SECOND)

/* NULL if that fails. */
static cl_event probe_launch(const struct job *job, struct side_queue *side)
{
    const char *source = "kernel void cltick_probe(global int *unused) {}";
    const size_t one = 1;
    cl_event event = NULL;
    if (!side->program) {
        side->program = driver.clCreateProgramWithSource(job->context, 1, &source, NULL, NULL);
        if (side->program)
            (void)driver.clBuildProgram(side->program, 1, &job->device->id, "-w", NULL, NULL);
    }
    cl_kernel kernel =
        side->program ? driver.clCreateKernel(side->program, "cltick_probe", NULL) : NULL;
    if (!kernel)
        return NULL;
    if (!driver.clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){NULL}))
        (void)driver.clEnqueueNDRangeKernel(side->queue, kernel, 1, NULL, &one, &one, 0, NULL,
                                            &event);
    (void)driver.clFlush(side->queue);
    driver.clReleaseKernel(kernel);
    return event;
}

/* Makes the command the side queue's probe, and waits a while for it. */
static enum verdict probe_await(struct side_queue *side, cl_event event, cl_ulong patience)
{
    waiter_release(side->probe);
    side->probe = waiter_start(event);
    cl_int progress = side->probe ? waiter_progress(side->probe, patience) : CL_OUT_OF_RESOURCES;
    return progress == CL_COMPLETE  ? VERDICT_RIGHT
           : progress > CL_COMPLETE ? VERDICT_BUSY
                                    : VERDICT_NONE;
}

/* A probe that is stuck is kept, so that later calls need not wait to learn the same. */
enum verdict side_queue_open(const struct job *job, cl_command_queue *queue)
{
    struct side_queue *side = &job->cache->side;
    if (side->probe && waiter_progress(side->probe, 0) > CL_COMPLETE)
        return VERDICT_BUSY;
    if (!side->queue)
        side->queue = driver.clCreateCommandQueue(job->context, job->device->id, 0, NULL);
    *queue = side->queue;
    return probe_await(side, side->queue ? probe_launch(job, side) : NULL,
                       job->device->is_cpu ? CPU_PROBE_NS : GPU_PROBE_NS);
}

/* The program's work may have started since the probe. The command then takes the probe's place. */
enum verdict side_queue_await(const struct job *job, cl_event event)
{
    struct side_queue *side = &job->cache->side;
    (void)driver.clFlush(side->queue);
    return probe_await(side, event, job->device->is_cpu ? CPU_TRIAL_NS : GPU_TRIAL_NS);
}

void side_queue_close(const struct job *job)
{
    if (job->cache->side.queue)
        primitives_forget_queue(job->cache->side.queue);
}
