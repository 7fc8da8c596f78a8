/* What is known about one device's timing. A sub-device shares its root's. */
#ifndef CLTICK_RUNTIME_TIME_DEVICE_H
#define CLTICK_RUNTIME_TIME_DEVICE_H

#include "runtime/time/clock.h"
#include "runtime/time/strategy.h"

#include <stdatomic.h>

struct timed_device {
    /* Constant. */
    struct timed_device *next;
    cl_device_id id;
    cl_platform_id platform;
    bool is_known;
    unsigned quirks;
    bool has_markers;     /* clEnqueueMarkerWithWaitList came with OpenCL 1.2 */
    bool may_have_timers; /* and clGetDeviceAndHostTimer with 2.1 */
    cl_ulong resolution_ns;

    /* Set by the table or the calibration. A class that fails the causal check gains timing
     * markers. */
    atomic_uchar methods[COMMAND_CLASS_COUNT];
    atomic_bool markers_are_true;
    atomic_bool is_studied;
    atomic_uint failed_studies;

    struct clock clock;

    /* Whether the driver's own timer queries are passed on: 0 until that is decided. */
    atomic_uchar timer_choice;
    /* For reading the clock while the program has no queue here. */
    _Atomic(cl_context) spare_context;
};

/* Whether the driver gives times on queues that do not profile, which cltick then has to refuse. */
static inline bool device_answers_unprofiled(const struct timed_device *device)
{
    return device->quirks & QUIRK_ANSWERS_UNPROFILED;
}

/* The result lives as long as the process. */
cl_int device_find(cl_device_id id, struct timed_device **device);

/* Calibrates an unknown driver, or reads a known one's clock if it will be needed. That takes some
 * milliseconds, once. If that fails its times are only checked for order, and the next call tries
 * again. */
cl_int device_study(struct timed_device *device, struct context_device target);

#endif
