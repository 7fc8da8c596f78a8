/* range_fold on one core. */
#include "engine/cpu/values.cl"

#ifdef output_index_TYPE

/* Narrows down to the first stretch that holds the extreme, and in the end to the item. */
INLINE carry_t items_fold(const call_t *c, ulong begin, ulong end)
{
    sum_t best = sum_identity(c);
    for (ulong stretch = 1 << 15; stretch && begin < end; stretch /= 32) {
        best = sum_identity(c);
        for (ulong i = begin; i < end; i += stretch)
            best = sum_combine(c, best, sum_of(values_fold(c, i, min(i + stretch, end)), i));
        begin = INDEX(best);
        end = min(begin + stretch, end);
    }
    return best;
}

#else
#define items_fold values_fold
#endif

INLINE carry_t range_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
    (void)shared;
    return items_fold(c, begin, end);
}
