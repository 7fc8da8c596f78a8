/* The second half of a tile's sweep: from its sums and its prefix to its results. */

#if CHAINED
#include "common/chain.cl"
#endif
#include "tile/fetch.cl"

/* Replaces each pack's sum by the fold of the tile's earlier packs. */
INLINE void tile_scan_sums(local shared_t *shared, carry_t before_stretch, int rows)
{
    sum_t running = carry_to_sum(before_stretch);
    FOR_ROWS (r) {
        sum_t next = shared->sums[LOCAL_ID * rows + r];
        shared->sums[LOCAL_ID * rows + r] = running;
        running = sum_combine(running, next);
    }
}

#ifdef STAGED
INLINE void tile_stage_rows(const call_t *c, local shared_t *shared, const held_t *held,
                            span_t span, int rows, bool whole, carry_t total)
{
    FOR_ROWS (r)
        row_stage(c, &shared->stage, &held->row[r], span, row_place(r), row_valid(span, r, whole),
                  held_marks(held, r), shared->sums[r * GROUP + LOCAL_ID], total);
}
#else
INLINE void tile_emit_rows(const call_t *c, local shared_t *shared, const held_t *held, span_t span,
                           int rows, bool whole, carry_t before)
{
    bool aligned = whole && results_aligned(c, span.first);
    FOR_ROWS (r)
        row_emit(c, &held->row[r], row_index(span, r), row_valid(span, r, whole), aligned,
                 held_marks(held, r), before, shared->sums[r * GROUP + LOCAL_ID]);
}
#endif

/* Gives the fold through the tile. When CHAINED, it finds `before` itself, unless it is `alone`. */
INLINE carry_t tile_sweep(const call_t *c, local shared_t *shared, uint tile, bool alone,
                          span_t span, int rows, carry_t before, carry_t all)
{
    held_t held;
    carry_t total;
    if (rows == ROWS)
        tile_fetch_ahead(c, span.first);
    carry_t before_stretch = tile_fold(c, shared, &held, span, rows, &total);
#if CHAINED
    if (LOCAL_ID == 0 && !alone)
        chain_announce(c, tile, total);
#endif
    tile_scan_sums(shared, before_stretch, rows);
    held_obscure(c, &held, rows);

#ifdef STAGED
    if (ROWS > 1 && rows > 1)
        group_barrier();
    if (span_is_whole(span, rows))
        tile_stage_rows(c, shared, &held, span, rows, true, total);
    else
        tile_stage_rows(c, shared, &held, span, rows, false, total);
#endif

#if CHAINED
    /* Two teams look back at once, one within the block and one over the blocks. */
    if (LOCAL_ID / TEAM == 0) {
        carry_t within_block = carry_identity();
        if (!alone)
            within_block = chain_within_block(c, tile, total);
        if (LOCAL_ID % TEAM == 0)
            shared->within_block = within_block;
    }
    if (LOCAL_ID / TEAM == (TEAMS > 1)) {
        carry_t before_block = carry_identity();
        if (!alone)
            before_block = chain_before_block(c, tile);
        if (LOCAL_ID % TEAM == 0)
            shared->before_block = before_block;
    }
    group_barrier();
    if (LOCAL_ID == 0)
        chain_conclude(c, tile, shared->before_block, shared->within_block, total);
    before = carry_combine(shared->before_block, shared->within_block);
#else
    (void)tile, (void)alone;
    group_barrier();
#endif

#ifdef STAGED
    stage_write(c, &shared->stage, span, before, total, all);
#else
    (void)all;
    if (span_is_whole(span, rows))
        tile_emit_rows(c, shared, &held, span, rows, true, before);
    else
        tile_emit_rows(c, shared, &held, span, rows, false, before);
#endif
    return carry_combine(before, total);
}

#if CHAINED
#include "tile/chained.cl"
#else

/* Nothing that the next tile writes before its first barrier is still being read by then. */
INLINE carry_t tile_emit(const call_t *c, local shared_t *shared, uint tile, carry_t before,
                         carry_t all)
{
    return tile_sweep(c, shared, tile, false, span_of_tile(c, tile, ROWS), ROWS, before, all);
}

#endif
