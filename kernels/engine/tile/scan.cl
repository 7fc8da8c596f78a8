/* A tile scan on groups: each folds a tile, looks back for its prefix, and emits its results. */
#include "collective/lookback.cl"
#include "engine/tile/prefetch.cl"

#ifdef STAGED
/* The algorithm gives stage_t and these. One puts the results of the pack at place k in local
 * memory while the tile's prefix is still unknown, and the other writes them all out. */
INLINE void row_stage(const call_t *c, local stage_t *stage, const row_t *row, bounds_t bounds,
                      int k, uint valid, uint marks, sum_t before_pack, carry_t total);
INLINE void stage_write(const call_t *c, local const stage_t *stage, bounds_t bounds,
                        carry_t before, carry_t total, carry_t all);
#else
/* The algorithm gives this, which writes a pack's results. `aligned` is as for pack_store. */
INLINE void row_emit(const call_t *c, const row_t *row, ulong i, uint valid, bool aligned,
                     uint marks, carry_t before_tile, sum_t before_pack);
#endif

typedef struct {
#ifdef STAGED
    stage_t stage;
#endif
    shared_t fold;
    lookback_t lookback;
    uint ticket;
} scan_shared_t;

STATIC_ASSERT(the_host_knows_the_local_memory,
              sizeof(scan_shared_t) <= TILE_SCAN_LOCAL_BYTES(ROWS * GROUP, PACK_LOCAL_BYTES, GROUP,
                                                             SUBGROUP_SIZE, CARRY_BYTES));

/* Replaces each pack's sum by the fold of the tile's earlier packs. */
INLINE void tile_scan_sums(const call_t *c, local shared_t *shared, carry_t before_stretch,
                           int rows)
{
    sum_t running = carry_to_sum(before_stretch);
    FOR_ROWS (r) {
        sum_t next = shared->sums[LOCAL_ID * rows + r];
        shared->sums[LOCAL_ID * rows + r] = running;
        running = sum_combine(c, running, next);
    }
}

#ifndef STAGED
INLINE void tile_emit_rows(const call_t *c, local scan_shared_t *shared, const held_t *held,
                           bounds_t bounds, int rows, bool whole, carry_t before)
{
    bool aligned = whole && output_pack_aligned(c, bounds.first);
    FOR_ROWS (r)
        row_emit(c, &held->row[r], row_index(bounds, r), row_valid(bounds, r, whole), aligned,
                 held_marks(held, r), before, shared->fold.sums[r * GROUP + LOCAL_ID]);
}
#endif

/* All that can be done without the tile's prefix. Gives its total. */
INLINE carry_t tile_prepare(const call_t *c, local scan_shared_t *shared, held_t *held, uint tile,
                            bool announces, bounds_t bounds, int rows)
{
    carry_t total;
    carry_t before_stretch = tile_fold(c, &shared->fold, held, bounds, rows, &total);
    if (LOCAL_ID == 0 && announces)
        lookback_announce(c, tile, total);
    tile_scan_sums(c, &shared->fold, before_stretch, rows);
    held_obscure(c, held, rows);
#ifdef STAGED
    if (ROWS > 1 && rows > 1)
        group_barrier();
    FOR_ROWS (r)
        row_stage(c, &shared->stage, &held->row[r], bounds, pack_place(bounds, r),
                  row_valid(bounds, r, bounds_are_whole(bounds, rows)), held_marks(held, r),
                  shared->fold.sums[r * GROUP + LOCAL_ID], total);
#endif
    return total;
}

/* A lone tile has no status buffer. If the look-back misses a tile, the group drops its own, runs
 * the same code on the missing one, and starts again: that needs no more registers, and gives the
 * very bits that the owner would. */
INLINE void tile_scan(const call_t *c, local scan_shared_t *shared, uint mine, bounds_t bounds,
                      int rows)
{
    bool is_last = bounds.first + bounds.end >= (long)c->count, alone = mine == 0 && is_last;
    held_t held;
    carry_t total = carry_identity(c), before = carry_identity(c);
    if (rows == ROWS)
        tile_prefetch(c, bounds.first);
    for (uint tile = mine; tile != NO_TILE;) {
        bool withholds = tile == mine && IS_WITHHELD(mine);
        carry_t folded =
            tile_prepare(c, shared, &held, tile, !alone && !withholds,
                         FORWARD_PROGRESS ? bounds : bounds_of_tile(c, tile, rows), rows);
        if (tile == mine)
            total = folded;
        uint missing = NO_TILE;
        if (alone && !EMULATES_GROUPS)
            group_barrier();
        else
            missing = lookback(c, &shared->lookback, mine, total, &before);
        tile = FORWARD_PROGRESS ? NO_TILE : tile == mine || missing != NO_TILE ? missing : mine;
        if (!FORWARD_PROGRESS && (EMULATES_GROUPS || tile == mine))
            group_barrier();
    }

#ifdef STAGED
    stage_write(c, &shared->stage, bounds, before, total, GRAND_TOTAL(c));
#else
    if (bounds_are_whole(bounds, rows))
        tile_emit_rows(c, shared, &held, bounds, rows, true, before);
    else
        tile_emit_rows(c, shared, &held, bounds, rows, false, before);
#endif
    if (LOCAL_ID == 0 && is_last)
        finish(c, carry_combine(c, before, total));
}

#include "engine/tile/launch.cl"
