/* Judges the times of each type of command by the host's clock and by its neighbours' times. */
#include "cli/doctor/examine.h"

enum { NEIGHBOUR_TRIALS = 24, LONG_NEIGHBOUR_TRIALS = 2, DURATION_TRIALS = 16, SMALL_BYTES = 4096 };

/* The worst comes last. */
enum verdict {
    TRUE,
    NO_QUEUED,
    WRONG_LENGTH,
    OUT_OF_ORDER,
    MISPLACED,
    ZEROS,
    PLACEHOLDERS,
    NO_TIMES
};
static const char *const verdict_names[] = {"true",         "no QUEUED", "wrong length",
                                            "out of order", "misplaced", "zeros",
                                            "placeholders", "no times"};

/* Enqueues a short command, or one that takes long enough for the host to time. */
typedef cl_int enqueuer(const struct rig *rig, bool is_long, cl_event *event);

static size_t size_of(const struct rig *rig, bool is_long)
{
    return is_long ? rig->bytes : SMALL_BYTES;
}

static cl_int enqueue_kernel(const struct rig *rig, bool is_long, cl_event *event)
{
    return rig_launch(rig, rig->spin, is_long ? rig->long_spin : 1, event);
}

static cl_int enqueue_read(const struct rig *rig, bool is_long, cl_event *event)
{
    return rig->cl.clEnqueueReadBuffer(rig->queue, rig->buffers[1], CL_FALSE, 0,
                                       size_of(rig, is_long), rig->host, 0, NULL, event);
}

static cl_int enqueue_write(const struct rig *rig, bool is_long, cl_event *event)
{
    return rig->cl.clEnqueueWriteBuffer(rig->queue, rig->buffers[1], CL_FALSE, 0,
                                        size_of(rig, is_long), rig->host, 0, NULL, event);
}

static cl_int enqueue_copy(const struct rig *rig, bool is_long, cl_event *event)
{
    return rig->cl.clEnqueueCopyBuffer(rig->queue, rig->buffers[0], rig->buffers[1], 0, 0,
                                       size_of(rig, is_long), 0, NULL, event);
}

static cl_int enqueue_fill(const struct rig *rig, bool is_long, cl_event *event)
{
    /* pocl-cuda exits on a longer pattern. */
    static const cl_uint zeros;
    return rig->cl.clEnqueueFillBuffer(rig->queue, rig->buffers[1], &zeros, sizeof zeros, 0,
                                       size_of(rig, is_long), 0, NULL, event);
}

/* The map blocks, since rusticl refuses an unmap until it has run. */
static cl_int map_and_unmap(const struct rig *rig, cl_event *map_event, cl_event *unmap_event)
{
    cl_int status = CL_SUCCESS;
    void *mapped = rig->cl.clEnqueueMapBuffer(rig->queue, rig->buffers[1], CL_TRUE, CL_MAP_READ, 0,
                                              SMALL_BYTES, 0, NULL, map_event, &status);
    if (status != CL_SUCCESS)
        return status;
    return rig->cl.clEnqueueUnmapMemObject(rig->queue, rig->buffers[1], mapped, 0, NULL,
                                           unmap_event);
}

static cl_int enqueue_map(const struct rig *rig, bool is_long, cl_event *event)
{
    (void)is_long;
    return map_and_unmap(rig, event, NULL);
}

static cl_int enqueue_unmap(const struct rig *rig, bool is_long, cl_event *event)
{
    (void)is_long;
    return map_and_unmap(rig, NULL, event);
}

static cl_int enqueue_migration(const struct rig *rig, bool is_long, cl_event *event)
{
    (void)is_long;
    return rig->cl.clEnqueueMigrateMemObjects(rig->queue, 1, rig->buffers, 0, 0, NULL, event);
}

static cl_int enqueue_marker(const struct rig *rig, bool is_long, cl_event *event)
{
    (void)is_long;
    return rig->cl.clEnqueueMarker(rig->queue, event);
}

static cl_int enqueue_barrier(const struct rig *rig, bool is_long, cl_event *event)
{
    (void)is_long;
    return rig->cl.clEnqueueBarrierWithWaitList(rig->queue, 0, NULL, event);
}

static cl_int enqueue_command_buffer(const struct rig *rig, bool is_long, cl_event *event)
{
    clCreateCommandBufferKHR_fn create = RIG_FUNCTION(rig, clCreateCommandBufferKHR);
    clCommandNDRangeKernelKHR_fn add = RIG_FUNCTION(rig, clCommandNDRangeKernelKHR);
    clFinalizeCommandBufferKHR_fn finalize = RIG_FUNCTION(rig, clFinalizeCommandBufferKHR);
    clEnqueueCommandBufferKHR_fn enqueue = RIG_FUNCTION(rig, clEnqueueCommandBufferKHR);
    if (!create || !add || !finalize || !enqueue)
        return CL_INVALID_OPERATION;
    cl_int status = CL_SUCCESS;
    cl_command_buffer_khr buffer = create(1, &rig->queue, NULL, &status);
    size_t items = is_long ? rig->long_spin : 1;
    size_t group = rig_group_size(items);
    if (status == CL_SUCCESS)
        status = add(buffer, NULL, NULL, rig->spin, 1, NULL, &items, &group, 0, NULL, NULL, NULL);
    if (status == CL_SUCCESS)
        status = finalize(buffer);
    return status == CL_SUCCESS ? enqueue(0, NULL, buffer, 0, NULL, event) : status;
}

static const struct command_type {
    const char *name;
    enqueuer *enqueue;
    bool has_length;
    bool needs_opencl_1_2;
} command_types[] = {
    {"kernel", enqueue_kernel, true, false},
    {"read", enqueue_read, true, false},
    {"write", enqueue_write, true, false},
    {"copy", enqueue_copy, true, false},
    {"fill", enqueue_fill, true, true},
    {"map", enqueue_map, false, false},
    {"unmap", enqueue_unmap, false, false},
    {"migrate", enqueue_migration, false, true},
    {"marker", enqueue_marker, false, false},
    {"barrier", enqueue_barrier, false, true},
    {"command buffer", enqueue_command_buffer, true, true},
};

static enum verdict judge_alone(const cl_ulong times[TIMES])
{
    if (times[END] == 0)
        return ZEROS;
    if (times[END] < MICROSECOND)
        return PLACEHOLDERS;
    for (int i = QUEUED; i < COMPLETE; i++) {
        if (times[i] > times[i + 1])
            return OUT_OF_ORDER;
    }
    return times[QUEUED] == 0 ? NO_QUEUED : TRUE;
}

/* Only its START and END are compared with the command's. */
static bool can_be_neighbour(const cl_ulong times[TIMES])
{
    return times[START] >= MICROSECOND && times[START] <= times[END];
}

/* Enqueues the command between two kernels. False if the device does not have it. Long ones
 * show a stamp that was taken at the enqueue, or borrowed from the next command of the batch. */
static bool judge_place(const struct rig *rig, enqueuer *enqueue, bool are_long,
                        enum verdict *verdict, cl_ulong times[3][TIMES])
{
    cl_event events[3];
    rig_check(enqueue_kernel(rig, are_long, &events[0]), "launching a kernel");
    if (are_long)
        rig_check(rig->cl.clFlush(rig->queue), "flushing a queue");
    if (enqueue(rig, false, &events[1]) != CL_SUCCESS)
        return false;
    rig_check(enqueue_kernel(rig, are_long, &events[2]), "launching a kernel");
    bool has_after = rig_take_times(rig, events[2], times[2]) && can_be_neighbour(times[2]);
    bool has_before = rig_take_times(rig, events[0], times[0]) && can_be_neighbour(times[0]);
    *verdict = rig_take_times(rig, events[1], times[1]) ? judge_alone(times[1]) : NO_TIMES;
    cl_ulong latest = times[2][END] - (are_long ? (times[2][END] - times[2][START]) / 2 : 0);
    if (*verdict < MISPLACED &&
        ((has_before && times[1][END] < times[0][END]) || (has_after && times[1][END] > latest)))
        *verdict = MISPLACED;
    return true;
}

/* A command that is alone on the device takes most of the time that the host waits for it. One
 * trial that shows this is enough: in the others the host may have been held up. */
static enum verdict judge_length(const struct rig *rig, enqueuer *enqueue)
{
    for (int trial = 0; trial < DURATION_TRIALS; trial++) {
        cl_event event = NULL;
        cl_ulong times[TIMES];
        cl_ulong began = host_now();
        rig_check(enqueue(rig, true, &event), "enqueueing a long command");
        rig_wait(rig, event);
        cl_ulong waited = host_now() - began;
        if (!rig_take_times(rig, event, times))
            return NO_TIMES;
        cl_ulong length = times[END] - times[START];
        if (length <= waited + waited / 10 && 4 * length + MILLISECOND >= waited)
            return TRUE;
    }
    return WRONG_LENGTH;
}

const char *command_name(size_t number)
{
    return number < sizeof command_types / sizeof *command_types ? command_types[number].name
                                                                 : NULL;
}

json_t *examine_command(const struct rig *rig, size_t number)
{
    const struct command_type *type = &command_types[number];
    if (type->needs_opencl_1_2 && !rig_has_opencl_1_2(rig))
        return NULL;
    enum verdict worst = TRUE;
    json_t *sample = NULL;
    for (int trial = 0; trial < NEIGHBOUR_TRIALS; trial++) {
        enum verdict verdict = TRUE;
        cl_ulong times[3][TIMES] = {0};
        if (!judge_place(rig, type->enqueue, trial < LONG_NEIGHBOUR_TRIALS, &verdict, times))
            return NULL;
        if (sample && verdict <= worst)
            continue;
        worst = verdict;
        json_decref(sample);
        sample =
            json_sprintf("%llu | %llu %llu %llu %llu | %llu", (unsigned long long)times[0][END],
                         (unsigned long long)times[1][QUEUED], (unsigned long long)times[1][SUBMIT],
                         (unsigned long long)times[1][START], (unsigned long long)times[1][END],
                         (unsigned long long)times[2][START]);
    }
    if (type->has_length && worst < WRONG_LENGTH) {
        enum verdict verdict = judge_length(rig, type->enqueue);
        worst = verdict > worst ? verdict : worst;
    }
    if (rig->library)
        return json_pack("{ss}", "with", verdict_names[worst]);
    return json_pack("{ss so}", "without", verdict_names[worst], "sample", sample);
}
