/* A stable merge sort of rows, or of a whole array by the caller's comparator.
 * docs/sort-internals.md has the outline.
 *
 *   Arrays      input; output, values_input, values_output and output_indices (optional)
 *   Arguments   those of core/rows.cl; flip, unless HAS_LESS; most_chunks; with offsets
 *               window_weight and windows, else share_rows; on cores: tile, abreast,
 *               core_items, core_bytes
 *   Regions     scratch_keys, scratch_values, scratch_indices, spare_keys, tally, stretches,
 *               chunks, window_rows; on cores: cores
 *   Build keys  those of sort/rows.cl; HAS_LESS, or else KEY_IS_FLOAT
 *     TILE              On groups, the most items that a group sorts at once.
 *     EACH              On groups, a work-item's part of them.
 *     WAY_BITS          A pass merges so many runs at once, as a power of two: 2, or on groups 4.
 *     SPLITS            The chunks that a group splits. Having few spreads the loads over the
 *                       device.
 *     PREFETCHES        Groups ask the cache for the keys that come next, or arg.ahead items on.
 *     KEYS_IN_OUTPUT    The sorted keys are wanted.
 *     VALUE_UNIT_BYTES  Values move in accesses of this size; 0 if there are none.
 *     JOINS_PRELUDE     See phases.cl.
 *     TRACKS_ORIGINS    More has to move than the keys that are held. */
#include "algorithms/merge_sort/sizes.h"
#include "algorithms/sort/rows.cl"

/* Cores draw their tasks, which may differ much in length. */
#if CPU_ENGINE
#include "collective/status.cl"
#define TILE ((uint)c->arg.tile)
#define FOR_TASKS(n, count) for (ulong n; (n = ticket_draw(c, (uint)(count))) < (count);)
#else
#define FOR_TASKS(n, count) for (ulong n = GROUP_ID; n < (count); n += get_num_groups(0))
#endif

#include "algorithms/merge_sort/items.cl"
#include "algorithms/merge_sort/passes.cl"
#include "algorithms/merge_sort/split.cl"

#if CPU_ENGINE
#include "algorithms/merge_sort/cpu.cl"
#else
#include "algorithms/merge_sort/tile.cl"
#endif

/* Sorts a share of the short rows, or a chunk of a long one. */
INLINE void share_sort(const call_t *c, local tile_t *tile, ulong share, bool is_chunk)
{
    ulong row = is_chunk ? 0 : share_first_row(c, share);
    ulong end = is_chunk ? 1 : share_first_row(c, share + 1);
    while (row < end) {
        batch_t batch =
            is_chunk ? batch_of_chunk(chunk_stretch(c, share)) : batch_of_rows(c, tile, row, end);
        batch_sort(c, tile, &batch);
        row += batch.rows;
    }
}

INLINE void chunk_merge(const call_t *c, local tile_t *tile, ulong n, uint pass)
{
    stretch_t stretch = merged_stretch(c, n, pass);
#if PREFETCHES
    ulong later = n + (uint)c->arg.ahead / TILE;
    if (LOCAL_ID == GROUP - 1 && later < chunk_count(c))
        stretch_prefetch(c, STRETCHES_OF(c)[later]);
#endif
    if (stretch.items)
        stretch_merge(c, tile, &stretch);
}

#if JOINS_PRELUDE
#include "collective/prelude.cl"
#include "algorithms/merge_sort/phases.cl"

KERNEL(sort)
{
    local tile_t tile;
    local splits_t splits;
    local uint shared;
    WITH_CALL(c, AFTER_PRELUDE(c, share_rows(c), phases_run(c, &tile, &splits, &shared)));
}

#else

/* With offsets this takes two launches, since the first finds the long rows. */
INLINE void sort_tiles(const call_t *c, local tile_t *tile)
{
    ulong shares = sorts_chunks(c) ? chunk_count(c) : share_count(c);
    if (get_global_id(0) == 0)
        TALLY(c)->tangled_passes = 0;
    FOR_TASKS (share, shares)
        share_sort(c, tile, share, sorts_chunks(c));
}

#define merged_count(c) (c->arg.pass < passes_for(c, LONGEST_ROW(c)) ? chunk_count(c) : 0)

#if ROWS_BY_OFFSETS

KERNEL(share)
{
    WITH_CALL(c, share_rows(c));
}

/* Most passes turn out to have no work, so each gets just one launch. A group splits the chunks
 * that it merges. */
INLINE void split_and_merge(const call_t *c, local tile_t *tile, local splits_t *splits)
{
    ulong count = merged_count(c), groups = get_num_groups(0);
    ulong end = count * (GROUP_ID + 1) / groups;
    for (ulong first = count * GROUP_ID / groups; first < end; first += SPLITS) {
        uint chunks = (uint)min(end - first, (ulong)SPLITS);
        chunks_split(c, splits, first, chunks, (uint)c->arg.pass);
        for (uint n = 0; n < chunks; n++)
            chunk_merge(c, tile, first + n, (uint)c->arg.pass);
    }
}

KERNEL(merge)
{
    local tile_t tile;
    local splits_t splits;
    WITH_CALL(c, split_and_merge(c, &tile, &splits));
}

#else

INLINE void split_chunks(const call_t *c, local splits_t *splits)
{
    ulong count = merged_count(c);
    for (ulong n = GROUP_ID; n * SPLITS < count; n += get_num_groups(0))
        chunks_split(c, splits, n * SPLITS, SPLITS, (uint)c->arg.pass);
}

INLINE void merge_chunks(const call_t *c, local tile_t *tile)
{
    ulong count = merged_count(c);
    for (ulong n = GROUP_ID; n < count; n += get_num_groups(0))
        chunk_merge(c, tile, n, (uint)c->arg.pass);
}

KERNEL(split)
{
    local splits_t splits;
    WITH_CALL(c, split_chunks(c, &splits));
}

KERNEL(merge)
{
    local tile_t tile;
    WITH_CALL(c, merge_chunks(c, &tile));
}

#endif

KERNEL(sort)
{
    local tile_t tile;
    WITH_CALL(c, sort_tiles(c, &tile));
}

#endif
