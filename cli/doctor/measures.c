/* Measures a device's clock and speed, with cltick's times. */
#include "cli/doctor/examine.h"
#include "cli/doctor/isolate.h"
#include "runtime/divisor.h"

#include <stdlib.h>

enum { LAUNCHES = 201, RESOLUTION_LAUNCHES = 64, COPIES = 7 };
enum { COPY_BYTES = 128 << 20 };
#define DRIFT_BASELINE_NS (500 * MILLISECOND)

static int compare(const void *a, const void *b)
{
    cl_ulong x = *(const cl_ulong *)a;
    cl_ulong y = *(const cl_ulong *)b;
    return (x > y) - (x < y);
}

static cl_ulong median(cl_ulong *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

static bool launch_empty(const struct rig *rig, cl_ulong times[TIMES])
{
    cl_event event = NULL;
    rig_check(rig_launch(rig, rig->empty, 1, &event), "launching a kernel");
    return rig_take_times(rig, event, times);
}

/* The largest step that divides every difference between the device's stamps. */
static json_t *real_resolution(const struct rig *rig)
{
    cl_ulong step = 0;
    cl_ulong first = 0;
    for (int i = 0; i < RESOLUTION_LAUNCHES; i++) {
        cl_ulong times[TIMES];
        if (!launch_empty(rig, times))
            return json_null();
        first = first ? first : times[START];
        step = common_divisor(common_divisor(step, times[START] - first), times[END] - first);
    }
    return json_integer((json_int_t)step);
}

struct reading {
    cl_ulong device;
    cl_ulong host;
    cl_ulong error;
};

static bool read_clocks(const struct rig *rig, struct reading *reading)
{
    cl_ulong times[TIMES];
    if (!launch_empty(rig, times))
        return false;
    reading->device = times[END];
    return RIG_FUNCTION(rig, cltickDeviceToHostTime)(rig->device, reading->device, &reading->host,
                                                     &reading->error) == CL_SUCCESS;
}

static const char *source_of_times(const struct rig *rig)
{
    cl_event event = NULL;
    cltick_event_times times;
    rig_check(rig_launch(rig, rig->empty, 1, &event), "launching a kernel");
    rig_wait(rig, event);
    cl_int status = RIG_FUNCTION(rig, cltickGetEventTimes)(event, &times);
    rig->cl.clReleaseEvent(event);
    return status != CL_SUCCESS                     ? "none"
           : times.end.source == CLTICK_SOURCE_HOST ? "host"
                                                    : "device";
}

json_t *examine_clock(const struct rig *rig)
{
    json_t *clock = json_pack("{ss so sn sn sn sn}", "source", source_of_times(rig),
                              "resolution_ns", real_resolution(rig), "offset_ns", "offset_error_ns",
                              "drift_ppm", "drift_error_ppm");
    struct reading first;
    struct reading last;
    if (!read_clocks(rig, &first))
        return clock;
    host_sleep(DRIFT_BASELINE_NS);
    if (!read_clocks(rig, &last))
        return clock;
    double baseline = (double)(last.host - first.host);
    double gained = (double)(cl_long)((last.device - last.host) - (first.device - first.host));
    json_object_set_new(clock, "offset_ns", json_integer((json_int_t)(last.device - last.host)));
    json_object_set_new(clock, "offset_error_ns", json_integer((json_int_t)last.error));
    json_object_set_new(clock, "drift_ppm", json_real(gained / baseline * 1e6));
    json_object_set_new(clock, "drift_error_ppm",
                        json_real((double)(first.error + last.error) / baseline * 1e6));
    return clock;
}

json_t *examine_launches(const struct rig *rig)
{
    cl_ulong latencies[LAUNCHES];
    cl_ulong round_trips[LAUNCHES];
    bool timed = true;
    for (size_t i = 0; i < LAUNCHES; i++) {
        cl_ulong times[TIMES] = {0};
        cl_ulong began = host_now();
        timed &= launch_empty(rig, times);
        round_trips[i] = host_now() - began;
        latencies[i] = times[START] - times[QUEUED];
    }
    return json_pack("{so sI}", "latency_ns",
                     timed ? json_integer((json_int_t)median(latencies, LAUNCHES)) : json_null(),
                     "round_trip_ns", (json_int_t)median(round_trips, LAUNCHES));
}

json_t *examine_copies(const struct rig *rig)
{
    /* Larger than a cache, where the device has the memory for it. */
    size_t bytes =
        rig->largest_buffer / 4 < COPY_BYTES ? (size_t)rig->largest_buffer / 4 : COPY_BYTES;
    cl_mem buffers[2];
    for (size_t i = 0; i < 2; i++) {
        cl_int status = CL_SUCCESS;
        buffers[i] = rig->cl.clCreateBuffer(rig->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
        rig_check(status, "creating a buffer");
    }
    cl_ulong lengths[COPIES];
    for (size_t i = 0; i < COPIES; i++) {
        cl_event event = NULL;
        cl_ulong times[TIMES];
        rig_check(rig->cl.clEnqueueCopyBuffer(rig->queue, buffers[i % 2], buffers[1 - i % 2], 0, 0,
                                              bytes, 0, NULL, &event),
                  "copying a buffer");
        if (!rig_take_times(rig, event, times) || times[END] == times[START])
            return json_null();
        lengths[i] = times[END] - times[START];
    }
    return json_real(2.0 * (double)bytes / (double)median(lengths, COPIES));
}

json_t *examine_score(const struct rig *rig)
{
    double score = 0;
    if (RIG_FUNCTION(rig, cltickGetComputeScore)(rig->device, &score) == CL_SUCCESS)
        return json_pack("{sf}", "value", score);
    return json_pack("{ss so}", "value", "unavailable", "reason",
                     json_text(RIG_FUNCTION(rig, cltickGetLastError)()));
}

json_t *examine_primitives(const struct rig *rig)
{
#define NAME(Name, desc_type) #Name,
    static const char *const names[] = {CLTICK_FOR_EACH_PRIMITIVE(NAME)};
    for (size_t p = 0; p < sizeof names / sizeof *names; p++) {
        cl_bool needs_plain = CL_FALSE;
        cl_int status = RIG_FUNCTION(rig, cltickCheckPrimitive)(rig->queue, names[p], &needs_plain);
        /* Each gets a time limit of its own. */
        isolate_send(json_pack("{s{so}}", "primitives", names[p],
                               json_string(status == CL_INVALID_OPERATION ? "not checked"
                                           : status == CL_INVALID_DEVICE  ? "wrong, so refused"
                                           : status                       ? "could not be run"
                                           : needs_plain ? "right only with the slow, plain kernels"
                                                         : "right")));
    }
    return json_object();
}
