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

/* Everything, for at most one tile. */
KERNEL(small)
{
    local shared_t shared;
    local uint varying;
    BEGIN_CALL(c);
    if (LOCAL_ID == 0)
        varying = 0;
    group_barrier();
    side_t input = side_of(c, SIDE_INPUT);
    order_t differences = 0;
    for (uint i = (uint)LOCAL_ID; i < c->count; i += GROUP)
        differences |= key_order(c, key_get(&input, i)) ^ key_order(c, key_get(&input, 0));
    uint places = 0;
    FOR_UNROLLED (uint place = 0; place < PLACES; place++)
        places |= (uint)(order_digit(differences, 8 * place) != 0) << place;
    if (places)
        atomic_or(&varying, places);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint sorting = popcount(varying);
    tile_t only = {0, 0, (uint)c->count};
    for (uint number = 0; number < sorting; number++) {
        pass_t pass = pass_of(c, number, varying);
        tile_sort(c, &shared, &pass, only, true);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    pass_t last = pass_of(c, sorting, varying);
    if (last.copies)
        items_copy(&last.to, &last.from, (ulong)LOCAL_ID, c->count, GROUP);
    barrier(CLK_GLOBAL_MEM_FENCE);
    values_follow(c);
    END_CALL();
}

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
