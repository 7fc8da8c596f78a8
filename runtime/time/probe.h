/* A queue of our own, on which a device's clock is read and its driver is tried out. */
#ifndef CLTICK_RUNTIME_TIME_PROBE_H
#define CLTICK_RUNTIME_TIME_PROBE_H

#include "runtime/time/correlation.h"

/* A context and one of its devices. */
struct context_device {
    cl_context context;
    cl_device_id device;
};

struct probe {
    cl_command_queue queue;
    cl_mem buffer;
};

enum { MARKER_COPY_BYTES = 64 };

/* `copy_bytes` is the largest copy that will be asked for; 0 for a probe that only marks. */
cl_int probe_open(struct probe *probe, struct context_device target, size_t copy_bytes);
void probe_close(struct probe *probe);

/* A copy of `bytes` within a buffer of twice that size, or a marker if `bytes` is 0. */
cl_int timing_marker_enqueue(cl_command_queue queue, cl_mem buffer, size_t bytes,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* Flushes, and polls for a limited time: the device may be busy with the program's work. */
cl_int probe_wait(const struct probe *probe, cl_event event);

/* Reads both clocks with a timing marker of `bytes`. The device's side is as the driver gave it. */
cl_int probe_read_clocks(const struct probe *probe, size_t bytes, struct anchor *anchor);

#endif
