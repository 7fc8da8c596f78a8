/* A stable merge sort of rows, or of a whole array by the caller's comparator.
 * docs/sort-internals.md has the outline.
 *
 *   Arrays      input; output, values_input, values_output and output_indices (optional)
 *   Arguments   those of core/rows.cl; flip, unless HAS_LESS; most_chunks; with offsets
 *               window_weight and windows, else share_rows; on cores: core_items, tile
 *   Regions     scratch_keys, scratch_values, scratch_indices, spare_keys, tally, stretches,
 *               chunks, window_rows; on cores: cores
 *   Build keys  those of sort/rows.cl; HAS_LESS, or else KEY_IS_FLOAT
 *     TILE              On groups, the most items that a group sorts at once.
 *     EACH              On groups, a work-item's part of them.
 *     KEYS_IN_OUTPUT    The sorted keys are wanted.
 *     VALUE_UNIT_BYTES  Values move in accesses of this size; 0 if there are none.
 *     MERGES_AT_ONCE    See phases.cl.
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

#if CPU_ENGINE
#include "algorithms/merge_sort/cpu.cl"
#else
#include "algorithms/merge_sort/tile.cl"
#endif

/* Sorts the short rows, and each chunk of the long ones. With offsets that takes two launches,
 * since the first finds the long rows. */
INLINE void sort_tiles(const call_t *c, local tile_t *tile)
{
    bool of_chunks = sorts_chunks(c);
    ulong shares = of_chunks ? chunk_count(c) : share_count(c);
    if (get_global_id(0) == 0)
        tally_clear_passes(c);
    FOR_TASKS (share, shares) {
        ulong row = of_chunks ? 0 : share_first_row(c, share);
        ulong end = of_chunks ? 1 : share_first_row(c, share + 1);
        while (row < end) {
            batch_t batch = of_chunks ? batch_of_chunk(chunk_stretch(c, share))
                                      : batch_of_rows(c, tile, row, end);
            batch_sort(c, tile, &batch);
            row += batch.rows;
        }
    }
}

INLINE void chunk_merge(const call_t *c, local tile_t *tile, ulong n, uint pass)
{
    stretch_t stretch = merged_stretch(c, n, pass);
    if (stretch.items)
        stretch_merge(c, tile, &stretch);
}

KERNEL(sort)
{
    local tile_t tile;
    WITH_CALL(c, sort_tiles(c, &tile));
}

#if MERGES_AT_ONCE
#include "algorithms/merge_sort/phases.cl"

KERNEL(merge)
{
    local tile_t tile;
    local uint shared;
    WITH_CALL(c, phases_run(c, &tile, &shared));
}

#else

#define merged_count(c) (c->arg.pass < passes_for(c, LONGEST_ROW(c)) ? chunk_count(c) : 0)

INLINE void split_chunks(const call_t *c)
{
    ulong count = merged_count(c);
    FOR_SHARE (n, count)
        chunk_split(c, n, (uint)c->arg.pass);
}

INLINE void merge_chunks(const call_t *c, local tile_t *tile)
{
    for (ulong n = GROUP_ID, count = merged_count(c); n < count; n += get_num_groups(0))
        chunk_merge(c, tile, n, (uint)c->arg.pass);
}

KERNEL(split)
{
    WITH_CALL(c, split_chunks(c));
}

KERNEL(merge)
{
    local tile_t tile;
    WITH_CALL(c, merge_chunks(c, &tile));
}

#endif

#if ROWS_BY_OFFSETS
KERNEL(share)
{
    WITH_CALL(c, share_rows(c));
}
#endif
