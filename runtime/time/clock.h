/* A device's clock: the time base of its events, and how that relates to the host's. */
#ifndef CLTICK_RUNTIME_TIME_CLOCK_H
#define CLTICK_RUNTIME_TIME_CLOCK_H

#include "runtime/os/lock.h"
#include "runtime/time/correlation.h"
#include "runtime/time/counter.h"

#include <time.h>

struct clock {
    os_mutex lock; /* guards the rest; never held while the driver is called */

    bool is_host_clock;
    clockid_t host_clock;

    struct counter counter;
    struct correlation correlation;
    cl_ulong last_attempt; /* host time */
    cl_ulong last_told;    /* device time */

    /* The driver's last answer to a timer query, and the host's times round it. */
    cl_ulong timer_ns;
    struct lifetime timer_life;
};

void clock_init(struct clock *clock, bool rate_is_known);
void clock_use_host(struct clock *clock, clockid_t host_clock);

/* Whether the correlation's error has grown by `tolerance_ns`, so that the caller should have the
 * device's clock read. A clock of the host's is read here instead. With no tolerance, a reading is
 * always due. */
bool clock_wants_reading(struct clock *clock, cl_ulong tolerance_ns);
void clock_add_reading(struct clock *clock, struct anchor reading);

bool clock_rate_is_right(struct clock *clock);

/* Whether the driver's timer has advanced as far as the host's since the last call. That is asked
 * only until the counter's rate is proven. */
bool clock_timer_keeps_pace(struct clock *clock, struct lifetime life, struct estimate timer);

/* False if the clocks have never been read together. */
bool clock_convert(struct clock *clock, enum clock_side from, cl_ulong ns, struct estimate *other);

/* The host's time for a device time, from the program's own commands alone. It is coarser than a
 * reading, but needs no probe. False if none has been checked. */
bool clock_convert_roughly(struct clock *clock, cl_ulong device_ns, struct estimate *host);

/* A moment within this call, on both clocks. The device's side never goes back. It takes twice the
 * correlation's error, and at most 5 ms. */
bool clock_tell(struct clock *clock, cl_ulong *device_ns, cl_ulong *host_ns);

/* counter_correct, under the lock. Gives the scale's relative error, or 0 if there is no scale. */
double clock_correct(struct clock *clock, struct lifetime life, bool learns, struct times *times);

/* Gives the device's time at the enqueue, after counter_add_offset if `times` is not NULL. */
struct estimate clock_locate(struct clock *clock, struct lifetime life, const struct times *times);

#endif
