/* The kernels that fold the whole input, in which each group takes an even share of the tiles. They
 * are a reduction, and the first launch of a tile scan that NEEDS_TOTAL. */
#include "collective/partials.cl"

/* The algorithm gives this, which one work-item calls with the fold of all items. */
INLINE void finish(const call_t *c, carry_t all);

INLINE void total_conclude(const call_t *c, carry_t total)
{
    if (NEEDS_TOTAL)
        carry_post((global ulong *)(c->status + STATUS_GRAND_TOTAL), 0, total);
    else
        finish(c, total);
}

INLINE uint share_count(const call_t *c)
{
    return min((uint)c->arg.groups, tile_count(c, TILE));
}

/* The engine gives shared_t and range_fold, unless the algorithm has its own way with a share. */
#ifndef HAS_SHARE_FOLD
INLINE carry_t share_fold(const call_t *c, local shared_t *shared, uint shares)
{
#if COMMUTES && !CPU_ENGINE
    /* Groups that take turns keep the whole device reading from one place, which is faster. */
    return tiles_fold(c, shared, bounds_of_tile(c, GROUP_ID, ROWS).first, (long)shares * TILE, 0,
                      c->count);
#else
    uint tiles = tile_count(c, TILE);
    return range_fold(c, shared, tile_begin(c, share_begin(GROUP_ID, shares, tiles), TILE),
                      tile_begin(c, share_begin(GROUP_ID + 1, shares, tiles), TILE));
#endif
}
#endif

/* Whether this group, having posted its partial result, folds them all. Without FORWARD_PROGRESS
 * that is the last to arrive, which then waits for no group, only for words already on their way.
 */
INLINE bool share_is_last(const call_t *c, local uint *ticket, uint shares)
{
    if (FORWARD_PROGRESS)
        return GROUP_ID == shares - 1;
    if (LOCAL_ID == 0)
        *ticket = ticket_draw(c, shares - (uint)get_num_groups(0));
    group_barrier();
    return *ticket == shares - 1;
}

INLINE void shares_fold(const call_t *c, local shared_t *shared, local uint *ticket)
{
    uint shares = share_count(c);
    if (GROUP_ID >= shares)
        return;
    carry_t total = share_fold(c, shared, shares);
    if (shares > 1) {
        if (LOCAL_ID == 0)
            carry_post(partial_slot(c, GROUP_ID), status_tag(c, false), total);
        if (!share_is_last(c, ticket, shares))
            return;
        total = partials_fold(c, &shared->group, 0, shares, false);
    }
    if (LOCAL_ID == 0)
        total_conclude(c, total);
}

KERNEL(fold)
{
    /* One variable, since PoCL 6 aborts on a local one that ends up unused. */
    local struct {
        shared_t fold;
        uint ticket;
    } shared;
    WITH_CALL(c, shares_fold(c, &shared.fold, &shared.ticket))
}
