#include "runtime/time/counter.h"

#include "runtime/divisor.h"
#include "runtime/os/clock.h"

#define NARROWEST_PERIOD ((cl_ulong)1 << 32)
#define WIDEST_PERIOD ((cl_ulong)1 << 48)
/* A rate that is known to be within this share of the right one is not measured again. */
#define PROVEN_RATE 0.03
/* Twice the most by which NTP slews the host's clock. */
#define KNOWN_DRIFT 1e-3

static bool is_scaled(const struct counter *counter)
{
    return counter->scale > 0;
}

static double ns_per_count(const struct counter *counter)
{
    return is_scaled(counter) ? counter->scale : 1;
}

static cl_ulong counts_in(const struct counter *counter, cl_ulong ns)
{
    return (cl_ulong)((double)ns / ns_per_count(counter));
}

static cl_ulong first_stamp(const struct sample *sample)
{
    return sample->queued ? sample->queued : sample->start;
}

/* How many wraps explain the counter's lag behind the host. 0 if none do: then it has jumped. */
static cl_ulong count_turns(const struct counter *counter, const struct sample *sample,
                            cl_ulong period)
{
    cl_ulong count = first_stamp(sample);
    cl_ulong last = first_stamp(&counter->last);
    bool knows_rate = counter->rate_is_right || is_scaled(counter);
    if (!last || (!knows_rate && !counter->has_wrapped && count >= last))
        return 0;
    cl_ulong now = sample->life.enqueued;
    cl_ulong then = counter->last.life.enqueued;
    cl_ulong distance = counts_in(counter, time_distance(now, then));
    cl_ulong expected = now > then ? last + distance : time_minus(last, distance);
    cl_ulong turns = (time_minus(expected, count) + period / 2) / period;
    cl_ulong miss = time_distance(count + turns * period, expected);
    return counter->has_wrapped || miss < period / 16 + distance / 32 ? turns : 0;
}

static void unwrap(struct counter *counter, struct lifetime life, struct times *times)
{
    counter->highest =
        time_max(counter->highest, time_max(times->at[TIME_START].ns, times->at[TIME_END].ns));
    if (counter->highest >= WIDEST_PERIOD)
        return;
    cl_ulong period = NARROWEST_PERIOD;
    while (period <= time_max(counter->highest, times->at[TIME_QUEUED].ns) &&
           period < WIDEST_PERIOD)
        period *= 2;
    struct sample sample = {life, times->at[TIME_QUEUED].ns, times->at[TIME_START].ns, 0};
    cl_ulong added = count_turns(counter, &sample, period) * period;
    cl_ulong window = counts_in(counter, life.seen - life.enqueued + MILLISECOND);
    /* A scale that was just found may be far too large. */
    cl_ulong reach =
        window + (cl_ulong)((double)window * (COUNTER_DRIFT_LIMIT + 4 * counter->scale_error));
    cl_ulong previous = 0;
    for (int which = 0; which < TIME_COUNT; which++) {
        cltick_time *time = &times->at[which];
        if (!time->ns)
            continue;
        cl_ulong lag = time_minus(previous, time->ns + added);
        if (lag > period / 16 && lag < period && period - lag <= reach)
            added += period;
        previous = time->ns += added;
        if (added)
            time->source = CLTICK_SOURCE_CORRECTED;
        /* The counter may have come round once more while nobody looked. */
        if (window >= period && which >= TIME_START &&
            (counter->has_wrapped || period == NARROWEST_PERIOD))
            time->error_ns += life.seen - life.enqueued;
    }
    counter->has_wrapped |= added != 0;
}

/* The counter's real step: the largest that divides the gaps between three commands' stamps. */
static cl_ulong measure_step(struct counter *counter, const struct sample *sample)
{
    cl_ulong last_end = counter->last.end;
    if (!last_end || sample->end == last_end)
        return counter->step;
    cl_ulong step =
        common_divisor(time_distance(sample->end, last_end), sample->end - sample->start);
    step = common_divisor(last_end - counter->last.start, step);
    counter->step = common_divisor(counter->last_step, step);
    counter->last_step = step;
    return counter->step;
}

static struct estimate rescale(const struct counter *counter, cl_ulong count)
{
    double distance = (double)(cl_long)(count - counter->pivot_count) * counter->scale;
    double length = distance < 0 ? -distance : distance;
    cl_ulong ns = distance < 0 ? time_max(1, time_minus(counter->pivot.ns, (cl_ulong)length))
                               : counter->pivot.ns + (cl_ulong)length;
    return (struct estimate){ns, counter->pivot.error_ns +
                                     (cl_ulong)(length * counter->scale_error + counter->scale) +
                                     1};
}

/* Times that were given out stay in order with later ones, since the two scales meet at `pivot`. */
static void set_scale(struct counter *counter, double scale, double error)
{
    cl_ulong pivot = is_scaled(counter) ? counter->last.end : counter->first.end;
    counter->pivot = is_scaled(counter) ? rescale(counter, pivot) : (struct estimate){pivot, 0};
    counter->pivot_count = pivot;
    counter->scale = scale;
    counter->scale_error = error;
    counter->offset_time = 0;
}

/* Bounds the nanoseconds per count by what the host saw of this command and the first. QUEUED may
 * be on another clock than END, so each is compared only with its like. True if the scale changed.
 */
static bool measure_rate(struct counter *counter, const struct sample *sample, cl_ulong step)
{
    const struct sample *first = &counter->first;
    if (!first->end || sample->end <= first->end + step) {
        if (!first->end || (sample->end < first->end && sample->life.enqueued > first->life.seen))
            counter->first = *sample;
        return false;
    }
    double counts = (double)(sample->end - first->end);
    double least =
        (double)time_minus(sample->life.enqueued, first->life.seen) / (counts + (double)step);
    double most =
        (double)time_minus(sample->life.seen, first->life.enqueued) / (counts - (double)step);
    double most_for_own_length = (double)(sample->life.seen - sample->life.enqueued) /
                                 (double)time_max(1, time_minus(sample->end - sample->start, step));
    if (most_for_own_length < most)
        most = most_for_own_length;
    cl_ulong between_enqueues = time_minus(sample->life.enqueued, first->life.enqueue_ended);
    bool has_enqueues =
        first->life.enqueue_ended && first->queued && sample->queued > first->queued;
    double least_for_enqueues =
        has_enqueues ? (double)between_enqueues / (double)(sample->queued - first->queued + step)
                     : 0;
    if (least_for_enqueues > least)
        least = least_for_enqueues;

    bool is_slow = least > 1 + COUNTER_DRIFT_LIMIT;
    bool is_fast = most < 1 - COUNTER_DRIFT_LIMIT;
    double known = ns_per_count(counter);
    bool has_jumped = is_scaled(counter) ? most < known * (0.9 - counter->scale_error) ||
                                               least > known * (1.1 + counter->scale_error)
                                         : is_fast && most_for_own_length > 1 - COUNTER_DRIFT_LIMIT;
    if (has_jumped || least > most * (1 + COUNTER_DRIFT_LIMIT)) {
        counter->first = *sample;
        return false;
    }
    if (!is_scaled(counter) && !is_slow && !is_fast) {
        counter->rate_is_right = least > 1 - PROVEN_RATE && most < 1 + PROVEN_RATE;
        return false;
    }
    /* Enqueues are stamped within microseconds, but a program may see an end very late. */
    double scale =
        has_enqueues && (between_enqueues > 10 * MILLISECOND || (is_slow && most > 4 * least))
            ? least
            : most;
    double error = (most > least ? most - least : 0) / scale + 1 / counts;
    if (is_scaled(counter) && error > counter->scale_error / 2)
        return false;
    set_scale(counter, scale, error);
    return true;
}

bool counter_correct(struct counter *counter, struct lifetime life, bool learns,
                     struct times *times)
{
    if (times->at[TIME_END].ns < PLACEHOLDER_LIMIT &&
        times->at[TIME_QUEUED].ns < PLACEHOLDER_LIMIT) {
        *times = (struct times){0};
        return false;
    }
    unwrap(counter, life, times);
    struct sample sample = {life, times->at[TIME_QUEUED].ns, times->at[TIME_START].ns,
                            times->at[TIME_END].ns};
    bool has_changed = false;
    cl_ulong step = 0;
    if (learns && sample.start && sample.start <= sample.end) {
        step = measure_step(counter, &sample);
        if (!counter->rate_is_right)
            has_changed = measure_rate(counter, &sample, time_max(step, 1));
        counter->last = sample;
    }
    for (int which = 0; which < TIME_COUNT; which++) {
        cltick_time *time = &times->at[which];
        if (is_scaled(counter) && time->ns) {
            struct estimate scaled = rescale(counter, time->ns);
            *time = (cltick_time){scaled.ns, time->error_ns + scaled.error_ns,
                                  CLTICK_SOURCE_CORRECTED, 0};
        } else if (step > time->error_ns) {
            time->error_ns = step;
        }
    }
    return has_changed;
}

static cl_long drift_between(const struct counter *counter, cl_ulong a, cl_ulong b)
{
    double drift =
        counter->rate_is_known ? KNOWN_DRIFT : COUNTER_DRIFT_LIMIT + counter->scale_error;
    return (cl_long)((double)time_distance(a, b) * drift);
}

void counter_add_offset(struct counter *counter, struct lifetime life, const struct times *times)
{
    const cltick_time *start = &times->at[TIME_START];
    const cltick_time *end = &times->at[TIME_END];
    cl_long drift = drift_between(counter, life.enqueued, life.seen);
    cl_long least = (cl_long)(end->ns - end->error_ns - life.seen) - drift;
    cl_long most = (cl_long)(start->ns + start->error_ns - life.enqueued);
    drift = drift_between(counter, life.enqueued, counter->offset_time);
    cl_long old_least = (cl_long)((cl_ulong)counter->least_offset - (cl_ulong)drift);
    cl_long old_most = (cl_long)((cl_ulong)counter->most_offset + (cl_ulong)drift);
    bool agrees = counter->offset_time && old_least <= most && old_most >= least;
    counter->least_offset = agrees && old_least > least ? old_least : least;
    counter->most_offset = agrees && old_most < most ? old_most : most;
    counter->offset_time = life.enqueued;
}

struct estimate counter_at(const struct counter *counter, cl_ulong host_ns)
{
    if (!counter->offset_time)
        return (struct estimate){0};
    cl_ulong half = counter->most_offset > counter->least_offset
                        ? ((cl_ulong)counter->most_offset - (cl_ulong)counter->least_offset) / 2
                        : 0;
    return (struct estimate){host_ns + (cl_ulong)counter->least_offset + half,
                             half + 1 +
                                 (cl_ulong)drift_between(counter, host_ns, counter->offset_time)};
}
