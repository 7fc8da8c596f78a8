#include "runtime/time/coverage.h"

#include "runtime/time/times.h"

#include <stdlib.h>
#include <string.h>

void coverage_finish(struct coverage *coverage)
{
    free(coverage->intervals);
}

bool coverage_reserve(struct coverage *coverage, size_t more)
{
    if (coverage->count + more <= coverage->capacity)
        return true;
    size_t live = coverage->count - coverage->first;
    if (2 * (live + more) > coverage->capacity) {
        struct interval *grown =
            reallocarray(coverage->intervals, 2 * (live + more), sizeof *grown);
        if (!grown)
            return false;
        coverage->intervals = grown;
        coverage->capacity = 2 * (live + more);
    }
    memmove(coverage->intervals, coverage->intervals + coverage->first,
            live * sizeof *coverage->intervals);
    coverage->first = 0;
    coverage->count = live;
    return true;
}

void coverage_add(struct coverage *coverage, cl_ulong start, cl_ulong end, cl_ulong horizon)
{
    struct interval *intervals = coverage->intervals;
    while (coverage->first < coverage->count && intervals[coverage->first].end < horizon)
        coverage->first++;

    /* The intervals from `low` up to `high` touch the new one, and merge with it. */
    size_t high = coverage->count;
    while (high > coverage->first && intervals[high - 1].start > end)
        high--;
    size_t low = high;
    for (; low > coverage->first && intervals[low - 1].end >= start; low--) {
        start = time_min(start, intervals[low - 1].start);
        end = time_max(end, intervals[low - 1].end);
        coverage->total -= intervals[low - 1].end - intervals[low - 1].start;
    }
    memmove(&intervals[low + 1], &intervals[high], (coverage->count - high) * sizeof *intervals);
    coverage->count = low + 1 + coverage->count - high;
    intervals[low] = (struct interval){start, end};
    coverage->total += end - start;
}
