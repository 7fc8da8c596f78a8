/* An ordinary OpenCL program for the profiler to record. Its first argument picks a scenario, and
 * its second is that scenario's count. */
#ifndef CLTICK_TESTS_PROFILER_SUBJECT_SUBJECT_H
#define CLTICK_TESTS_PROFILER_SUBJECT_SUBJECT_H

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <cltick.h>
#include <stdbool.h>

enum { BUFFER_SIZE = 1 << 20, SUBJECT_FAILED = 99 };

struct subject {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    /* In order, without profiling. */
    cl_command_queue queue;
    cl_mem buffer;
    /* Two kernels, `quick` and `slow`, with their arguments set. */
    cl_kernel quick;
    cl_kernel slow;
    long count;
};

#define REQUIRE(condition) require(condition, #condition)
#define CHECK(call) require((call) == CL_SUCCESS, #call)
void require(bool holds, const char *what);

cl_command_queue make_queue(const struct subject *subject, cl_command_queue_properties properties);
cl_kernel make_kernel(const struct subject *subject, const char *name, const char *options);
cl_event make_gate(const struct subject *subject);

/* `after` and `event` may be NULL. */
void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event);
void launch_many(cl_command_queue queue, cl_kernel kernel, long count);
void sleep_ms(long milliseconds);

#define FOR_EACH_SCENARIO(X)                                                                       \
    X(plain)                                                                                       \
    X(timed)                                                                                       \
    X(hidden)                                                                                      \
    X(namesakes)                                                                                   \
    X(unordered)                                                                                   \
    X(threads)                                                                                     \
    X(pauses)                                                                                      \
    X(primitives)                                                                                  \
    X(idles)                                                                                       \
    X(polls)                                                                                       \
    X(callbacks)                                                                                   \
    X(cancelled)                                                                                   \
    X(abandons)                                                                                    \
    X(crashes)                                                                                     \
    X(hangs)                                                                                       \
    X(fills)                                                                                       \
    X(forks)

#define DECLARE_SCENARIO(name) void scenario_##name(struct subject *subject);
FOR_EACH_SCENARIO(DECLARE_SCENARIO)

#endif
