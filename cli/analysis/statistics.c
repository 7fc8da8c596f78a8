#include "cli/analysis/statistics.h"

#include <math.h>

/* Standard deviations to each side of a 99% confidence interval. */
#define CONFIDENCE_Z 2.576
/* The same in Student's distribution, for the mean of PHASE_COUNT values. */
#define CONFIDENCE_T 3.499
/* What one launch may differ by between runs, where there are too few to tell. */
#define FEW_LAUNCHES_NOISE 0.5
#define MAX_TOTAL_NS 0x1p62

/* A stored duration is shifted up to make room for this bit. */
enum { IN_SAMPLE = 1 };

void statistics_add(struct row *row, uint64_t duration_ns, bool in_sample)
{
    uint64_t stored = duration_ns << 1 | in_sample;
    utarray_push_back(&row->durations, &stored);
}

static int compare_durations(const void *a, const void *b)
{
    return ORDER_OF(*(const uint64_t *)a, *(const uint64_t *)b);
}

struct distribution {
    const uint64_t *sorted;
    size_t count;
    /* How many launches each one in the sample stands for, and how many all of them do. */
    double sample_weight;
    double weight;
};

/* The shortest duration that at least `fraction` of the launches do not exceed. */
static uint64_t quantile(const struct distribution *distribution, double fraction)
{
    double wanted = fraction * distribution->weight;
    size_t i = 0;
    for (double seen = 0; i + 1 < distribution->count; i++) {
        seen += distribution->sorted[i] & IN_SAMPLE ? distribution->sample_weight : 1;
        if (seen >= wanted)
            break;
    }
    return distribution->sorted[i] >> 1;
}

static void settle_from_first_launches(struct row *row)
{
    if (row->first.count == 0)
        return;
    uint64_t mean = row->first.run_ns / row->first.count;
    row->figures = (struct figures){.measured = row->first.count,
                                    .total_ns = row->first.run_ns + mean * row->counts.estimated,
                                    .min_ns = mean,
                                    .p10_ns = mean,
                                    .median_ns = mean,
                                    .p99_ns = mean,
                                    .max_ns = mean,
                                    .median_low_ns = mean,
                                    .median_high_ns = mean};
}

static void settle_shape(struct figures *figures, const uint64_t *sorted, size_t count)
{
    figures->min_ns = sorted[0] >> 1;
    figures->max_ns = sorted[count - 1] >> 1;
    double edge = (double)MAX_OF(figures->min_ns, 1);
    double ratio = pow((double)figures->max_ns / edge, 1.0 / HISTOGRAM_BINS);
    double squares = 0;
    for (size_t i = 0, bin = 0; i < count; i++) {
        double duration = (double)(sorted[i] >> 1);
        for (; bin + 1 < HISTOGRAM_BINS && duration > edge * ratio; bin++)
            edge *= ratio;
        figures->histogram[bin]++;
        squares +=
            (duration - (double)figures->median_ns) * (duration - (double)figures->median_ns);
    }
    figures->scatter_ns = sqrt(squares);
}

static void settle_phases(struct row *row, uint64_t *durations, size_t count)
{
    for (size_t phase = 0; phase < PHASE_COUNT && count >= 3 * PHASE_COUNT; phase++) {
        size_t first = count * phase / PHASE_COUNT;
        size_t length = count * (phase + 1) / PHASE_COUNT - first;
        qsort(durations + first, length, sizeof *durations, compare_durations);
        row->figures.phase_median_ns[phase] = MAX_OF(durations[first + length / 2] >> 1, 1);
    }
}

void statistics_settle(struct row *row)
{
    size_t count = utarray_len(&row->durations);
    if (count == 0) {
        settle_from_first_launches(row);
        return;
    }
    settle_phases(row, ARRAY_ITEMS(uint64_t, &row->durations), count);
    array_sort(&row->durations, compare_durations);
    const uint64_t *sorted = ARRAY_ITEMS(uint64_t, &row->durations);
    uint64_t sum = 0;
    uint64_t sample_sum = 0;
    size_t sample_count = 0;
    for (size_t i = 0; i < count; i++) {
        sum += sorted[i] >> 1;
        sample_sum += sorted[i] & IN_SAMPLE ? sorted[i] >> 1 : 0;
        sample_count += sorted[i] & IN_SAMPLE;
    }
    double skipped = (double)row->counts.estimated;
    double mean =
        sample_count ? (double)sample_sum / (double)sample_count : (double)sum / (double)count;
    row->figures.total_ns = row->first.run_ns + sum + (uint64_t)fmin(mean * skipped, MAX_TOTAL_NS);
    row->figures.measured = count;

    struct distribution distribution = {sorted, count, 1, (double)count};
    if (sample_count) {
        distribution.sample_weight += skipped / (double)sample_count;
        distribution.weight += skipped;
    }
    row->figures.median_ns = quantile(&distribution, 0.5);
    row->figures.p10_ns = quantile(&distribution, 0.1);
    row->figures.p99_ns = quantile(&distribution, 0.99);
    /* The number of measurements below the true median is binomial, whatever their distribution. */
    double margin = CONFIDENCE_Z * 0.5 / sqrt((double)(sample_count ? sample_count : count));
    row->figures.median_low_ns = quantile(&distribution, 0.5 - margin);
    row->figures.median_high_ns = quantile(&distribution, 0.5 + margin);
    settle_shape(&row->figures, sorted, count);
    array_free(&row->durations);
}

uint64_t row_mean_wait_ns(const struct row *row)
{
    uint64_t later = row->counts.timed - row->counts.estimated - row->first.count;
    return later              ? row->wait_ns / later
           : row->first.count ? row->first.own_wait_ns / row->first.count
                              : 0;
}

/* How far the medians must lie apart for their confidence intervals to part. */
static double scatter(const struct figures *old, const struct figures *new)
{
    const struct figures *low = new->median_ns >= old->median_ns ? old : new;
    const struct figures *high = low == old ? new : old;
    uint64_t reach = low->median_high_ns - low->median_ns + high->median_ns - high->median_low_ns;
    return (double)reach / (double)MAX_OF(old->median_ns, 1);
}

/* Many launches make those intervals tiny, though a machine's speed wanders. That shows in how much
 * the change differs from phase to phase, while a trend that both runs share cancels out. */
static double wander(const struct figures *old, const struct figures *new)
{
    if (!old->phase_median_ns[0] || !new->phase_median_ns[0])
        return FEW_LAUNCHES_NOISE / sqrt((double)MIN_OF(old->measured, new->measured));
    double sum = 0;
    double squares = 0;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
        double change =
            log((double)new->phase_median_ns[phase] / (double)old->phase_median_ns[phase]);
        sum += change;
        squares += change * change;
    }
    double variance = fmax(squares - sum * sum / PHASE_COUNT, 0) / (PHASE_COUNT - 1);
    return expm1(CONFIDENCE_T * sqrt(variance / PHASE_COUNT));
}

double statistics_noise(const struct figures *old, const struct figures *new)
{
    return fmax(scatter(old, new), wander(old, new));
}
