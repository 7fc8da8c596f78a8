#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/time/probe.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"

enum { READINGS = 16 };
#define SPIN_NS (200 * MICROSECOND)
#define WAIT_LIMIT_NS (500 * MILLISECOND)
/* A longer pause between two looks is the process standing still, not the device being busy. */
#define LONGEST_LOOK_NS (20 * MILLISECOND)
#define READING_LIMIT_NS (5 * MILLISECOND)

cl_int probe_open(struct probe *probe, struct context_device target, size_t copy_bytes)
{
    cl_int status = CL_SUCCESS;
    *probe = (struct probe){0};
    probe->queue = driver.clCreateCommandQueue(target.context, target.device,
                                               CL_QUEUE_PROFILING_ENABLE, &status);
    if (probe->queue && copy_bytes)
        probe->buffer =
            driver.clCreateBuffer(target.context, CL_MEM_READ_WRITE, 2 * copy_bytes, NULL, &status);
    if (status != CL_SUCCESS)
        probe_close(probe);
    return status;
}

void probe_close(struct probe *probe)
{
    if (probe->buffer)
        driver.clReleaseMemObject(probe->buffer);
    if (probe->queue)
        driver.clReleaseCommandQueue(probe->queue);
}

cl_int timing_marker_enqueue(cl_command_queue queue, cl_mem buffer, size_t bytes,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    if (bytes == 0)
        return driver.clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
    return driver.clEnqueueCopyBuffer(queue, buffer, buffer, 0, bytes, bytes, wait_count, wait_list,
                                      event);
}

cl_int probe_wait(const struct probe *probe, cl_event event)
{
    cl_ulong looked = host_now();
    cl_ulong waited = 0;
    cl_int status = driver.clFlush(probe->queue);
    while (status == CL_SUCCESS) {
        cl_int progress = CL_QUEUED;
        status = driver_event_progress(event, &progress);
        if (progress <= CL_COMPLETE)
            return progress;
        cl_ulong now = host_now();
        waited += time_min(now - looked, LONGEST_LOOK_NS);
        looked = now;
        if (waited > WAIT_LIMIT_NS)
            return CL_DEVICE_NOT_AVAILABLE;
        if (waited > SPIN_NS)
            host_sleep(20 * MICROSECOND);
    }
    return status;
}

/* The timing marker ends between the two readings of the host's clock. */
static cl_int read_once(const struct probe *probe, size_t bytes, struct anchor *anchor)
{
    cl_event event = NULL;
    cl_ulong before = host_now();
    cl_int status = timing_marker_enqueue(probe->queue, probe->buffer, bytes, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return status;
    status = probe_wait(probe, event);
    anchor->error_ns = (host_now() - before + 1) / 2;
    anchor->ns[SIDE_HOST] = before + anchor->error_ns;
    if (status == CL_SUCCESS)
        status = driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong),
                                                &anchor->ns[SIDE_DEVICE], NULL);
    driver.clReleaseEvent(event);
    return status;
}

cl_int probe_read_clocks(const struct probe *probe, size_t bytes, struct anchor *anchor)
{
    cl_int status = read_once(probe, bytes, anchor);
    cl_ulong deadline = host_now() + READING_LIMIT_NS;
    for (int i = 1; i < READINGS && status == CL_SUCCESS && host_now() < deadline; i++) {
        struct anchor next;
        status = read_once(probe, bytes, &next);
        if (status == CL_SUCCESS && next.error_ns < anchor->error_ns)
            *anchor = next;
    }
    return status;
}
