/* The sort on groups: a survey, and then a pass for each place that varies. */
#include "sort/digits.cl"

#if CLASS_GPU
#include "sort/chain.cl"
#endif

#include "sort/survey.cl"

#if PTX
#include "sort/tile_warps.cl"
#else
#include "sort/tile_plain.cl"
#endif

#if CLASS_GPU
#include "sort/ranks.cl"
#else
#include "sort/one_tile.cl"
#endif

#if COUNTS_SUFFICE

KERNEL(fill)
{
    local group_t group;
    local uint starts[DIGITS];
    BEGIN_CALL(c);
    FOR_MY_DIGITS (d)
        starts[d] = survey_of(c)->totals[0][d];
    digits_scan(&group, starts);
    group_barrier();
    share_fill(c, starts);
    END_CALL();
}

#else

/* Finds where each digit's output begins. */
INLINE pass_t pass_begin(const call_t *c, local shared_t *shared, uint number, uint varying)
{
    pass_t pass = pass_of(c, number, varying);
    FOR_MY_DIGITS (d)
        shared->bases[d] = survey_of(c)->totals[pass.shift / 8][d];
    digits_scan(&shared->group, shared->bases);
    return pass;
}

#if CLASS_GPU
#include "sort/passes.cl"
#else
#include "sort/shares.cl"
#endif

#endif
