/* Runs probes on a thread of their own, so that the program's threads never wait in a driver for a
 * private queue. */
#ifndef CLTICK_RUNTIME_TIME_PROBER_H
#define CLTICK_RUNTIME_TIME_PROBER_H

#include "runtime/time/probe.h"

enum probe_job { PROBE_READ_CLOCKS, PROBE_CALIBRATE };

/* Takes over a reference to the context. With none, the job gets the device's spare context. Does
 * nothing if the device is being probed already. */
void prober_start(struct timed_device *device, enum probe_job job, struct context_device target);

#endif
