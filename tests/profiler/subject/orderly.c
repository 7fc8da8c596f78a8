/* Scenarios that wait for all of their commands. */
#include "tests/profiler/subject/subject.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

void scenario_plain(struct subject *subject)
{
    launch_many(subject->queue, subject->quick, subject->count);
    CHECK(clFinish(subject->queue));
    (void)puts("done");
}

static cl_ulong duration_of(cl_event event)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(clReleaseEvent(event));
    return end - start;
}

/* Prints, as JSON, what its own events say. */
void scenario_timed(struct subject *subject)
{
    static char bytes[BUFFER_SIZE];
    cl_command_queue queue = make_queue(subject, CL_QUEUE_PROFILING_ENABLE);
    cl_event event = NULL;
    CHECK(clEnqueueWriteBuffer(queue, subject->buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL,
                               &event));
    printf("{\"write buffer\": %llu", (unsigned long long)duration_of(event));
    cl_ulong total = 0;
    for (long i = 0; i < subject->count; i++) {
        launch(queue, subject->slow, NULL, &event);
        CHECK(clWaitForEvents(1, &event));
        total += duration_of(event);
    }
    printf(", \"slow\": %llu}\n", (unsigned long long)total);
    CHECK(clReleaseCommandQueue(queue));
}

/* Everything that could tell a program that its queue profiles. */
void scenario_hidden(struct subject *subject)
{
    cl_command_queue_properties properties = 1;
    CHECK(clGetCommandQueueInfo(subject->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                NULL));
    REQUIRE(properties == 0);

    cl_command_queue bare =
        clCreateCommandQueueWithProperties(subject->context, subject->device, NULL, NULL);
    size_t size = 1;
    CHECK(clGetCommandQueueInfo(bare, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size));
    REQUIRE(size == 0);

    cl_event event = NULL;
    launch(bare, subject->quick, NULL, &event);
    CHECK(clWaitForEvents(1, &event));
    cl_ulong time = 0;
    REQUIRE(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL) ==
            CL_PROFILING_INFO_NOT_AVAILABLE);
    const size_t one = 1;
    REQUIRE(clEnqueueNDRangeKernel(bare, subject->quick, 0, NULL, &one, NULL, 0, NULL, NULL) ==
            CL_INVALID_WORK_DIMENSION);
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseCommandQueue(bare));
}

/* Two kernels named `quick`, the second made twice. Handles are likely to be reused. */
void scenario_namesakes(struct subject *subject)
{
    launch_many(subject->queue, subject->quick, 2);
    for (int i = 0; i < 3; i++) {
        cl_kernel kernel = make_kernel(subject, i == 1 ? "slow" : "quick", "-DOTHER");
        launch_many(subject->queue, kernel, 3);
        CHECK(clFinish(subject->queue));
        CHECK(clReleaseKernel(kernel));
    }
}

/* The first launch runs last, and the second one's event is in the wait list of the rest. */
void scenario_unordered(struct subject *subject)
{
    cl_command_queue queue = make_queue(subject, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = make_gate(subject);
    cl_event second = NULL;
    launch(queue, subject->quick, gate, NULL);
    launch(queue, subject->slow, NULL, &second);
    for (long i = 0; i < subject->count; i++)
        launch(queue, subject->slow, second, NULL);
    CHECK(clWaitForEvents(1, &second));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    CHECK(clReleaseEvent(second));
    CHECK(clReleaseEvent(gate));
    CHECK(clReleaseCommandQueue(queue));
}

static void *launch_from_thread(void *argument)
{
    const struct subject *subject = argument;
    cl_command_queue own = make_queue(subject, 0);
    for (long i = 0; i < subject->count; i++) {
        launch(own, subject->quick, NULL, NULL);
        launch(subject->queue, subject->quick, NULL, NULL);
        if (i % 100 == 0)
            CHECK(clFinish(subject->queue));
    }
    CHECK(clFinish(own));
    CHECK(clReleaseCommandQueue(own));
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
    CHECK(clFinish(subject->queue));
}

#define LOOK_UP(subject, name)                                                                     \
    name##_fn name##_found = NULL;                                                                 \
    look_up(subject, #name, &name##_found)

static void look_up(const struct subject *subject, const char *name, void *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(subject->platform, name);
    require(address, name);
    memcpy(function, &address, sizeof address);
}

/* 1 launch, a pause of 20, then 300. */
void scenario_pauses(struct subject *subject)
{
    LOOK_UP(subject, cltickPauseRecording);
    LOOK_UP(subject, cltickResumeRecording);
    launch_many(subject->queue, subject->quick, 1);
    CHECK(cltickPauseRecording_found());
    launch_many(subject->queue, subject->quick, 20);
    CHECK(clFinish(subject->queue));
    CHECK(cltickResumeRecording_found());
    launch_many(subject->queue, subject->quick, 300);
    CHECK(clFinish(subject->queue));
}

/* A range, named as no format would like, around a launch and an inner range around a reduction. */
void scenario_primitives(struct subject *subject)
{
    LOOK_UP(subject, cltickBeginRange);
    LOOK_UP(subject, cltickEndRange);
    LOOK_UP(subject, cltickEnqueueReduce);
    cl_mem sum = clCreateBuffer(subject->context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, NULL);
    for (long i = 0; i < subject->count; i++) {
        CHECK(cltickBeginRange_found(subject->queue, "frame \"1\""));
        launch(subject->queue, subject->slow, NULL, NULL);
        CHECK(cltickBeginRange_found(subject->queue, "inner"));
        const cltick_reduce_desc reduce = {.label = "total",
                                           .input = {.buffer = subject->buffer, .type = CLTICK_U32},
                                           .output = {.buffer = sum},
                                           .count = BUFFER_SIZE / sizeof(cl_uint)};
        CHECK(cltickEnqueueReduce_found(subject->queue, &reduce, 0, NULL, NULL));
        CHECK(cltickEndRange_found(subject->queue, NULL));
        CHECK(cltickEndRange_found(subject->queue, NULL));
    }
    CHECK(clFinish(subject->queue));
    CHECK(clReleaseMemObject(sum));
}

/* Leaves the device idle for `count` milliseconds. */
void scenario_idles(struct subject *subject)
{
    launch(subject->queue, subject->quick, NULL, NULL);
    launch(subject->queue, subject->slow, NULL, NULL);
    CHECK(clFinish(subject->queue));
    sleep_ms(subject->count);
    launch(subject->queue, subject->quick, NULL, NULL);
    CHECK(clFinish(subject->queue));
}
