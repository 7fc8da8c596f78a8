#include "runtime/time/clock.h"

#include "runtime/os/clock.h"

/* A reading costs a queue and a round trip, so a failing driver is not asked without pause. */
#define SHORTEST_PAUSE_NS (5 * MILLISECOND)
/* An unknown clock is trusted this far past its first reading. */
#define FIRST_REACH_NS (20 * MILLISECOND)
#define TIMER_JITTER_NS (100 * MICROSECOND)
#define LONGEST_SPIN_NS (200 * MICROSECOND)
#define WIDEST_MARGIN_NS (2500 * MICROSECOND)

void clock_init(struct clock *clock, bool rate_is_known)
{
    *clock = (struct clock){.lock = MUTEX_INITIALIZER,
                            .counter.rate_is_known = rate_is_known,
                            .counter.rate_is_right = rate_is_known};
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
    clock->counter.rate_is_known = true;
    clock->correlation = (struct correlation){0};
    correlation_add(&clock->correlation, read_host_clocks(host_clock));
    mutex_unlock(&clock->lock);
}

/* An unknown clock may drift more than the correlation allows for before it has measured that. So
 * it is not trusted further ahead than it has been followed. Gives the error to add. */
static cl_ulong doubt_at(const struct clock *clock, cl_ulong host_ns)
{
    const struct correlation *known = &clock->correlation;
    cl_ulong last = known->anchors[known->count - 1].ns[SIDE_HOST];
    cl_ulong reach = time_max(last - known->anchors[0].ns[SIDE_HOST], FIRST_REACH_NS);
    return !clock->counter.rate_is_known && host_ns > last + reach
               ? (cl_ulong)((double)(host_ns - last) *
                            (COUNTER_DRIFT_LIMIT + clock->counter.scale_error))
               : 0;
}

static bool is_due(const struct clock *clock, cl_ulong tolerance_ns)
{
    const struct correlation *known = &clock->correlation;
    if (known->count == 0 || tolerance_ns == 0)
        return true;
    cl_ulong now = host_now();
    return now - clock->last_attempt > SHORTEST_PAUSE_NS &&
           correlation_convert(known, SIDE_HOST, now).error_ns + doubt_at(clock, now) >=
               known->anchors[known->count - 1].error_ns + tolerance_ns;
}

bool clock_wants_reading(struct clock *clock, cl_ulong tolerance_ns)
{
    mutex_lock(&clock->lock);
    bool due = is_due(clock, tolerance_ns);
    if (due)
        clock->last_attempt = host_now();
    if (due && clock->is_host_clock) {
        correlation_add(&clock->correlation, read_host_clocks(clock->host_clock));
        due = false;
    }
    mutex_unlock(&clock->lock);
    return due;
}

void clock_add_reading(struct clock *clock, struct anchor reading)
{
    mutex_lock(&clock->lock);
    struct correlation *known = &clock->correlation;
    cl_ulong now = reading.ns[SIDE_HOST];
    /* A reading that waited behind the program's work can be worse than none. */
    if (!clock->is_host_clock &&
        (known->count == 0 || correlation_has_jumped(known, &reading) ||
         reading.error_ns <=
             2 * (correlation_convert(known, SIDE_HOST, now).error_ns + doubt_at(clock, now))))
        correlation_add(known, reading);
    clock->last_attempt = host_now();
    mutex_unlock(&clock->lock);
}

bool clock_rate_is_right(struct clock *clock)
{
    mutex_lock(&clock->lock);
    bool is_right = clock->counter.rate_is_right;
    mutex_unlock(&clock->lock);
    return is_right;
}

bool clock_timer_keeps_pace(struct clock *clock, struct lifetime life, struct estimate timer)
{
    mutex_lock(&clock->lock);
    cl_ulong least = time_minus(life.enqueued, clock->timer_life.seen);
    cl_ulong most = life.seen - clock->timer_life.enqueued;
    struct estimate advance = {timer.ns - clock->timer_ns,
                               2 * timer.error_ns + TIMER_JITTER_NS +
                                   (cl_ulong)((double)least * COUNTER_DRIFT_LIMIT)};
    bool keeps_pace = clock->counter.rate_is_right || !clock->timer_ns || !least ||
                      estimate_may_lie_in(advance, least, most);
    clock->timer_ns = timer.ns;
    clock->timer_life = life;
    mutex_unlock(&clock->lock);
    return keeps_pace;
}

/* A device time that would lie before the latest jump, or in the future, may be from before it. */
static void allow_for_jump(const struct correlation *known, cl_ulong device_ns,
                           struct estimate *host)
{
    cl_ulong jumped_after = known->before_jump.ns[SIDE_HOST];
    if (!jumped_after || estimate_may_lie_in(*host, jumped_after, host_now()))
        return;
    struct estimate old = correlation_convert_old(known, device_ns);
    if (estimate_may_lie_in(old, 0, known->anchors[0].ns[SIDE_HOST]))
        *host = old;
}

bool clock_convert(struct clock *clock, enum clock_side from, cl_ulong ns, struct estimate *other)
{
    mutex_lock(&clock->lock);
    bool known = clock->correlation.count > 0;
    if (clock->is_host_clock && clock->host_clock == CLOCK_MONOTONIC)
        *other = (struct estimate){.ns = ns};
    else if (known)
        *other = correlation_convert(&clock->correlation, from, ns);
    if (known && from == SIDE_DEVICE)
        allow_for_jump(&clock->correlation, ns, other);
    if (known)
        other->error_ns += doubt_at(clock, from == SIDE_HOST ? ns : other->ns);
    mutex_unlock(&clock->lock);
    return known;
}

bool clock_convert_roughly(struct clock *clock, cl_ulong device_ns, struct estimate *host)
{
    mutex_lock(&clock->lock);
    cl_ulong then = clock->counter.offset_time;
    host->ns = then + device_ns - counter_at(&clock->counter, then).ns;
    /* Doubled, since the drift also moves the moment at which its own bound is taken. */
    host->error_ns = 2 * counter_at(&clock->counter, host->ns).error_ns;
    mutex_unlock(&clock->lock);
    return then != 0;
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
        margin = time_min(device.error_ns, WIDEST_MARGIN_NS);
        clock->last_told = time_max(clock->last_told, device.ns + margin);
        now = (struct anchor){.ns = {entered + margin, clock->last_told}};
    }
    mutex_unlock(&clock->lock);
    while (margin && host_now() < now.ns[SIDE_HOST] + margin) {
        if (2 * margin > LONGEST_SPIN_NS)
            host_sleep(margin / 2);
    }
    if (known) {
        *host_ns = now.ns[SIDE_HOST];
        *device_ns = now.ns[SIDE_DEVICE];
    }
    return known;
}

double clock_correct(struct clock *clock, struct lifetime life, bool learns, struct times *times)
{
    mutex_lock(&clock->lock);
    if (counter_correct(&clock->counter, life, learns, times) && !clock->is_host_clock)
        clock->correlation = (struct correlation){0};
    double error = clock->counter.scale_error;
    mutex_unlock(&clock->lock);
    return error;
}

struct estimate clock_locate(struct clock *clock, struct lifetime life, const struct times *times)
{
    mutex_lock(&clock->lock);
    if (times)
        counter_add_offset(&clock->counter, life, times);
    struct estimate enqueued = counter_at(&clock->counter, life.enqueued);
    mutex_unlock(&clock->lock);
    return enqueued;
}
