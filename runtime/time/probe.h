/* A private queue, on which a device's clock is read and its driver is calibrated. Its commands may
 * wait behind the program's, so only the prober's thread uses it. */
#ifndef CLTICK_RUNTIME_TIME_PROBE_H
#define CLTICK_RUNTIME_TIME_PROBE_H

#include "runtime/time/device.h"

/* A context and one of its devices. */
struct context_device {
    cl_context context;
    cl_device_id device;
};

struct probe {
    struct timed_device *device;
    struct context_device target;
    cl_command_queue queue;
    cl_mem buffer;
};

enum { MARKER_COPY_BYTES = 64 };

/* As the process exits, probes stop at their next wait, and then never call the driver again. */
enum probe_state { PROBES_RUN, PROBES_STOP, PROBES_FREEZE };
extern atomic_int probe_state;
extern atomic_int probes_waiting;

/* The buffer has `bytes`, which may be 0. */
cl_int probe_open(struct probe *probe, size_t bytes);
void probe_close(struct probe *probe);

/* A copy within `buffer`, or a marker if that is NULL. */
cl_int timing_marker_enqueue(cl_command_queue queue, cl_mem buffer, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event);

cl_int probe_wait(cl_event event);

/* The times of a command that has ended, on the device's time base; zeros if it has none. */
cl_int probe_times(const struct probe *probe, cl_event event, struct lifetime life, bool learns,
                   struct times *times);

/* Adds a reading of both clocks to the device's correlation. */
cl_int probe_read_clocks(const struct probe *probe);

#endif
