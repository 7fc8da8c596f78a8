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
    enum trust trust;
    unsigned quirks;
    bool has_markers;     /* clEnqueueMarkerWithWaitList came with OpenCL 1.2 */
    bool may_have_timers; /* and clGetDeviceAndHostTimer with 2.1 */
    cl_ulong resolution_ns;
    bool claims_no_clock; /* it gives its resolution as 0 */
    cl_ulong identified;  /* host time */

    /* Set by the driver's row, and changed when a check fails or calibration ends. */
    atomic_ushort methods[COMMAND_CLASS_COUNT];
    atomic_uchar trials[COMMAND_CLASS_COUNT];
    atomic_bool markers_are_true;
    atomic_bool lengths_are_true;
    atomic_bool may_lack_clock; /* an unknown driver has given no real timestamp yet */
    _Atomic cl_ulong callback_error_ns;

    struct clock clock;
    _Atomic(struct origin *) origin; /* see check.h */
    atomic_bool has_origin;
    atomic_bool has_profiled;

    /* See prober.h. */
    atomic_bool is_being_probed;
    atomic_bool probe_is_alone;   /* the program had no queue here when it began */
    atomic_bool probe_is_overdue; /* a caller has given up on it */
    atomic_uint calibrations_left;
    _Atomic(cl_context) spare_context; /* while the program has no queue here */

    atomic_uchar timer_choice; /* see device_has_timers; 0 until the driver has been asked */
    atomic_bool timer_is_off_base;
};

/* Whether the driver gives times on queues that do not profile, which cltick then has to refuse. */
static inline bool device_answers_unprofiled(const struct timed_device *device)
{
    return device->quirks & QUIRK_ANSWERS_UNPROFILED;
}

/* Whether an SVM map or unmap that has no event and no wait list must not be given one. */
static inline bool device_skips_bare_svm_maps(const struct timed_device *device)
{
    return device->quirks & QUIRK_SKIPS_BARE_SVM_MAPS;
}

/* The result lives as long as the process. */
cl_int device_find(cl_device_id id, struct timed_device **device);

/* The first of all that have been found. */
struct timed_device *device_list(void);

/* Whether the driver answers clGetDeviceAndHostTimer. */
bool device_has_timers(struct timed_device *device);

void device_release_spare_context(struct timed_device *device);

/* Adds to the method of later commands of a class, for good. */
void device_distrust(struct timed_device *device, enum command_class kind, unsigned added);

/* For a device whose own times are of no use. `method` has METHOD_HOST, or is METHOD_NONE. */
void device_use_host_clock(struct timed_device *device, unsigned method);

#endif
