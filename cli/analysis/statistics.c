#include "cli/analysis/statistics.h"

#include <math.h>

/* Standard deviations to each side of a 99% confidence interval. */
#define CONFIDENCE_Z 2.576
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
    row->measured = row->first.count;
    if (row->first.count == 0)
        return;
    row->median_ns = row->first.run_ns / row->first.count;
    row->p99_ns = row->median_low_ns = row->median_high_ns = row->median_ns;
    row->mean_wait_ns = row->first.wait_ns / row->first.count;
    row->total_ns = row->first.run_ns + row->median_ns * row->counts.estimated;
}

void statistics_settle(struct row *row)
{
    size_t count = utarray_len(&row->durations);
    if (count == 0) {
        settle_from_first_launches(row);
        return;
    }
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
    row->total_ns = row->first.run_ns + sum + (uint64_t)fmin(mean * skipped, MAX_TOTAL_NS);
    row->mean_wait_ns = row->wait_ns / count;
    row->measured = count;

    struct distribution distribution = {sorted, count, 1, (double)count};
    if (sample_count) {
        distribution.sample_weight += skipped / (double)sample_count;
        distribution.weight += skipped;
    }
    row->median_ns = quantile(&distribution, 0.5);
    row->p99_ns = quantile(&distribution, 0.99);
    /* The number of measurements below the true median is binomial, whatever their distribution. */
    double margin = CONFIDENCE_Z * 0.5 / sqrt((double)(sample_count ? sample_count : count));
    row->median_low_ns = quantile(&distribution, 0.5 - margin);
    row->median_high_ns = quantile(&distribution, 0.5 + margin);
    array_free(&row->durations);
}
