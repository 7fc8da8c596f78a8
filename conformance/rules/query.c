/* The arguments and errors of clGetEventProfilingInfo. */
#include "conformance/clock.h"
#include "conformance/rig.h"

#include <string.h>

static cl_profiling_info last_name(void)
{
    return rig.version >= 200 ? CL_PROFILING_COMMAND_COMPLETE : CL_PROFILING_COMMAND_END;
}

static cl_event finished_kernel(cl_command_queue_properties properties)
{
    cl_event event = rig_launch(rig_queue(properties), 1, NULL);
    rig_wait(event);
    return event;
}

static void require_all_give(cl_event event, size_t size, cl_int wanted)
{
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= last_name(); name++) {
        cl_ulong time = 0;
        rule_require_status(clGetEventProfilingInfo(event, name, size, &time, NULL), wanted,
                            "the query");
    }
}

static void require_unavailable(cl_event event)
{
    require_all_give(event, sizeof(cl_ulong), CL_PROFILING_INFO_NOT_AVAILABLE);
}

static void size(void)
{
    cl_event event = finished_kernel(CL_QUEUE_PROFILING_ENABLE);
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= last_name(); name++) {
        size_t alone = 0;
        size_t beside = 0;
        cl_ulong room[2] = {0};
        REQUIRE_SUCCESS(clGetEventProfilingInfo(event, name, 0, NULL, &alone));
        REQUIRE_SUCCESS(clGetEventProfilingInfo(event, name, sizeof room, room, &beside));
        REQUIRE(alone == sizeof(cl_ulong) && beside == alone, "the sizes are %zu and %zu", alone,
                beside);
    }
}

static void repeatable(void)
{
    cl_event event = finished_kernel(CL_QUEUE_PROFILING_ENABLE);
    struct times first = times_of(event);
    host_sleep(5 * MS);
    finished_kernel(CL_QUEUE_PROFILING_ENABLE);
    struct times second = times_of(event);
    REQUIRE(memcmp(&first, &second, sizeof first) == 0, "the times changed");
}

static void short_value(void)
{
    require_all_give(finished_kernel(CL_QUEUE_PROFILING_ENABLE), sizeof(cl_ulong) - 1,
                     CL_INVALID_VALUE);
}

static void unknown_name(void)
{
    cl_event event = finished_kernel(CL_QUEUE_PROFILING_ENABLE);
    const cl_profiling_info names[] = {0, CL_PROFILING_COMMAND_QUEUED - 1,
                                       CL_PROFILING_COMMAND_COMPLETE + 1};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        cl_ulong time = 0;
        REQUIRE_STATUS(clGetEventProfilingInfo(event, names[i], sizeof time, &time, NULL),
                       CL_INVALID_VALUE);
    }
}

static void no_event(void)
{
    require_all_give(NULL, sizeof(cl_ulong), CL_INVALID_EVENT);
}

static void unprofiled(void)
{
    require_unavailable(finished_kernel(0));
}

static void user_event(void)
{
    cl_event event = rig_user_event();
    require_unavailable(event);
    REQUIRE_SUCCESS(clSetUserEventStatus(event, CL_COMPLETE));
    require_unavailable(event);
}

static void pending(void)
{
    cl_event gate = rig_user_event();
    cl_event event = rig_launch(rig_queue(CL_QUEUE_PROFILING_ENABLE), 1, gate);
    require_unavailable(event);
    REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_wait(event);
    times_of(event);
}

/* What the wait gives is not the rule's concern. The status may still change after it. */
static void cancel(cl_event gate, cl_event event)
{
    REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
    (void)clWaitForEvents(1, &event);
    host_sleep(50 * MS);
}

/* OpenCL leaves the dependants of a failed event to the driver. One that ran has true times. */
static bool runs_cancelled_commands(void)
{
    const cl_uint one = 1;
    cl_uint value = 0;
    cl_mem buffer = rig_buffer(sizeof value, &value);
    cl_event gate = rig_user_event();
    cl_event *fill = rig_event_slot();
    REQUIRE_SUCCESS(
        clEnqueueFillBuffer(rig_queue(0), buffer, &one, sizeof one, 0, sizeof one, 1, &gate, fill));
    cancel(gate, *fill);
    return clEnqueueReadBuffer(rig_queue(0), buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL,
                               NULL) == CL_SUCCESS &&
           value == one;
}

static void cancelled(void)
{
    cl_event gate = rig_user_event();
    cl_event event = rig_launch(rig_queue(CL_QUEUE_PROFILING_ENABLE), 1, gate);
    cancel(gate, event);
    if (rig.version >= 120 && rig_status(event) == CL_COMPLETE && runs_cancelled_commands())
        rule_skip("the driver runs a command whose dependency failed");
    require_unavailable(event);
}

static const struct rule rules[] = {
    RULE(size, "each time is a cl_ulong, and its size can be asked for alone"),
    RULE(repeatable, "asking again gives the same times"),
    RULE(short_value, "too little room is CL_INVALID_VALUE"),
    RULE(unknown_name, "an unknown name is CL_INVALID_VALUE"),
    RULE(no_event, "a null event is CL_INVALID_EVENT"),
    RULE(unprofiled, "a queue that does not profile gives no times"),
    RULE(user_event, "a user event has no times"),
    RULE(pending, "a command has times only once it is complete"),
    RULE(cancelled, "a command whose dependency failed has no times"),
};
DEFINE_RULE_GROUP(query, rules);
