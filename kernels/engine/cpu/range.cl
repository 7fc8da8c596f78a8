/* range_fold on one core. */
#include "engine/cpu/values.cl"

#ifdef output_index_TYPE

/* The first item from `begin` on that `best` does not beat. */
INLINE ulong extreme_find(const call_t *c, value_t best, ulong begin, ulong end)
{
    enum { STEP = 64 };
    for (;; begin += STEP) {
        uint found = STEP, items = (uint)MIN_OF(end - begin, STEP);
#pragma clang loop unroll(disable)
        for (size_t k = 0; k < items; k++) {
            value_t value = value_load(c, begin + k);
            uint place = BEATS(best.s[0], value.s[0]) ? STEP : (uint)k;
            found = MIN_OF(found, place);
        }
        if (found < STEP || end - begin <= STEP)
            return begin + MIN_OF(found, items - 1);
    }
}

/* Narrows down to the first stretch that holds the extreme, and looks for the item there. */
INLINE carry_t items_fold(const call_t *c, ulong begin, ulong end)
{
    enum { LONG_STRETCH = 1 << 15, SHORT_STRETCH = 1 << 10 };
    sum_t best = sum_identity(c);
    if (begin >= end)
        return best;
    for (ulong stretch = end - begin > 4 * LONG_STRETCH ? LONG_STRETCH : SHORT_STRETCH;
         stretch >= SHORT_STRETCH; stretch /= LONG_STRETCH / SHORT_STRETCH) {
        best = sum_identity(c);
        for (ulong i = begin; i < end; i += stretch)
            best = sum_combine(c, best, sum_of(values_fold(c, i, min(i + stretch, end)), i));
        begin = INDEX(best);
        end = min(begin + stretch, end);
    }
    ulong index = extreme_find(c, best.value, begin, end);
    return sum_of(value_load(c, index), index);
}

#else
#define items_fold values_fold
#endif

INLINE carry_t range_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
    (void)shared;
    return items_fold(c, begin, end);
}
