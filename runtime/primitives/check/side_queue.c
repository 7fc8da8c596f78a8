#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/check/side_queue.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"
#include "runtime/os/thread.h"
#include "runtime/primitives/caches.h"
#include "runtime/primitives/lifetime.h"

/* A CPU's driver compiles a kernel at its first launch. So a trial may take long, and only an empty
 * kernel can tell that the device is busy. */
#define GPU_PROBE_NS (100 * MILLISECOND)
#define CPU_PROBE_NS (500 * MILLISECOND)
#define GPU_TRIAL_NS (3 * SECOND)
#define CPU_TRIAL_NS (10 * SECOND)

static cl_int progress_after(cl_event event, cl_ulong patience)
{
    cl_int progress = CL_QUEUED;
    for (cl_ulong start = host_now(), waited = 0;; waited = host_now() - start) {
        if (driver_event_progress(event, &progress))
            return CL_INVALID_EVENT;
        if (progress <= CL_COMPLETE || waited >= patience)
            return progress;
        host_sleep(waited < MILLISECOND ? 20 * MICROSECOND : MILLISECOND);
    }
}

static void *wait_and_release(void *data)
{
    cl_event event = data;
    (void)driver.clWaitForEvents(1, &event);
    driver.clReleaseEvent(event);
    return NULL;
}

/* pocl-cuda ends no command until somebody waits for it, and the caller must be free to give up. */
static cl_int await_briefly(cl_event event, cl_ulong patience)
{
    cl_int progress = progress_after(event, 2 * MILLISECOND);
    if (progress > CL_COMPLETE && !driver.clRetainEvent(event) &&
        thread_start(wait_and_release, event) != 0)
        driver.clReleaseEvent(event);
    return progress_after(event, patience);
}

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

/* A probe that is stuck is kept, so that later calls need not wait to learn the same. */
enum verdict side_queue_open(const struct job *job, cl_command_queue *queue)
{
    struct side_queue *side = &job->cache->side;
    if (side->probe && progress_after(side->probe, 0) > CL_COMPLETE)
        return VERDICT_BUSY;
    if (side->probe)
        driver.clReleaseEvent(side->probe);
    if (!side->queue)
        side->queue = driver.clCreateCommandQueue(job->context, job->device->id, 0, NULL);
    *queue = side->queue;
    side->probe = side->queue ? probe_launch(job, side) : NULL;
    if (!side->probe)
        return VERDICT_NONE;
    cl_ulong patience = job->device->is_cpu ? CPU_PROBE_NS : GPU_PROBE_NS;
    return await_briefly(side->probe, patience) > CL_COMPLETE ? VERDICT_BUSY : VERDICT_RIGHT;
}

/* The program's work may have started since the probe. The command then takes the probe's place. */
enum verdict side_queue_await(const struct job *job, cl_event event)
{
    struct side_queue *side = &job->cache->side;
    (void)driver.clFlush(side->queue);
    driver.clReleaseEvent(side->probe);
    side->probe = event;
    cl_int progress = await_briefly(event, job->device->is_cpu ? CPU_TRIAL_NS : GPU_TRIAL_NS);
    return progress == CL_COMPLETE  ? VERDICT_RIGHT
           : progress > CL_COMPLETE ? VERDICT_BUSY
                                    : VERDICT_NONE;
}

void side_queue_close(cl_command_queue queue)
{
    if (queue)
        primitives_forget_queue(queue);
}
