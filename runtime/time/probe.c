#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/time/probe.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"

enum { READINGS = 16 };
#define READING_LIMIT_NS (2 * MILLISECOND)

atomic_int probe_state;
atomic_int probes_waiting;

cl_int probe_open(struct probe *probe, size_t bytes)
{
    cl_int status = CL_SUCCESS;
    probe->queue = driver.clCreateCommandQueue(probe->target.context, probe->target.device,
                                               CL_QUEUE_PROFILING_ENABLE, &status);
    if (probe->queue && bytes)
        probe->buffer =
            driver.clCreateBuffer(probe->target.context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    return status;
}

void probe_close(struct probe *probe)
{
    if (probe->buffer)
        driver.clReleaseMemObject(probe->buffer);
    if (probe->queue)
        driver.clReleaseCommandQueue(probe->queue);
}

cl_int timing_marker_enqueue(cl_command_queue queue, cl_mem buffer, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    if (!buffer)
        return driver.clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
    return driver.clEnqueueCopyBuffer(queue, buffer, buffer, 0, MARKER_COPY_BYTES,
                                      MARKER_COPY_BYTES, wait_count, wait_list, event);
}

cl_int probe_wait(cl_event event)
{
    probes_waiting++;
    cl_int status = driver.clWaitForEvents(1, &event);
    probes_waiting--;
    while (probe_state == PROBES_FREEZE)
        host_sleep(SECOND);
    return probe_state == PROBES_STOP ? CL_DEVICE_NOT_AVAILABLE : status;
}

cl_int probe_times(const struct probe *probe, cl_event event, struct lifetime life, bool learns,
                   struct times *times)
{
    cl_int status = times_read(event, true, probe->device->resolution_ns, times);
    if (status != CL_SUCCESS)
        *times = (struct times){0};
    else if (probe->device->trust != TRUST_MEASURED)
        (void)clock_correct(&probe->device->clock, life, learns, times);
    return status == CL_PROFILING_INFO_NOT_AVAILABLE ? CL_SUCCESS : status;
}

/* The timing marker ends between the two readings of the host's clock. */
static cl_int read_once(const struct probe *probe, struct anchor *anchor)
{
    cl_event event = NULL;
    struct lifetime life = {.enqueued = host_now()};
    cl_int status = timing_marker_enqueue(
        probe->queue, probe->device->markers_are_true ? NULL : probe->buffer, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return status;
    life.enqueue_ended = host_now();
    status = probe_wait(event);
    life.seen = host_now();
    struct times times = {0};
    if (status == CL_SUCCESS)
        status = probe_times(probe, event, life, true, &times);
    driver.clReleaseEvent(event);
    cl_ulong half = (life.seen - life.enqueued + 1) / 2;
    *anchor = (struct anchor){{life.enqueued + half, times.at[TIME_END].ns},
                              half + times.at[TIME_END].error_ns};
    return status == CL_SUCCESS && !times.at[TIME_END].ns ? CL_PROFILING_INFO_NOT_AVAILABLE
                                                          : status;
}

cl_int probe_read_clocks(const struct probe *probe)
{
    struct anchor best;
    cl_int status = read_once(probe, &best);
    cl_ulong deadline = host_now() + READING_LIMIT_NS;
    for (int i = 1; i < READINGS && status == CL_SUCCESS && host_now() < deadline; i++) {
        struct anchor next;
        status = read_once(probe, &next);
        if (status == CL_SUCCESS && next.error_ns < best.error_ns)
            best = next;
    }
    if (status == CL_SUCCESS)
        clock_add_reading(&probe->device->clock, best);
    return status;
}
