/* The kernels in which each group takes an even share of the tiles: reductions, and sweeps that do
 * not wait. The class's engine gives shared_t, range_fold and tile_emit; the algorithm gives
 * finish, which one work-item calls with the fold of all items. */
#include "common/partials.cl"

INLINE uint share_count(const call_t *c)
{
    return min((uint)c->word.groups, tile_count(c, TILE));
}

KERNEL(fold)
{
    local shared_t shared;
    BEGIN_CALL(c);
    uint shares = share_count(c);
    if (GROUP_ID >= shares)
        return;
#if COMMUTES && !EMITS && !CLASS_CPU
    /* Groups that take turns keep the whole device reading from one place, which is faster. */
    carry_t total = tiles_fold(c, &shared, span_of_tile(c, GROUP_ID, ROWS).first,
                               (long)shares * TILE, 0, c->count);
#else
    uint tiles = tile_count(c, TILE);
    carry_t total =
        range_fold(c, &shared, tile_begin(c, share_begin(GROUP_ID, shares, tiles), TILE),
                   tile_begin(c, share_begin(GROUP_ID + 1, shares, tiles), TILE));
#endif
    bool alone = !EMITS && shares == 1;
    if (LOCAL_ID == 0 && !alone)
        carry_post(partial_slot(c, GROUP_ID), status_tag(c, false), total);

#if !EMITS && PTX
    /* The last group waits for the others, which wait for nothing. */
    if (GROUP_ID != shares - 1)
        return;
    if (!alone)
        total = partials_fold(c, &shared.group, 0, shares, false);
    alone = true;
#elif !EMITS && !CLASS_PORTABLE
    /* The last group to get here folds the partial results. */
    if (LOCAL_ID == 0) {
        shared.ticket = alone ? 0 : atomic_inc(status_counter(c, 0));
        if (!alone && shared.ticket == shares - 1)
            atomic_xchg(status_counter(c, 0), 0);
    }
    group_barrier();
    if (shared.ticket != shares - 1)
        return;
    if (!alone)
        total = partials_fold(c, &shared.group, 0, shares, false);
    alone = true;
#endif
    if (LOCAL_ID == 0 && alone)
        finish(c, total);
    END_CALL();
}

#if EMITS

KERNEL(sweep)
{
    local shared_t shared;
    BEGIN_CALL(c);
    uint tiles = tile_count(c, TILE), shares = share_count(c);
    if (GROUP_ID >= shares)
        return;
    carry_t all = NEEDS_TOTAL ? partials_fold(c, &shared.group, 0, shares, true) : carry_identity();
    carry_t carry = partials_fold(c, &shared.group, 0, GROUP_ID, true);
    uint end = share_begin(GROUP_ID + 1, shares, tiles);
    for (uint tile = share_begin(GROUP_ID, shares, tiles); tile < end; tile++) {
        carry = tile_emit(c, &shared, tile, carry, all);
        /* Behind the loop, PoCL's work-group compiler can lose this. */
        if (LOCAL_ID == 0 && tile == tiles - 1)
            finish(c, carry);
    }
}

#elif CLASS_PORTABLE

KERNEL(conclude)
{
    local shared_t shared;
    BEGIN_CALL(c);
    uint shares = share_count(c);
    carry_t total = partials_fold(c, &shared.group, 0, shares > 1 ? shares : 0, true);
    if (LOCAL_ID == 0 && shares > 1)
        finish(c, total);
    END_CALL();
}

#endif
