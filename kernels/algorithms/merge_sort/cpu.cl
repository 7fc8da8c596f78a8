/* The merge sort on cores. A core takes one row or chunk at a time, or arg.abreast neighbouring
 * rows, or a batch of very short ones.
 *
 *   Build keys  SORTS_BARE_KEYS  Only keys of 4 or 8 bytes move, and their arrays are packed. */
#include "algorithms/merge_sort/cpu_merge.cl"

#define CORE_SLOTS(c) MERGE_SORT_CORE_SLOTS((c)->arg.core_items)
#define CORE_MEMORY(c) (WORK(c, cores) + GROUP_ID * (c)->arg.core_bytes)

#define MAY_RANK_ROWS (ROWS_CONSECUTIVE && !ROWS_BY_OFFSETS && !HAS_LESS && !SORTS_BARE_KEYS)
#if MAY_RANK_ROWS
#define ranks_rows(c) ((c)->arg.row_length <= MERGE_SORT_LONGEST_RANKED)
#else
#define ranks_rows(c) false
#endif

#if SORTS_BARE_KEYS
#include "algorithms/merge_sort/cpu_bare.cl"
#else
#include "algorithms/merge_sort/cpu_hands.cl"
#endif

/* Whether a merge reads and writes the arrays themselves, and not a core's copies. */
#if HAS_LESS && !TRACKS_ORIGINS
#define MERGES_DIRECTLY (input_PACKED && output_PACKED)
#else
#define MERGES_DIRECTLY SORTS_BARE_KEYS
#endif

typedef uint tile_t;

typedef struct {
    stretch_t stretch;
    uint rows;
} batch_t;

INLINE batch_t batch_of_chunk(stretch_t chunk)
{
    batch_t batch = {chunk, 1};
    return batch;
}

INLINE batch_t batch_of_rows(const call_t *c, local tile_t *tile, ulong row, ulong end)
{
    (void)tile, (void)end;
    ulong length = row_extent(c, row).length;
    batch_t batch;
    batch.rows = 1;
#if ROWS_BY_OFFSETS
    if (length > TILE)
        row_list_chunks(c, tile, row);
#elif SORTS_BARE_KEYS && !ROWS_CONSECUTIVE
    ulong neighbours = c->arg.row_inner - (uint)row % (uint)c->arg.row_inner;
    batch.rows = (uint)min(min(end - row, neighbours), c->arg.abreast);
#elif MAY_RANK_ROWS
    if (ranks_rows(c)) {
        batch.rows = (uint)min(end - row, MERGE_SORT_RANKED_ITEMS / MAX_OF(length, 1));
        batch.stretch = rows_stretch(c, row, batch.rows, batch.rows * (uint)length);
        return batch;
    }
#endif
    batch.stretch = rows_stretch(c, row, batch.rows, length > TILE ? 0 : (uint)length);
    return batch;
}

INLINE void batch_sort(const call_t *c, local tile_t *tile, const batch_t *batch)
{
    (void)tile;
    stretch_sort(c, &batch->stretch);
}

INLINE void stretch_merge(const call_t *c, local tile_t *tile, const stretch_t *stretch)
{
    (void)tile;
    ulong cut = stretch->cuts[0], items = stretch->items;
#if MERGES_DIRECTLY
    hand_t from = {(global held_t *)keys_of(c, stretch->from_side).start + stretch->first, 0};
    hand_t to = {(global held_t *)keys_of(c, TO_SIDE(stretch)).start + stretch->first, 0};
    ulong a = stretch->from[0], b = stretch->from[1];
    hand_merge(c, to, stretch->to, from, (merge_t){a, a + cut, b, b + items - cut});
#else
    hand_load(c, stretch);
    hand_merge(c, hand_of(c, 1), 0, hand_of(c, 0), (merge_t){0, cut, cut, items});
    hand_store(c, stretch, hand_of(c, 1));
#endif
}
