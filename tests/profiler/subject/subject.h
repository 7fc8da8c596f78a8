/* An ordinary OpenCL program for the profiler to record. Its first argument picks a scenario, and
 * its second is that scenario's count. */
#ifndef CLTICK_TESTS_PROFILER_SUBJECT_SUBJECT_H
#define CLTICK_TESTS_PROFILER_SUBJECT_SUBJECT_H

#include "tests/support/rig.h"

enum { BUFFER_SIZE = 1 << 20 };

/* Beside these there is the rig, whose queue is in order and does not profile. */
struct subject {
    /* Two kernels, `quick` and `slow`, with their arguments set. */
    cl_kernel quick;
    cl_kernel slow;
    long count;
};

#define REQUIRE(condition) rig_require(!(condition), #condition)

cl_kernel make_kernel(const char *name, const char *options);

/* `after` and `event` may be NULL. */
void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event);
void launch_many(cl_command_queue queue, cl_kernel kernel, long count);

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
    X(forks)                                                                                       \
    X(trickles)                                                                                    \
    X(lockstep)                                                                                    \
    X(rebuilds)                                                                                    \
    X(churns)                                                                                      \
    X(leaks)                                                                                       \
    X(fails)                                                                                       \
    X(alternates)                                                                                  \
    X(recurses)                                                                                    \
    X(shares)                                                                                      \
    X(misfrees)                                                                                    \
    X(killed)

#define DECLARE_SCENARIO(name) void scenario_##name(struct subject *subject);
FOR_EACH_SCENARIO(DECLARE_SCENARIO)

#endif
