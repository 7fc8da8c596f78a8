/* The sort on groups, after Onesweep (Adinets and Merrill, 2022): one reading counts the digits of
 * every place, and then each place that varies takes one pass. Or only the top ones do, and the
 * rest is done in local memory (compare Stehle and Jacobsen, 2017). */
#include "algorithms/sort/tile/digits.cl"
#include "algorithms/sort/tile/lookback.cl"
#include "algorithms/sort/tile/histogram.cl"
#include "algorithms/sort/tile/small.cl"

#if COUNTS_SUFFICE

INLINE void bytes_fill(const call_t *c, local group_t *group, local uint *starts)
{
    FOR_MY_DIGITS (d)
        starts[d] = digit_histogram(c)->totals[0][d];
    digits_scan(c, group, starts);
    group_barrier();
    share_fill(c, starts);
}

KERNEL(fill)
{
    local group_t group;
    local uint starts[DIGITS];
    WITH_CALL(c, bytes_fill(c, &group, starts))
}

#else
#include "algorithms/sort/tile/scatter.cl"
#include "algorithms/sort/tile/route.cl"
#include "algorithms/sort/tile/passes.cl"
#endif

#if SPLITS
#include "algorithms/sort/tile/finish.cl"
#endif
