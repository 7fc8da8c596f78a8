#include "runtime/time/correlation.h"

#include "runtime/os/clock.h"

#include <string.h>

/* How far apart two clocks' rates may be before that has been measured. */
#define UNMEASURED_DRIFT 1e-3
/* How much a measured rate may change, with temperature or NTP, in WANDER_PERIOD_NS. */
#define WANDER 5e-6
#define WANDER_PERIOD_NS 1e10
/* More than this is no drift but a jump: a suspend, or a clock that was set. */
#define JUMP 0.1

static double difference(cl_ulong a, cl_ulong b)
{
    return (double)(cl_long)(a - b);
}

static double magnitude(double value)
{
    return value < 0 ? -value : value;
}

bool correlation_has_jumped(const struct correlation *correlation, const struct anchor *next)
{
    if (correlation->count == 0)
        return false;
    const struct anchor *last = &correlation->anchors[correlation->count - 1];
    double host = difference(next->ns[SIDE_HOST], last->ns[SIDE_HOST]);
    double device = difference(next->ns[SIDE_DEVICE], last->ns[SIDE_DEVICE]);
    return host <= 0 || device <= 0 ||
           magnitude(device - host) > host * JUMP + (double)(last->error_ns + next->error_ns);
}

/* Drops the anchor that leaves the smallest gap relative to its age, so old ones grow sparse. */
static void thin(struct correlation *correlation, cl_ulong now)
{
    struct anchor *anchors = correlation->anchors;
    size_t victim = 1;
    double least = 0;
    for (size_t i = 1; i + 1 < correlation->count; i++) {
        double worth = difference(anchors[i + 1].ns[SIDE_HOST], anchors[i - 1].ns[SIDE_HOST]) /
                       difference(now, anchors[i].ns[SIDE_HOST]);
        if (i == 1 || worth < least) {
            victim = i;
            least = worth;
        }
    }
    correlation->count--;
    memmove(&anchors[victim], &anchors[victim + 1],
            (correlation->count - victim) * sizeof *anchors);
}

void correlation_add(struct correlation *correlation, struct anchor anchor)
{
    if (correlation_has_jumped(correlation, &anchor)) {
        correlation->before_jump = correlation->anchors[correlation->count - 1];
        correlation->count = 0;
    }
    if (correlation->count == CORRELATION_MAX_ANCHORS)
        thin(correlation, anchor.ns[SIDE_HOST]);
    correlation->anchors[correlation->count++] = anchor;
}

/* The other side's nanoseconds per nanosecond, less one. */
struct drift {
    double value;
    double error;
};

static struct drift drift_between(const struct anchor *a, const struct anchor *b,
                                  enum clock_side from)
{
    double baseline = difference(b->ns[from], a->ns[from]);
    double value = difference(b->ns[!from], a->ns[!from]) / baseline - 1;
    double noise = (double)(a->error_ns + b->error_ns) / magnitude(baseline);
    return (struct drift){value, noise + WANDER * (1 + magnitude(baseline) / WANDER_PERIOD_NS)};
}

/* A short baseline is noisy and a long one out of date: take the best that there is. */
static struct drift drift_near(const struct correlation *correlation, const struct anchor *anchor,
                               enum clock_side from)
{
    struct drift best = {0, UNMEASURED_DRIFT};
    for (size_t i = 0; i < correlation->count; i++) {
        if (&correlation->anchors[i] == anchor)
            continue;
        struct drift drift = drift_between(anchor, &correlation->anchors[i], from);
        bool contradicts = magnitude(drift.value - best.value) > drift.error + best.error;
        if (drift.error < best.error || (best.value == 0 && contradicts))
            best = drift;
    }
    return best;
}

static struct estimate project(const struct anchor *anchor, enum clock_side from, cl_ulong ns,
                               struct drift drift)
{
    double distance = difference(ns, anchor->ns[from]);
    cl_long step = (cl_long)(ns - anchor->ns[from] + (cl_ulong)(cl_long)(distance * drift.value));
    cl_ulong result = step < 0 ? time_minus(anchor->ns[!from], -(cl_ulong)step)
                               : anchor->ns[!from] + (cl_ulong)step;
    return (struct estimate){result,
                             anchor->error_ns + 1 + (cl_ulong)(magnitude(distance) * drift.error)};
}

struct estimate correlation_convert(const struct correlation *correlation, enum clock_side from,
                                    cl_ulong ns)
{
    const struct anchor *before = &correlation->anchors[correlation->count - 1];
    if (ns >= before->ns[from])
        return project(before, from, ns, drift_near(correlation, before, from));
    while (before > correlation->anchors && before->ns[from] > ns)
        before--;
    if (ns < before->ns[from])
        return project(before, from, ns, drift_near(correlation, before, from));

    const struct anchor *after = before + 1;
    const struct anchor *nearer = ns - before->ns[from] < after->ns[from] - ns ? before : after;
    return project(nearer, from, ns, drift_between(before, after, from));
}

struct estimate correlation_convert_old(const struct correlation *correlation, cl_ulong device_ns)
{
    return project(&correlation->before_jump, SIDE_DEVICE, device_ns,
                   (struct drift){0, UNMEASURED_DRIFT});
}
