/* Scenarios that wait for all of their commands. */
#include "tests/profiler/subject/subject.h"

#include "runtime/os/clock.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

void scenario_plain(struct subject *subject)
{
    launch_many(rig.queue, subject->quick, subject->count);
    must(clFinish(rig.queue));
    (void)puts("done");
}

/* Prints, as JSON, what its own events say. */
void scenario_timed(struct subject *subject)
{
    static char bytes[BUFFER_SIZE];
    cl_command_queue queue = harness_queue(rig.context, CL_QUEUE_PROFILING_ENABLE);
    cl_event event = NULL;
    must(clEnqueueWriteBuffer(queue, rig.buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, &event));
    printf("{\"write buffer\": %llu", (unsigned long long)rig_take_duration(event));
    cl_ulong total = 0;
    for (long i = 0; i < subject->count; i++) {
        launch(queue, subject->slow, NULL, &event);
        must(clWaitForEvents(1, &event));
        total += rig_take_duration(event);
    }
    printf(", \"slow\": %llu}\n", (unsigned long long)total);
    must(clReleaseCommandQueue(queue));
}

/* Everything that could tell a program that its queue profiles. */
void scenario_hidden(struct subject *subject)
{
    cl_command_queue_properties properties = 1;
    must(clGetCommandQueueInfo(rig.queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                               NULL));
    REQUIRE(properties == 0);

    cl_command_queue bare = clCreateCommandQueueWithProperties(rig.context, rig.device, NULL, NULL);
    size_t size = 1;
    must(clGetCommandQueueInfo(bare, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size));
    REQUIRE(size == 0);

    cl_event event = NULL;
    launch(bare, subject->quick, NULL, &event);
    must(clWaitForEvents(1, &event));
    REQUIRE(rig_query(event) == CL_PROFILING_INFO_NOT_AVAILABLE);
    const size_t one = 1;
    REQUIRE(clEnqueueNDRangeKernel(bare, subject->quick, 0, NULL, &one, NULL, 0, NULL, NULL) ==
            CL_INVALID_WORK_DIMENSION);
    must(clReleaseEvent(event));
    must(clReleaseCommandQueue(bare));
}

/* Two kernels named `quick`, the second made twice. Handles are likely to be reused. */
void scenario_namesakes(struct subject *subject)
{
    launch_many(rig.queue, subject->quick, 2);
    for (int i = 0; i < 3; i++) {
        cl_kernel kernel = make_kernel(i == 1 ? "slow" : "quick", "-DOTHER");
        launch_many(rig.queue, kernel, 3);
        must(clFinish(rig.queue));
        must(clReleaseKernel(kernel));
    }
}

/* The first launch runs last, and the second one's event is in the wait list of the rest. */
void scenario_unordered(struct subject *subject)
{
    cl_command_queue queue = harness_queue(rig.context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = rig_gate();
    cl_event second = NULL;
    launch(queue, subject->quick, gate, NULL);
    launch(queue, subject->slow, NULL, &second);
    for (long i = 0; i < subject->count; i++)
        launch(queue, subject->slow, second, NULL);
    must(clWaitForEvents(1, &second));
    must(clSetUserEventStatus(gate, CL_COMPLETE));
    must(clFinish(queue));
    must(clReleaseEvent(second));
    must(clReleaseEvent(gate));
    must(clReleaseCommandQueue(queue));
}

static void *launch_from_thread(void *argument)
{
    const struct subject *subject = argument;
    cl_command_queue own = harness_queue(rig.context, 0);
    for (long i = 0; i < subject->count; i++) {
        launch(own, subject->quick, NULL, NULL);
        launch(rig.queue, subject->quick, NULL, NULL);
        if (i % 100 == 0)
            must(clFinish(rig.queue));
    }
    must(clFinish(own));
    must(clReleaseCommandQueue(own));
    return NULL;
}

/* Four threads, each on a queue of its own and on a shared one. */
void scenario_threads(struct subject *subject)
{
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        REQUIRE(pthread_create(&threads[i], NULL, launch_from_thread, subject) == 0);
    for (size_t i = 0; i < 4; i++)
        REQUIRE(pthread_join(threads[i], NULL) == 0);
    must(clFinish(rig.queue));
}

#define LOOK_UP(name)                                                                              \
    name##_fn name##_found = NULL;                                                                 \
    look_up(#name, &name##_found)

static void look_up(const char *name, void *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(rig.platform, name);
    rig_require(!address, name);
    memcpy(function, &address, sizeof address);
}

static void launch_in_range(const struct subject *subject, long count)
{
    LOOK_UP(cltickBeginRange);
    LOOK_UP(cltickEndRange);
    must(cltickBeginRange_found(rig.queue, "step"));
    launch_many(rig.queue, subject->quick, count);
    must(cltickEndRange_found(rig.queue, NULL));
}

/* 1 launch, a pause of 20, then 300, each lot in a range; and last, an empty range. */
void scenario_pauses(struct subject *subject)
{
    LOOK_UP(cltickPauseRecording);
    LOOK_UP(cltickResumeRecording);
    launch_in_range(subject, 1);
    must(cltickPauseRecording_found());
    launch_in_range(subject, 20);
    must(clFinish(rig.queue));
    must(cltickResumeRecording_found());
    launch_in_range(subject, 300);
    launch_in_range(subject, 0);
    must(clFinish(rig.queue));
}

/* A range, named as no format would like, around a launch and an inner range around a reduction. */
void scenario_primitives(struct subject *subject)
{
    LOOK_UP(cltickBeginRange);
    LOOK_UP(cltickEndRange);
    LOOK_UP(cltickEnqueueReduce);
    cl_mem sum = rig_buffer(sizeof(cl_uint));
    for (long i = 0; i < subject->count; i++) {
        must(cltickBeginRange_found(rig.queue, "frame \"1\""));
        launch(rig.queue, subject->slow, NULL, NULL);
        must(cltickBeginRange_found(rig.queue, "inner"));
        const cltick_reduce_desc reduce = {.label = "total",
                                           .input = {.buffer = rig.buffer, .type = CLTICK_U32},
                                           .output = {.buffer = sum},
                                           .count = BUFFER_SIZE / sizeof(cl_uint)};
        must(cltickEnqueueReduce_found(rig.queue, &reduce, 0, NULL, NULL));
        must(cltickEndRange_found(rig.queue, NULL));
        must(cltickEndRange_found(rig.queue, NULL));
    }
    must(clFinish(rig.queue));
    must(clReleaseMemObject(sum));
}

/* Leaves the device idle for `count` milliseconds. */
void scenario_idles(struct subject *subject)
{
    launch(rig.queue, subject->quick, NULL, NULL);
    launch(rig.queue, subject->slow, NULL, NULL);
    must(clFinish(rig.queue));
    host_sleep((cl_ulong)subject->count * MILLISECOND);
    launch(rig.queue, subject->quick, NULL, NULL);
    must(clFinish(rig.queue));
}
