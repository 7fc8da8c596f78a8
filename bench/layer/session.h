/* The first device, with a profiling queue, for programs that know only the loader. */
#ifndef CLTICK_BENCH_LAYER_SESSION_H
#define CLTICK_BENCH_LAYER_SESSION_H

#include "runtime/os/clock.h"

#include <cltick.h>
#include <stdbool.h>

struct session {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    bool is_nvidia;
};

void session_open(struct session *session);

cl_kernel session_kernel(const struct session *session, const char *source);

cl_event session_launch(const struct session *session, cl_kernel kernel, size_t items,
                        cl_event awaited);

/* 0 if it is not available. */
cl_ulong time_of(cl_event event, cl_profiling_info name);

/* The driver's own answer, past the loader and any door. */
cl_ulong bare_time_of(cl_event event, cl_profiling_info name);

/* Exits unless the status is CL_SUCCESS. */
#define MUST(call) must((call), #call)
void must(cl_int status, const char *call);

#endif
