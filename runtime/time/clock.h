/* A device's clock: the time base of its events, and how that relates to the host's. */
#ifndef CLTICK_RUNTIME_TIME_CLOCK_H
#define CLTICK_RUNTIME_TIME_CLOCK_H

#include "runtime/time/probe.h"

#include "runtime/os/lock.h"
#include <time.h>

struct calibration;

struct clock {
    os_mutex lock; /* guards the rest; never held while the driver is called */

    bool is_host_clock;
    clockid_t host_clock;
    bool is_calibrated;
    size_t marker_bytes;

    /* The time base is the driver's counts, unwrapped, times `scale`. */
    double scale;
    double scale_error;
    bool may_wrap; /* no count has had more than 32 bits */

    struct correlation correlation;
    cl_ulong last_attempt; /* host time */
    cl_ulong last_told;    /* device time */
};

void clock_init(struct clock *clock);
void clock_use_host(struct clock *clock, clockid_t host_clock);
void clock_use_calibration(struct clock *clock, const struct calibration *calibration);

/* Whether the time base is other than the driver's own counts. */
bool clock_is_corrected(struct clock *clock);

/* Reads both clocks again if the correlation's error has grown by `tolerance_ns`, which 0 forces.
 * Gives CL_INVALID_CONTEXT if that needs a context and there is none. */
cl_int clock_refresh(struct clock *clock, struct context_device target, cl_ulong tolerance_ns);

/* False if the clocks have never been read together. */
bool clock_convert(struct clock *clock, enum clock_side from, cl_ulong ns, struct estimate *other);

/* A moment within this call, on both clocks. The device's side never goes back. */
bool clock_tell(struct clock *clock, cl_ulong *device_ns, cl_ulong *host_ns);

/* Puts on the time base the counts of a command that ran between two host times. False if the
 * counter wraps and they fit there in more than one way. */
bool clock_correct(struct clock *clock, cl_ulong enqueued, cl_ulong seen, struct times *times);

#endif
