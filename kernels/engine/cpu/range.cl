/* range_fold on one core. */
#include "engine/cpu/values.cl"

#ifdef output_index_TYPE

/* The next three functions take at least LANES items. A last vector overlaps the one before it. */

INLINE vector_lane overlapping_fold(const call_t *c, ulong begin, ulong end)
{
    vector_t extremes = vector_load(c, end - LANES);
#pragma clang loop unroll(disable)
    for (; begin + LANES < end; begin += LANES) {
        items_fetch(c, begin + ITEMS_AHEAD(RESULT_BYTES), LANES);
        extremes = vector_combine(extremes, vector_load(c, begin));
    }
    return (vector_lane)vector_fold(extremes).s[0];
}

/* The first item that is the extreme `best`, which any NaN is. It goes backwards, so that it needs
 * no branch. */
INLINE ulong extreme_find(const call_t *c, vector_lane best, ulong begin, ulong end)
{
    int16 places = (int)(end - begin - 1), lanes = __builtin_convertvector(LANE_NUMBERS, int16);
    int first = (int)(end - begin);
#pragma clang loop unroll(disable)
    do {
        first = MAX_OF(first - LANES, 0);
        vector_t items = vector_load(c, begin + (uint)first);
        flags_t is_extreme = items == best;
#if RESULT_IS_FLOAT
        is_extreme |= items != items;
#endif
        places = __builtin_convertvector(is_extreme, int16) ? lanes + first : places;
    } while (first);
    int8 eight = MIN_OF(places.lo, places.hi);
    int4 four = MIN_OF(eight.lo, eight.hi);
    four = MIN_OF(four, four.s2323);
    return begin + (uint)MIN_OF(four.s0, four.s1);
}

/* Narrows down to the first stretch that holds the extreme, and looks for the item there. */
INLINE carry_t many_fold(const call_t *c, ulong begin, ulong end)
{
    enum { LONG_STRETCH = 1 << 15, SHORT_STRETCH = 1 << 9 };
    sum_t best = sum_identity(c);
    if (end - begin <= SHORT_STRETCH)
        best.value.s[0] = (lane_t)overlapping_fold(c, begin, end);
    for (ulong stretch = end - begin > 4 * LONG_STRETCH ? LONG_STRETCH : SHORT_STRETCH;
         end - begin > SHORT_STRETCH; stretch = SHORT_STRETCH) {
        best = sum_identity(c);
        for (ulong i = begin; i < end; i += stretch)
            best = sum_combine(c, best, sum_of(values_fold(c, i, min(i + stretch, end)), i));
        begin = INDEX(best);
        end = min(begin + stretch, end);
    }
    ulong index = extreme_find(c, (vector_lane)best.value.s[0], MIN_OF(begin, end - LANES), end);
    return sum_of(value_load(c, index), index);
}

INLINE carry_t items_fold(const call_t *c, ulong begin, ulong end)
{
    if (begin + LANES <= end)
        return many_fold(c, begin, end);
    sum_t sum = sum_identity(c);
#pragma clang loop vectorize(disable) unroll(disable)
    for (ulong i = begin; i < end; i++)
        sum = sum_combine(c, sum, sum_of(value_load(c, i), i));
    return sum;
}

#else
#define items_fold values_fold
#endif

INLINE carry_t range_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
    (void)shared;
    return items_fold(c, begin, end);
}
