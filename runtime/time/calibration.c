#include "runtime/time/calibration.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Long enough to outlast the enqueues behind it. */
enum { LONG_COPY_BYTES = 4 << 20 };
enum { TRIAL_COMMANDS = 3, CALLBACK_TRIALS = 16 };
#define LONGEST_BASELINE_NS (250 * MILLISECOND)
/* The process was stopped, for so long that a 32-bit counter may have come round. */
#define STALL_NS (3 * SECOND)
#define CALLBACK_LIMIT_NS (5 * MILLISECOND)
/* How well to measure a rate: to see that it is right, and to correct it. */
#define ROUGH 0.05
#define FINE 0.0002

/* Enqueues timing markers of the given sizes, and gives how many that were. */
static size_t enqueue_trial(const struct probe *probe, const size_t bytes[TRIAL_COMMANDS],
                            cl_event events[TRIAL_COMMANDS], cl_int *status)
{
    size_t count = 0;
    for (; count < TRIAL_COMMANDS; count++) {
        *status = timing_marker_enqueue(probe->queue, probe->buffer, bytes[count], 0, NULL,
                                        &events[count]);
        if (*status != CL_SUCCESS)
            break;
    }
    return count;
}

static void release_events(const cl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        driver.clReleaseEvent(events[i]);
}

/* Compares the low halves, since the counter may wrap there. */
static bool in_order(cl_ulong earlier, cl_ulong later)
{
    return earlier != 0 && later != 0 && (cl_int)(cl_uint)(later - earlier) >= 0;
}

/* A long copy, a marker that must wait for it, and a short copy. */
static cl_int try_order(const struct probe *probe, bool has_markers,
                        struct calibration *calibration)
{
    const size_t bytes[] = {LONG_COPY_BYTES, has_markers ? 0 : MARKER_COPY_BYTES,
                            MARKER_COPY_BYTES};
    cl_event events[TRIAL_COMMANDS];
    cl_ulong start[TRIAL_COMMANDS] = {0};
    cl_ulong end[TRIAL_COMMANDS] = {0};
    cl_int status = CL_SUCCESS;
    size_t count = enqueue_trial(probe, bytes, events, &status);
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++) {
        struct times times = {0};
        status = probe_wait(probe, events[i]);
        if (status == CL_SUCCESS)
            status = times_read(events[i], true, 0, &times);
        if (status == CL_PROFILING_INFO_NOT_AVAILABLE)
            status = CL_SUCCESS;
        start[i] = times.at[TIME_START].ns;
        end[i] = times.at[TIME_END].ns;
    }
    release_events(events, count);

    calibration->transfers_are_true =
        in_order(start[0], end[0]) && in_order(end[0], end[2]) && in_order(start[2], end[2]);
    calibration->markers_are_true =
        has_markers && in_order(start[1], end[1]) &&
        in_order(calibration->transfers_are_true ? end[0] : start[0], end[1]);
    return status;
}

/* Lengthens the baseline until the rate is known well enough. */
static cl_int try_clock(const struct probe *probe, struct calibration *calibration)
{
    size_t bytes = calibration->markers_are_true ? 0 : MARKER_COPY_BYTES;
    struct anchor first;
    struct anchor *last = &calibration->reading;
    cl_int status = probe_read_clocks(probe, bytes, &first);
    for (cl_ulong pause = MILLISECOND; status == CL_SUCCESS;
         pause = time_min(2 * pause, LONGEST_BASELINE_NS)) {
        host_sleep(pause);
        status = probe_read_clocks(probe, bytes, last);
        if (status != CL_SUCCESS)
            break;
        cl_ulong counts = last->ns[SIDE_DEVICE] - first.ns[SIDE_DEVICE];
        if (last->ns[SIDE_DEVICE] < first.ns[SIDE_DEVICE])
            counts = (cl_uint)counts;
        cl_ulong baseline = last->ns[SIDE_HOST] - first.ns[SIDE_HOST];
        if (baseline > STALL_NS) {
            first = *last;
            continue;
        }
        /* Placeholders stand still, or go up by a few with each command. */
        if (counts < baseline / 10000 + 1)
            return CL_SUCCESS;

        double scale = (double)baseline / (double)counts;
        double error =
            (double)(first.error_ns + last->error_ns) / (double)baseline + 1 / (double)counts;
        bool is_right = scale < 1 + CALIBRATION_DRIFT_LIMIT + error &&
                        scale > 1 - CALIBRATION_DRIFT_LIMIT - error;
        if (error < (is_right ? ROUGH : FINE) || baseline > LONGEST_BASELINE_NS) {
            calibration->has_clock = true;
            calibration->scale = is_right ? 1 : scale;
            calibration->scale_error = is_right ? 0 : error;
            break;
        }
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

/* The callbacks of three equal copies come spread out if they are prompt, and together if the
 * driver holds them back to the end of a batch. */
static cl_int try_callbacks(const struct probe *probe, struct calibration *calibration)
{
    struct arrivals *arrivals = calloc(1, sizeof *arrivals);
    if (!arrivals)
        return CL_OUT_OF_HOST_MEMORY;
    arrivals->holders = 1;

    const size_t bytes[] = {LONG_COPY_BYTES, LONG_COPY_BYTES, LONG_COPY_BYTES};
    cl_event events[TRIAL_COMMANDS];
    cl_int status = CL_SUCCESS;
    size_t count = enqueue_trial(probe, bytes, events, &status);
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++) {
        arrivals->holders++;
        status = driver.clSetEventCallback(events[i], CL_COMPLETE, note_arrival, arrivals);
        if (status != CL_SUCCESS)
            arrivals->holders--;
    }
    cl_ulong began = host_now();
    if (status == CL_SUCCESS)
        status = probe_wait(probe, events[TRIAL_COMMANDS - 1]);
    cl_ulong ended = host_now();
    while (status == CL_SUCCESS && arrivals->holders > 1 && host_now() < ended + CALLBACK_LIMIT_NS)
        host_sleep(20 * MICROSECOND);

    calibration->callbacks_are_prompt =
        time_minus(arrivals->at[TRIAL_COMMANDS - 1], arrivals->at[0]) > (ended - began) / 3 &&
        arrivals->at[0] < ended;
    release_events(events, count);
    let_go(arrivals);
    return status;
}

cl_int calibration_run(struct context_device target, bool has_markers,
                       struct calibration *calibration)
{
    *calibration = (struct calibration){0};
    struct probe probe;
    cl_int status = probe_open(&probe, target, LONG_COPY_BYTES);
    if (status != CL_SUCCESS)
        return status;

    status = try_order(&probe, has_markers, calibration);
    if (status == CL_SUCCESS)
        status = try_clock(&probe, calibration);
    for (int trial = 0; trial < CALLBACK_TRIALS; trial++) {
        if (status == CL_SUCCESS && !calibration->has_clock && !calibration->callbacks_are_prompt)
            status = try_callbacks(&probe, calibration);
    }
    probe_close(&probe);
    return status;
}
