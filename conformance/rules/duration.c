/* END - START is how long the work took, and gaps are as long as they were. */
#include "conformance/clock.h"
#include "conformance/rig.h"

enum { WORK_MS = 20 };

static cl_long duration_of(cl_event event)
{
    struct times times = times_of(event);
    return elapsed(times.start, times.end);
}

static void kernel(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    size_t work = rig_busy_size(WORK_MS);
    for (int attempt = 0;; attempt++) {
        cl_long begin = host_now();
        cl_event event = rig_launch(queue, work, NULL);
        rig_wait(event);
        cl_long taken = host_now() - begin;
        if (fills_interval(duration_of(event), taken, attempt, "END - START"))
            return;
    }
}

static void copy(void)
{
    const size_t size = 64 << 20;
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_mem from = rig_buffer(size, NULL);
    cl_mem to = rig_buffer(size, NULL);
    /* Copies follow each other until they outlast the wait's own cost, also on a fast device. */
    for (int attempt = 0, copies = 1;; attempt++) {
        cl_event events[ATTEMPTS];
        cl_long begin = host_now();
        for (int i = 0; i < copies; i++)
            REQUIRE_SUCCESS(clEnqueueCopyBuffer(queue, from, to, 0, 0, size, 0, NULL, &events[i]));
        rig_wait(events[copies - 1]);
        cl_long taken = host_now() - begin;
        cl_long sum = 0;
        for (int i = 0; i < copies; i++) {
            sum += duration_of(events[i]);
            clReleaseEvent(events[i]);
        }
        if (fills_interval(sum, taken, attempt, "the copies' END - START"))
            return;
        copies += taken < WORK_MS * MS;
    }
}

typedef cl_command_buffer_khr (*remapper)(cl_command_buffer_khr, cl_bool, cl_uint,
                                          const cl_command_queue *, cl_uint,
                                          const cl_mutable_command_khr *, cl_mutable_command_khr *,
                                          cl_int *);

static void remapped_buffer(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_command_buffer_khr first =
        rig_command_buffer(rig_queue(CL_QUEUE_PROFILING_ENABLE), rig_busy_size(1));
    if (!rig_has_extension("cl_khr_command_buffer_multi_device"))
        rule_skip("the device cannot remap command buffers");
    cl_int status = CL_SUCCESS;
    cl_command_buffer_khr second = ((remapper)rig_look_up("clRemapCommandBufferKHR"))(
        first, CL_TRUE, 1, &queue, 0, NULL, NULL, &status);
    rule_require_status(status, CL_SUCCESS, "clRemapCommandBufferKHR");
    cl_event *event = rig_event_slot();
    cl_long begin = host_now();
    REQUIRE_SUCCESS(LOOK_UP(clEnqueueCommandBufferKHR)(0, NULL, second, 0, NULL, event));
    rig_wait(*event);
    cl_long taken = host_now() - begin;
    require_at_most(duration_of(*event), taken, "END - START");
    REQUIRE_SUCCESS(LOOK_UP(clReleaseCommandBufferKHR)(second));
}

static void command_buffer(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    size_t work = rig_busy_size(WORK_MS);
    for (int attempt = 0;; attempt++) {
        cl_command_buffer_khr commands = rig_command_buffer(queue, work);
        cl_event *event = rig_event_slot();
        cl_long begin = host_now();
        REQUIRE_SUCCESS(LOOK_UP(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, event));
        rig_wait(*event);
        cl_long taken = host_now() - begin;
        if (fills_interval(duration_of(*event), taken, attempt, "END - START"))
            return;
    }
}

static void batch(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    size_t work = rig_busy_size(3);
    for (int attempt = 0;; attempt++) {
        cl_long begin = host_now();
        cl_event events[] = {rig_launch(queue, work, NULL), rig_launch(queue, 8 * work, NULL),
                             rig_launch(queue, work, NULL)};
        rig_wait(events[2]);
        cl_long taken = host_now() - begin;
        cl_long shorter = duration_of(events[0]) + duration_of(events[2]);
        cl_long longer = duration_of(events[1]);
        /* On a loaded machine the long one loses its core, while the short ones may keep theirs. */
        bool in_proportion = longer > 2 * shorter && longer < 100 * shorter;
        if (fills_interval(shorter + longer, taken, attempt, "the kernels' END - START") &&
            in_proportion)
            return;
        REQUIRE(attempt + 1 < ATTEMPTS, "four times the work took %.2f times as long",
                (double)longer / (double)shorter);
    }
}

static void require_timers(cl_int (*enqueue)(cl_command_queue, cl_uint, const cl_event *,
                                             cl_event *))
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    size_t work = rig_busy_size(WORK_MS);
    for (int attempt = 0;; attempt++) {
        cl_event *first = rig_event_slot();
        cl_event *last = rig_event_slot();
        cl_long begin = host_now();
        REQUIRE_SUCCESS(enqueue(queue, 0, NULL, first));
        /* Without an event, so that nothing but the two can have been timed. */
        REQUIRE_SUCCESS(clEnqueueNDRangeKernel(queue, rig_busy_kernel(), 1, NULL, &work,
                                               &(size_t){rig_group_size()}, 0, NULL, NULL));
        REQUIRE_SUCCESS(enqueue(queue, 0, NULL, last));
        rig_wait(*last);
        cl_long taken = host_now() - begin;
        if (fills_interval(elapsed(times_of(*first).end, times_of(*last).end), taken, attempt,
                           "the time between them"))
            return;
    }
}

static void markers(void)
{
    require_timers(clEnqueueMarkerWithWaitList);
}

static void barriers(void)
{
    require_timers(clEnqueueBarrierWithWaitList);
}

static void require_gap(cl_command_queue first_queue, cl_command_queue second_queue)
{
    cl_long begin = host_now();
    cl_event first = rig_launch(first_queue, 1, NULL);
    rig_wait(first);
    cl_long idle_from = host_now();
    host_sleep(WORK_MS * MS);
    cl_long idle_until = host_now();
    cl_event second = rig_launch(second_queue, 1, NULL);
    rig_wait(second);
    cl_long end = host_now();
    require_at_least(elapsed(times_of(first).end, times_of(second).queued), idle_until - idle_from,
                     "the gap");
    require_at_most(elapsed(times_of(first).queued, times_of(second).end), end - begin,
                    "the whole");
}

static void idle_gap(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    require_gap(queue, queue);
}

static void two_queues(void)
{
    require_gap(rig_queue(CL_QUEUE_PROFILING_ENABLE), rig_queue(CL_QUEUE_PROFILING_ENABLE));
}

static void late_query(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_long begin = host_now();
    cl_event event = rig_launch(queue, rig_busy_size(1), NULL);
    REQUIRE_SUCCESS(clFinish(queue));
    cl_long taken = host_now() - begin;
    host_sleep(2 * WORK_MS * MS);
    struct times times = times_of(event);
    require_at_most(elapsed(times.queued, times.complete), taken, "COMPLETE - QUEUED");
}

static void require_dependency(cl_command_queue first_queue, cl_command_queue second_queue)
{
    size_t work = rig_busy_size(4);
    cl_event gate = rig_user_event();
    cl_event first = rig_launch(first_queue, work, gate);
    cl_event second = rig_launch(second_queue, work, first);
    cl_long enqueued = host_now();
    REQUIRE_SUCCESS(clFlush(first_queue));
    host_sleep(WORK_MS * MS);
    cl_long released = host_now();
    REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_wait(second);
    rig_wait(first);
    struct times times = times_of(second);
    require_order(times_of(first).end, times.start,
                  "it starts before the command that it waits for ends");
    require_at_least(elapsed(times.queued, times.start), released - enqueued, "START - QUEUED");
}

static void dependency_across_queues(void)
{
    require_dependency(rig_queue(CL_QUEUE_PROFILING_ENABLE), rig_queue(CL_QUEUE_PROFILING_ENABLE));
}

static void dependency_out_of_order(void)
{
    cl_command_queue queue =
        rig_queue(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    require_dependency(queue, queue);
}

static const struct rule rules[] = {
    RULE(kernel, "a kernel's END - START is the time that it took"),
    RULE(copy, "a copy's END - START is the time that it took"),
    RULE(command_buffer, "a command buffer's END - START covers its commands"),
    RULE(remapped_buffer, "a remapped command buffer runs, and has times"),
    RULE(batch, "kernels of one flush each get their own share of the time"),
    RULE(markers, "two markers time the kernel between them"),
    RULE(barriers, "two barriers time the kernel between them"),
    RULE(idle_gap, "the clock runs on while the queue is idle"),
    RULE(two_queues, "a device's queues share one time base"),
    RULE(late_query, "times do not depend on when they are asked for"),
    RULE(dependency_across_queues, "waiting for another queue does not count as running"),
    RULE(dependency_out_of_order, "waiting on an out-of-order queue does not count as running"),
};
DEFINE_RULE_GROUP(duration, rules);
