#include "runtime/time/calibration.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"

#include <stdlib.h>

enum { TRIES = 6, TRIAL_COMMANDS = 3, CALLBACK_TRIALS = 16, MOST_ITEMS = 1 << 24 };
#define LONG_KERNEL_NS (4 * MILLISECOND)
#define CALLBACK_LIMIT_NS (5 * MILLISECOND)
#define RATE_BASELINE_NS (250 * MILLISECOND)
#define RATE_PAUSE_NS (10 * MILLISECOND)

/* The loop is short, since llvmpipe cuts long ones off. */
static const char *source = "kernel void cltick_spin(global uint *out) {\n"
                            "    uint x = get_global_id(0) + 1;\n"
                            "    for (int i = 0; i < 4096; i++) x = (x ^ (x >> 7)) * 2654435761u;\n"
                            "    if (x == 0) *out = x;\n"
                            "}\n";

/* A kernel of that many items, or else a write of the whole buffer from `host`. */
struct work {
    cl_kernel kernel;
    size_t items;
    void *host;
};

/* One try that shows a finding is enough. A busy device or host can hide one, but not fake it. */
struct findings {
    bool clock_runs;
    bool length_is_true;
    bool starts_late;
    bool timed_by[2]; /* markers, and tiny copies */
};

static void release_events(const cl_event *events)
{
    for (size_t i = 0; i < TRIAL_COMMANDS && events[i]; i++)
        driver.clReleaseEvent(events[i]);
}

static cl_int enqueue_work(const struct probe *probe, const struct work *work, cl_event *event)
{
    if (work->kernel)
        return driver.clEnqueueNDRangeKernel(probe->queue, work->kernel, 1, NULL, &work->items,
                                             NULL, 0, NULL, event);
    return driver.clEnqueueWriteBuffer(probe->queue, probe->buffer, CL_FALSE, 0, CALIBRATION_BYTES,
                                       work->host, 0, NULL, event);
}

static bool fills(cl_ulong from, cl_ulong to, cl_ulong waited)
{
    return from && to > from && to - from >= waited / 2 && to - from <= waited + waited / 8;
}

/* Runs the work between two timing markers, and gives how long the host waited. */
static cl_int try_work(const struct probe *probe, const struct work *work, bool as_copy,
                       struct findings *found, cl_ulong *waited)
{
    cl_mem buffer = as_copy ? probe->buffer : NULL;
    cl_event events[TRIAL_COMMANDS] = {0};
    struct lifetime life = {.enqueued = host_now()};
    cl_int status = timing_marker_enqueue(probe->queue, buffer, 0, NULL, &events[0]);
    if (status == CL_SUCCESS)
        status = enqueue_work(probe, work, &events[1]);
    if (status == CL_SUCCESS)
        status = timing_marker_enqueue(probe->queue, buffer, 0, NULL, &events[2]);
    if (status == CL_SUCCESS)
        status = probe_wait(events[2]);
    life.seen = host_now();
    *waited = life.seen - life.enqueued;
    struct times times[TRIAL_COMMANDS];
    for (int i = 0; i < TRIAL_COMMANDS && status == CL_SUCCESS; i++)
        status = probe_times(probe, events[i], life, i == 1, &times[i]);
    release_events(events);
    if (status != CL_SUCCESS)
        return status;

    cl_ulong start = times[1].at[TIME_START].ns;
    cl_ulong end = times[1].at[TIME_END].ns;
    bool is_timed = fills(times[0].at[TIME_END].ns, times[2].at[TIME_END].ns, *waited) &&
                    times[0].at[TIME_START].ns <= times[0].at[TIME_END].ns &&
                    times[2].at[TIME_START].ns <= times[2].at[TIME_END].ns;
    found->timed_by[as_copy] |= is_timed;
    found->length_is_true |= fills(start, end, *waited);
    found->starts_late |= is_timed && start <= end && end - start < *waited / 8 &&
                          fills(times[0].at[TIME_END].ns, start, *waited);
    found->clock_runs |=
        is_timed || start != end || fills(times[1].at[TIME_QUEUED].ns, end, *waited);
    return CL_SUCCESS;
}

static cl_int try_kind(const struct probe *probe, const struct work *work, struct findings *found)
{
    cl_int status = CL_SUCCESS;
    cl_ulong waited = 0;
    for (int try = 0; try < 2 * TRIES && status == CL_SUCCESS; try++) {
        bool as_copy = try % 2 || !probe->device->has_markers;
        if (!found->timed_by[as_copy] || !found->length_is_true)
            status = try_work(probe, work, as_copy, found, &waited);
    }
    return status;
}

static cl_int try_kernels(const struct probe *probe, struct findings *found)
{
    cl_int status = CL_SUCCESS;
    struct work work = {.items = 64};
    cl_program program =
        driver.clCreateProgramWithSource(probe->target.context, 1, &source, NULL, &status);
    if (!program)
        return status;
    status = driver.clBuildProgram(program, 1, &probe->target.device, "", NULL, NULL);
    if (status == CL_SUCCESS)
        work.kernel = driver.clCreateKernel(program, "cltick_spin", &status);
    if (status == CL_SUCCESS)
        status = driver.clSetKernelArg(work.kernel, 0, sizeof(cl_mem), &probe->buffer);
    /* The first launch of each size may compile, so it takes two slow ones. */
    for (int slow = 0; status == CL_SUCCESS && slow < 2 && work.items < MOST_ITEMS;) {
        cl_ulong waited = 0;
        status = try_work(probe, &work, true, &(struct findings){0}, &waited);
        slow = waited >= LONG_KERNEL_NS ? slow + 1 : 0;
        work.items *= slow ? 1 : 4;
    }
    if (status == CL_SUCCESS)
        status = try_kind(probe, &work, found);
    if (work.kernel)
        driver.clReleaseKernel(work.kernel);
    driver.clReleaseProgram(program);
    return status;
}

/* Keeps reading a clock whose rate is in doubt, since a longer baseline measures it better. */
static cl_int try_rate(const struct probe *probe)
{
    struct clock *clock = &probe->device->clock;
    cl_ulong until = host_now() + RATE_BASELINE_NS;
    cl_int status = CL_SUCCESS;
    while (status == CL_SUCCESS && !clock_rate_is_right(clock) && host_now() < until) {
        status = probe_read_clocks(probe);
        host_sleep(RATE_PAUSE_NS);
    }
    return status == CL_PROFILING_INFO_NOT_AVAILABLE ? CL_SUCCESS : status;
}

/* A late callback may outlive the trial, so the last to let go frees this. */
struct arrivals {
    atomic_int holders;
    atomic_int count;
    _Atomic cl_ulong at[TRIAL_COMMANDS];
};

static void let_go(struct arrivals *arrivals)
{
    if (atomic_fetch_sub(&arrivals->holders, 1) == 1)
        free(arrivals);
}

static void CL_CALLBACK note_arrival(cl_event event, cl_int status, void *data)
{
    (void)event;
    (void)status;
    struct arrivals *arrivals = data;
    arrivals->at[atomic_fetch_add(&arrivals->count, 1)] = host_now();
    let_go(arrivals);
}

/* The callbacks of three equal writes come spread out if they are prompt, and together if the
 * driver holds them back to the end of a batch. For prompt ones, `error_ns` gets how late
 * and uneven they were. */
static cl_int try_callbacks(const struct probe *probe, const struct work *write, cl_ulong *error_ns)
{
    struct arrivals *arrivals = calloc(1, sizeof *arrivals);
    if (!arrivals)
        return CL_OUT_OF_HOST_MEMORY;
    arrivals->holders = 1;
    cl_event events[TRIAL_COMMANDS] = {0};
    cl_int status = CL_SUCCESS;
    cl_ulong began = host_now();
    for (size_t i = 0; i < TRIAL_COMMANDS && status == CL_SUCCESS; i++) {
        status = enqueue_work(probe, write, &events[i]);
        arrivals->holders++;
        if (status == CL_SUCCESS)
            status = driver.clSetEventCallback(events[i], CL_COMPLETE, note_arrival, arrivals);
        if (status != CL_SUCCESS)
            arrivals->holders--;
    }
    if (status == CL_SUCCESS)
        status = probe_wait(events[TRIAL_COMMANDS - 1]);
    cl_ulong ended = host_now();
    while (status == CL_SUCCESS && arrivals->holders > 1 && host_now() < ended + CALLBACK_LIMIT_NS)
        host_sleep(20 * MICROSECOND);

    cl_ulong last = arrivals->at[TRIAL_COMMANDS - 1];
    cl_ulong middle = arrivals->at[0] / 2 + last / 2;
    if (time_minus(last, arrivals->at[0]) > (ended - began) / 3 && arrivals->at[0] < ended)
        *error_ns = 1 + time_minus(last, ended) + time_distance(middle, arrivals->at[1]);
    release_events(events);
    let_go(arrivals);
    return status;
}

static cl_int adopt_host_clock(const struct probe *probe, const struct work *write)
{
    cl_int status = CL_SUCCESS;
    cl_ulong error_ns = 0;
    for (int trial = 0; trial < CALLBACK_TRIALS && status == CL_SUCCESS && !error_ns; trial++)
        status = try_callbacks(probe, write, &error_ns);
    if (status == CL_SUCCESS) {
        probe->device->callback_error_ns += error_ns;
        device_use_host_clock(probe->device, error_ns ? METHOD_HOST : METHOD_NONE);
    }
    return status;
}

static void adopt_findings(struct timed_device *device, const struct findings *kernels,
                           const struct findings *writes)
{
    if (!(kernels->timed_by[1] && writes->timed_by[1]) && kernels->timed_by[0] &&
        writes->timed_by[0])
        device->markers_are_true = true;
    device->may_lack_clock = false;
    device->lengths_are_true = kernels->length_is_true && writes->length_is_true;
    if (writes->starts_late && !writes->length_is_true)
        device_distrust(device, COMMAND_TRANSFER, METHOD_LEAD | METHOD_START_MAY_BE_LATE);
}

cl_int calibration_run(const struct probe *probe)
{
    struct work write = {.host = calloc(CALIBRATION_BYTES, 1)};
    if (!write.host)
        return CL_OUT_OF_HOST_MEMORY;
    struct findings writes = {0};
    struct findings kernels = {0};
    cl_int status = try_rate(probe);
    if (status == CL_SUCCESS)
        status = try_kind(probe, &write, &writes);
    /* A build is slow. It is needless if the writes showed no clock and the driver claims none. */
    if (status == CL_SUCCESS && (writes.clock_runs || !probe->device->claims_no_clock))
        status = try_kernels(probe, &kernels);
    if (status == CL_SUCCESS && !writes.clock_runs && !kernels.clock_runs)
        status = adopt_host_clock(probe, &write);
    else if (status == CL_SUCCESS)
        adopt_findings(probe->device, &kernels, &writes);
    /* After a failure a write may still be reading. */
    (void)driver.clFinish(probe->queue);
    free(write.host);
    return status;
}
