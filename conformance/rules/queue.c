/* A queue is what the program asked for (OpenCL API specification, "Command Queues"). */
#include "conformance/clock.h"
#include "conformance/rig.h"

#include <string.h>

static void require_properties(cl_command_queue queue, cl_command_queue_properties wanted)
{
    cl_command_queue_properties properties = 0;
    REQUIRE_SUCCESS(
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    REQUIRE(properties == wanted, "CL_QUEUE_PROPERTIES is %u, not %u", (unsigned)properties,
            (unsigned)wanted);
    cl_event event = rig_launch(queue, 1, NULL);
    rig_wait(event);
    REQUIRE_STATUS(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, &(size_t){0}),
                   wanted & CL_QUEUE_PROFILING_ENABLE ? CL_SUCCESS
                                                      : CL_PROFILING_INFO_NOT_AVAILABLE);
}

static void properties(void)
{
    require_properties(rig_queue(0), 0);
    require_properties(rig_queue(CL_QUEUE_PROFILING_ENABLE), CL_QUEUE_PROFILING_ENABLE);
}

static void out_of_order(void)
{
    cl_command_queue_properties wanted = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    require_properties(rig_queue(wanted), wanted);
    wanted |= CL_QUEUE_PROFILING_ENABLE;
    require_properties(rig_queue(wanted), wanted);
}

static const struct property_list {
    size_t length;
    cl_queue_properties words[3];
} lists[] = {
    {0, {0}},
    {1, {0}},
    {3, {CL_QUEUE_PROPERTIES, 0, 0}},
    {3, {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}},
};

static cl_command_queue queue_from(const struct property_list *list)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueueWithProperties(
        rig.context, rig.device, list->length ? list->words : NULL, &status);
    rule_require_status(status, CL_SUCCESS, "clCreateCommandQueueWithProperties");
    return queue;
}

static void property_list(void)
{
    rig_need_version(200);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        cl_command_queue queue = queue_from(&lists[i]);
        require_properties(queue, lists[i].words[1]);
        REQUIRE_SUCCESS(clReleaseCommandQueue(queue));
    }
}

static void require_echo(cl_command_queue queue, const struct property_list *list)
{
    cl_queue_properties words[16] = {0};
    size_t size = 1;
    REQUIRE_SUCCESS(
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof words, words, &size));
    REQUIRE(size == list->length * sizeof *words && memcmp(words, list->words, size) == 0,
            "a list of %zu words came back as %zu, or changed", list->length, size / sizeof *words);
}

static void property_array(void)
{
    rig_need_version(300);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        cl_command_queue queue = queue_from(&lists[i]);
        require_echo(queue, &lists[i]);
        REQUIRE_SUCCESS(clReleaseCommandQueue(queue));
    }
    require_echo(rig_queue(0), &lists[0]);
}

static void bad_properties(void)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(rig.context, rig.device, 1 << 20, &status);
    REQUIRE(!queue && (status == CL_INVALID_VALUE || status == CL_INVALID_QUEUE_PROPERTIES),
            "an unknown property gave %d", status);
    queue = clCreateCommandQueue(NULL, rig.device, 0, &status);
    REQUIRE(!queue && status == CL_INVALID_CONTEXT, "a null context gave %d", status);
}

static void retained(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    REQUIRE_SUCCESS(clRetainCommandQueue(queue));
    REQUIRE_SUCCESS(clReleaseCommandQueue(queue));
    require_properties(queue, CL_QUEUE_PROFILING_ENABLE);
}

static void reused_handles(void)
{
    for (int i = 0; i < 20; i++) {
        cl_command_queue_properties wanted = i % 2 ? CL_QUEUE_PROFILING_ENABLE : 0;
        require_properties(rig_queue(wanted), wanted);
        rig_release_objects();
    }
}

static void blocking_read(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_uint value = 0;
    cl_mem buffer = rig_buffer(sizeof value, &value);
    cl_event *event = rig_event_slot();
    rig_launch(queue, rig_busy_size(10), NULL);
    REQUIRE_SUCCESS(clEnqueueFillBuffer(queue, buffer, &(cl_uint){42}, sizeof value, 0,
                                        sizeof value, 0, NULL, NULL));
    REQUIRE_SUCCESS(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, event));
    REQUIRE(value == 42, "the read returned before its data");
}

static void finish(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    for (int i = 0; i < 50; i++) {
        cl_event event = rig_launch(queue, 1, NULL);
        REQUIRE_SUCCESS(clFinish(queue));
        REQUIRE(rig_status(event) == CL_COMPLETE, "the last command is not complete");
    }
}

static const struct rule rules[] = {
    RULE(properties, "a queue reports its properties, and profiles only if asked to"),
    RULE(out_of_order, "so does an out-of-order queue"),
    RULE(property_list, "so does a queue made from a list of properties"),
    RULE(property_array, "CL_QUEUE_PROPERTIES_ARRAY is exactly the program's list"),
    RULE(bad_properties, "bad arguments make no queue"),
    RULE(retained, "a queue works until its last release"),
    RULE(reused_handles, "a new queue never shows a released one's properties"),
    RULE(finish, "clFinish returns only when the last command is complete"),
    RULE(blocking_read, "a blocking read returns only with its data"),
};
DEFINE_RULE_GROUP(queue, rules);
