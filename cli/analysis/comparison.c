#include "cli/analysis/comparison.h"

#include "cli/analysis/statistics.h"

#include <math.h>

/* A trifle adds less than TRIFLE_SHARE of all device time, or TRIFLE_NS, or HICCUP_NS divided by
 * the number of launches. A hiccup is how long the system may hold up one launch. */
#define TRIFLE_SHARE 0.005
#define TRIFLE_NS 1e5
#define HICCUP_NS 2e7
/* A busy machine adds time that the medians do not show. Up to this much counts as noise. */
#define UNSEEN_NOISE 0.5
#define SCATTER_Z 2.576
#define LEAST_NOISE_OF_QUICKEST 0.05

enum { MANY_LAUNCHES = 30 };

double fraction_of_change(double old, double new)
{
    return old == new ? 0 : (new - old) / fmax(old, 1);
}

static bool is_trifle(double added_ns, uint64_t count, double all_ns)
{
    return added_ns <
           fmax(fmax(TRIFLE_SHARE * all_ns, TRIFLE_NS), HICCUP_NS / (double)MAX_OF(count, 1));
}

/* Other work on the machine only ever adds time, and spares some launches. So a true change also
 * shows among the quickest launches: `low` is the change there. */
static struct change judge(struct change change, double low, double added_ns, uint64_t count,
                           double all_ns)
{
    double fraction = fraction_of_change(change.old_ns, change.new_ns);
    change.noise = fmax(change.noise, 2 * (fraction > 0 ? fraction - low : low - fraction));
    change.least = fmin(fraction, low);
    change.verdict = fabs(fraction) <= change.noise       ? SAME
                     : fraction < 0                       ? FASTER
                     : is_trifle(added_ns, count, all_ns) ? SLOWER_BY_A_TRIFLE
                                                          : SLOWER;
    return change;
}

/* The change that both the minimum and the tenth percentile show. */
static double change_of_quickest(const struct figures *old, const struct figures *new)
{
    double least = fraction_of_change((double)old->min_ns, (double)new->min_ns);
    double tenth = fraction_of_change((double)old->p10_ns, (double)new->p10_ns);
    return fabs(least) < fabs(tenth) ? least : tenth;
}

struct change compare_launches(const struct pair *pair, double all_ns)
{
    const struct figures *old = &pair->old->figures;
    const struct figures *new = &pair->new->figures;
    uint64_t count = pair->new->counts.timed;
    double low = change_of_quickest(old, new);
    struct change medians = {(double)old->median_ns, (double)new->median_ns,
                             .noise = statistics_noise(old, new)};
    medians = judge(medians, low, (medians.new_ns - medians.old_ns) * (double)count, count, all_ns);
    if (medians.verdict != SAME || MIN_OF(old->measured, new->measured) < MANY_LAUNCHES)
        return medians;

    /* On a busy machine the medians say little, but the quickest launches often lie close together.
     */
    double spread = fraction_of_change((double)old->min_ns, (double)old->p10_ns) +
                    fraction_of_change((double)new->min_ns, (double)new->p10_ns);
    struct change quickest = {(double)old->p10_ns, (double)new->p10_ns,
                              .noise = fmax(2 * spread, LEAST_NOISE_OF_QUICKEST),
                              .is_of_quickest = true};
    quickest =
        judge(quickest, low, (quickest.new_ns - quickest.old_ns) * (double)count, count, all_ns);
    return fabs(low) > quickest.noise ? quickest : medians;
}

static void add_side(const struct row *row, double *total_ns, double *typical_ns, double *low_ns,
                     double *squared_scatter)
{
    if (!row)
        return;
    const struct figures *figures = &row->figures;
    /* A first launch may include compiling, which depends on the driver's cache. */
    double first_excess_ns =
        fmax((double)row->first.run_ns - (double)(figures->median_ns * row->first.count), 0);
    *total_ns += (double)figures->total_ns;
    *typical_ns += (double)figures->median_ns * (double)row->counts.timed;
    *low_ns += (double)figures->min_ns * (double)row->counts.timed;
    *squared_scatter +=
        figures->scatter_ns * figures->scatter_ns + first_excess_ns * first_excess_ns;
}

void totals_add(struct totals *totals, const struct pair *pair)
{
    add_side(pair->old, &totals->old_ns, &totals->old_typical_ns, &totals->old_low_ns,
             &totals->squared_scatter);
    add_side(pair->new, &totals->new_ns, &totals->new_typical_ns, &totals->new_low_ns,
             &totals->squared_scatter);
    const struct row *one = pair->old ? pair->old : pair->new;
    const struct row *other = pair->new ? pair->new : pair->old;
    if (one->figures.measured && other->figures.measured)
        totals->noise_ns += statistics_noise(&one->figures, &other->figures) *
                            (double)one->figures.median_ns * (double)one->counts.timed;
    if (!pair->new)
        return;
    /* A size that is new has only its own times, so it is left to compare_totals. */
    if (pair->old && pair->old->figures.measured) {
        const struct row *priced =
            compare_launches(pair, 0).verdict == FASTER ? pair->new : pair->old;
        totals->new_work_ns += (double)priced->figures.median_ns * (double)pair->new->counts.timed;
    }
    totals->count += pair->new->counts.timed;
}

double added_work(const struct totals *totals, double all_ns)
{
    bool is_small = is_trifle(totals->new_work_ns - totals->old_typical_ns, totals->count, all_ns);
    return is_small ? 0 : fraction_of_change(totals->old_typical_ns, totals->new_work_ns);
}

struct change compare_totals(const struct totals *totals, double all_ns)
{
    struct change typical = {totals->old_typical_ns, totals->new_typical_ns,
                             .noise = totals->noise_ns / fmax(totals->old_typical_ns, 1)};
    typical = judge(typical, fraction_of_change(totals->old_low_ns, totals->new_low_ns),
                    typical.new_ns - typical.old_ns, totals->count, all_ns);

    /* The real totals also hold the launches that were far from their median. */
    double fraction = fraction_of_change(totals->old_ns, totals->new_ns);
    double typical_fraction = fraction_of_change(typical.old_ns, typical.new_ns);
    double tail_noise =
        UNSEEN_NOISE + SCATTER_Z * sqrt(totals->squared_scatter) / fmax(totals->old_ns, 1);
    struct change real = {totals->old_ns, totals->new_ns,
                          .noise = tail_noise + fmin(typical.noise, UNSEEN_NOISE)};
    if (typical.verdict != SLOWER && fabs(fraction - typical_fraction) > real.noise)
        return judge(real, fraction, real.new_ns - real.old_ns, totals->count, all_ns);
    real.least = fmin(typical.least, fraction);
    real.verdict =
        fraction * typical_fraction > 0 && fabs(fraction) > typical.noise ? typical.verdict : SAME;
    real.noise = real.verdict == SAME ? fmax(real.noise, fabs(fraction)) : typical.noise;
    return real;
}

/* Times on the host vary too much to be believed alone, so the program must also have changed what
 * it asks for. */
struct change compare_transfers(const struct pair *pair, double all_ns)
{
    const struct row *old = pair->old;
    const struct row *new = pair->new;
    struct change change = {(double)old->wall_ns, (double)new->wall_ns, .noise = UNSEEN_NOISE};
    double fraction = fraction_of_change(change.old_ns, change.new_ns);
    double asked =
        fmax(fraction_of_change((double)old->counts.enqueued, (double)new->counts.enqueued),
             fraction_of_change((double)old->bytes, (double)new->bytes));
    /* A halving is as large a change as a doubling. */
    if (fraction < 0)
        change.noise = UNSEEN_NOISE / (1 + UNSEEN_NOISE);
    change = judge(change, fraction, change.new_ns - change.old_ns, 1, all_ns);
    change.least = fmin(change.least, asked);
    return change;
}
