#include "runtime/time/clock.h"

#include "runtime/os/clock.h"
#include "runtime/time/calibration.h"

#define WRAP ((cl_ulong)1 << 32)
/* A reading costs a queue and a round trip, so a failing driver is not asked without pause. */
#define SHORTEST_PAUSE_NS (5 * MILLISECOND)
/* In this time, the drift that a calibration lets through stays within the causal check's slack. */
#define FIRST_REACH_NS (20 * MILLISECOND)
#define LONGEST_SPIN_NS (100 * MICROSECOND)

void clock_init(struct clock *clock)
{
    *clock = (struct clock){.lock = MUTEX_INITIALIZER, .scale = 1};
}

static struct anchor read_host_clocks(clockid_t host_clock)
{
    struct anchor best = {.error_ns = CL_ULONG_MAX};
    for (int i = 0; i < 3; i++) {
        cl_ulong before = host_now();
        cl_ulong device = host_read(host_clock);
        cl_ulong half = (host_now() - before + 1) / 2;
        if (half < best.error_ns)
            best = (struct anchor){{before + half, device}, half};
    }
    return best;
}

void clock_use_host(struct clock *clock, clockid_t host_clock)
{
    mutex_lock(&clock->lock);
    clock->is_host_clock = true;
    clock->host_clock = host_clock;
    correlation_add(&clock->correlation, read_host_clocks(host_clock));
    mutex_unlock(&clock->lock);
}

static cl_ulong scaled(const struct clock *clock, cl_ulong counts)
{
    return clock->scale == 1 ? counts : (cl_ulong)((long double)counts * clock->scale);
}

static cl_ulong counts_at(const struct clock *clock, cl_ulong host_ns)
{
    cl_ulong ns = correlation_convert(&clock->correlation, SIDE_HOST, host_ns).ns;
    return (cl_ulong)((long double)ns / clock->scale);
}

/* The first count from `earliest` on whose low half is `counts`. */
static cl_ulong unwrap(cl_ulong counts, cl_ulong earliest)
{
    return earliest + (cl_uint)(counts - earliest);
}

static void add_reading(struct clock *clock, struct anchor reading)
{
    cl_ulong counts = reading.ns[SIDE_DEVICE];
    if (counts >= WRAP)
        clock->may_wrap = false;
    if (clock->may_wrap && clock->correlation.count > 0)
        counts = unwrap(counts, time_minus(counts_at(clock, reading.ns[SIDE_HOST]), WRAP / 2));
    reading.ns[SIDE_DEVICE] = scaled(clock, counts);
    reading.error_ns += (cl_ulong)clock->scale;

    /* Another thread's later reading may have come in first. */
    const struct correlation *known = &clock->correlation;
    if (known->count == 0 || reading.ns[SIDE_HOST] > known->anchors[known->count - 1].ns[SIDE_HOST])
        correlation_add(&clock->correlation, reading);
}

void clock_use_calibration(struct clock *clock, const struct calibration *calibration)
{
    mutex_lock(&clock->lock);
    clock->is_calibrated = true;
    clock->marker_bytes = calibration->markers_are_true ? 0 : MARKER_COPY_BYTES;
    clock->scale = calibration->scale;
    clock->scale_error = calibration->scale_error;
    clock->may_wrap = true;
    clock->correlation.count = 0;
    add_reading(clock, calibration->reading);
    mutex_unlock(&clock->lock);
}

bool clock_is_corrected(struct clock *clock)
{
    mutex_lock(&clock->lock);
    bool corrected = clock->scale != 1 || clock->may_wrap;
    mutex_unlock(&clock->lock);
    return corrected;
}

/* A calibration lets more drift through than the correlation allows for before it has measured it.
 * So such a clock is not trusted further ahead than it has been followed. Gives the error to add.
 */
static cl_ulong doubt_at(const struct clock *clock, cl_ulong host_ns)
{
    const struct correlation *known = &clock->correlation;
    cl_ulong last = known->anchors[known->count - 1].ns[SIDE_HOST];
    cl_ulong reach = time_max(last - known->anchors[0].ns[SIDE_HOST], FIRST_REACH_NS);
    return clock->is_calibrated && host_ns > last + reach
               ? (cl_ulong)((double)(host_ns - last) * CALIBRATION_DRIFT_LIMIT)
               : 0;
}

static bool is_due(const struct clock *clock, cl_ulong tolerance_ns)
{
    const struct correlation *known = &clock->correlation;
    if (known->count == 0)
        return true;
    cl_ulong now = host_now();
    return now - clock->last_attempt > SHORTEST_PAUSE_NS &&
           correlation_convert(known, SIDE_HOST, now).error_ns + doubt_at(clock, now) >=
               known->anchors[known->count - 1].error_ns + tolerance_ns;
}

cl_int clock_refresh(struct clock *clock, struct context_device target, cl_ulong tolerance_ns)
{
    mutex_lock(&clock->lock);
    bool due = is_due(clock, tolerance_ns);
    if (due && (clock->is_host_clock || target.context))
        clock->last_attempt = host_now();
    if (due && clock->is_host_clock) {
        add_reading(clock, read_host_clocks(clock->host_clock));
        due = false;
    }
    size_t bytes = clock->marker_bytes;
    mutex_unlock(&clock->lock);
    if (!due)
        return CL_SUCCESS;
    if (!target.context)
        return CL_INVALID_CONTEXT;

    struct probe probe;
    cl_int status = probe_open(&probe, target, bytes);
    if (status != CL_SUCCESS)
        return status;
    struct anchor reading;
    status = probe_read_clocks(&probe, bytes, &reading);
    probe_close(&probe);

    mutex_lock(&clock->lock);
    /* A reading that waited behind the program's work can be worse than none. */
    if (status == CL_SUCCESS &&
        (clock->correlation.count == 0 || tolerance_ns == 0 ||
         reading.error_ns <=
             2 * correlation_convert(&clock->correlation, SIDE_HOST, host_now()).error_ns))
        add_reading(clock, reading);
    clock->last_attempt = host_now();
    mutex_unlock(&clock->lock);
    return status;
}

bool clock_convert(struct clock *clock, enum clock_side from, cl_ulong ns, struct estimate *other)
{
    mutex_lock(&clock->lock);
    bool known = clock->correlation.count > 0;
    if (clock->is_host_clock && clock->host_clock == CLOCK_MONOTONIC)
        *other = (struct estimate){.ns = ns};
    else if (known)
        *other = correlation_convert(&clock->correlation, from, ns);
    if (known)
        other->error_ns += doubt_at(clock, from == SIDE_HOST ? ns : other->ns);
    mutex_unlock(&clock->lock);
    return known;
}

bool clock_tell(struct clock *clock, cl_ulong *device_ns, cl_ulong *host_ns)
{
    mutex_lock(&clock->lock);
    bool known = clock->correlation.count > 0;
    cl_ulong margin = 0;
    struct anchor now = {0};
    if (clock->is_host_clock) {
        now = read_host_clocks(clock->host_clock);
    } else if (known) {
        /* With the error bound to spare on both sides of it, the estimate is a time that the
         * device's clock really showed during the call, and so is in order with its events. */
        cl_ulong entered = host_now();
        struct estimate device = correlation_convert(&clock->correlation, SIDE_HOST, entered);
        margin = time_min(device.error_ns, LONGEST_SPIN_NS);
        clock->last_told = time_max(clock->last_told, device.ns + margin);
        now = (struct anchor){.ns = {entered + margin, clock->last_told}};
    }
    mutex_unlock(&clock->lock);
    while (margin && host_now() < now.ns[SIDE_HOST] + margin)
        continue;
    *host_ns = now.ns[SIDE_HOST];
    *device_ns = now.ns[SIDE_DEVICE];
    return known;
}

bool clock_correct(struct clock *clock, cl_ulong enqueued, cl_ulong seen, struct times *times)
{
    mutex_lock(&clock->lock);
    if (times->at[TIME_END].ns >= WRAP)
        clock->may_wrap = false;
    bool unambiguous = true;
    cl_ulong earliest = 0;
    if (clock->may_wrap)
        earliest = time_minus(counts_at(clock, enqueued), WRAP / 64);
    for (int which = 0; which < TIME_COUNT; which++) {
        cltick_time *time = &times->at[which];
        if (time->ns == 0)
            continue;
        cl_ulong counts = clock->may_wrap ? unwrap(time->ns, earliest) : time->ns;
        if (clock->may_wrap && counts + WRAP <= counts_at(clock, seen))
            unambiguous = false;
        cl_ulong ns = scaled(clock, counts);
        if (ns != time->ns)
            *time = (cltick_time){ns, time_max(time->error_ns, (cl_ulong)clock->scale + 1),
                                  CLTICK_SOURCE_CORRECTED, 0};
        if (which >= TIME_END)
            time->error_ns +=
                (cl_ulong)((double)time_minus(ns, times->at[TIME_START].ns) * clock->scale_error);
    }
    mutex_unlock(&clock->lock);
    return unambiguous;
}
