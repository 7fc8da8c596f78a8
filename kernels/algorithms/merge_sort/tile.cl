/* The merge sort on groups. Each work-item sorts up to EACH items of one row in its registers, and
 * the work-items of a row then merge their runs in pairs through local memory. */

#if ROWS_BY_OFFSETS
#include "engine/folds/counts.cl"

#include "collective/group.cl"
#endif

/* Keeps the rows of a tile in separate banks whatever their length. */
#define SPREAD(position) ((position) + (WHOLE_ARRAY ? 0 : (position) / 32))
/* Rows of up to each of these lengths have shorter code. */
#define SHORT_ROW 8
#define LONGER_ROW 12
#define LONGEST_SHORT_ROW 18
#define FOR_EACH(j) FOR_HELD (uint j = 0; j < EACH; j++)

/* An item that is set only under a condition would keep its register through all outer loops. */
#define HELD_CLEAR(array, zero)                                                                    \
    FOR_EACH (j)                                                                                   \
    (array)[j] = (zero)

typedef struct {
    held_t keys[MERGE_SORT_SLOTS(GROUP, EACH)];
    ushort origins[TRACKS_ORIGINS ? MERGE_SORT_SLOTS(GROUP, EACH) : 1];
#if ROWS_BY_OFFSETS
    group_t group;
    /* For each of the next rows: the work-items up to its end, and its first position. */
    uint lane_ends[GROUP], row_starts[GROUP + 1];
    uint longest, first_slot;
#elif HAS_LESS
    uint splits[GROUP], tangled;
#endif
} tile_t;

/* A work-item's items, and where in their row, or the tile's part of it, they were. */
typedef struct {
    held_t keys[EACH];
    uint origins[EACH];
} hand_t;

#include "algorithms/merge_sort/tile_merge.cl"
#include "algorithms/merge_sort/tile_move.cl"

/* The rows that a tile takes at once. */
typedef struct {
    stretch_t stretch;
    /* `longest` may be 0 if the rows are all short. */
    uint rows, longest;
    /* This work-item's row: its first position and length, and which of its work-items this is. */
    uint start, length, lane;
    /* How many of the rows that follow are this group's too, up to GROUP. */
    uint later_rows;
} batch_t;

INLINE batch_t batch_of_chunk(stretch_t chunk)
{
    batch_t batch = {chunk, 1, chunk.items, 0, chunk.items, (uint)LOCAL_ID, 0};
    return batch;
}

#if ROWS_BY_OFFSETS

INLINE uint rows_ending_by(local tile_t *tile, uint lanes)
{
    uint rows = 0;
    FOR_HELD (uint step = GROUP / 2; step; step /= 2)
        rows += tile->lane_ends[rows + step - 1] <= lanes ? step : 0;
    return rows + (tile->lane_ends[rows] <= lanes);
}

/* Takes as many rows as there are work-items for. A row that is long, or whose offsets decrease,
 * makes an empty batch of its own. */
INLINE batch_t batch_of_rows(const call_t *c, local tile_t *tile, ulong row, ulong end)
{
    uint me = (uint)LOCAL_ID;
    carry_t total;
    ulong first = row_first(c, row), mine = row_first(c, min(row + me, end));
    ulong length = row + me < end ? row_first(c, row + me + 1) - mine : ULONG_MAX;
    uint lanes = length > TILE ? GROUP + 1 : DIVIDE_UP((uint)length, EACH);
    uint lane_end = (uint)group_scan(c, &tile->group, lanes, &total) + lanes;
    tile->lane_ends[me] = lane_end;
    tile->row_starts[me + 1] = (uint)(mine + length - first);
    if (me == 0)
        tile->row_starts[0] = tile->longest = 0;
    group_barrier();
    if (lane_end <= GROUP && length > MIN_OF(SHORT_ROW, EACH))
        atomic_max(&tile->longest, (uint)length);
    /* Often each row has one work-item, and nothing needs to be sought. */
    uint rows = total <= GROUP ? GROUP : rows_ending_by(tile, GROUP);
    uint own = lanes == 1 && lane_end == me + 1 ? me : rows_ending_by(tile, me);
    batch_t batch = {rows_stretch(c, row, rows, tile->row_starts[rows]), max(rows, 1u), 0, 0, 0, 0,
                     (uint)min(end - row - rows, (ulong)GROUP)};
    if (own < rows) {
        batch.start = tile->row_starts[own];
        batch.length = tile->row_starts[own + 1] - batch.start;
        batch.lane = me - (own ? tile->lane_ends[own - 1] : 0);
    }
    group_barrier();
    batch.longest = tile->longest;
    if (!rows)
        row_list_chunks(c, &tile->first_slot, row);
    return batch;
}

#else

INLINE batch_t batch_of_rows(const call_t *c, local tile_t *tile, ulong row, ulong end)
{
    (void)tile;
    uint rows = (uint)(end - row), length = (uint)c->arg.row_length;
    uint lanes = max(DIVIDE_UP(length, EACH), 1u), own = (uint)LOCAL_ID / lanes;
    batch_t batch = {rows_stretch(c, row, rows, rows * length),
                     rows,
                     length,
                     own * length,
                     own < rows ? length : 0,
                     (uint)LOCAL_ID - own * lanes,
                     0};
    return batch;
}

#endif

/* The group's next batch is likely to be much like this one. */
INLINE void batch_prefetch_next(const call_t *c, const batch_t *batch)
{
#if PREFETCHES && ROWS_BY_OFFSETS
    const stretch_t *stretch = &batch->stretch;
    if (LOCAL_ID != 0 || !batch->later_rows)
        return;
    ulong place = stretch->first + stretch->items;
    uint items = stretch->items * min(batch->later_rows, batch->rows) / batch->rows;
    keys_prefetch(c, SIDE_INPUT, place, (uint)min((ulong)items, c->arg.row_span - place));
    if (offsets_PACKED)
        range_prefetch(offsets_address(c, stretch->row + batch->rows),
                       batch->later_rows * offsets_BYTES);
#else
    (void)c, (void)batch;
#endif
}

/* No work-item has more than `room` items, a constant. If that is under EACH, nothing is merged. */
INLINE void batch_sort_in(const call_t *c, local tile_t *tile, const batch_t *batch, uint room)
{
    uint own = batch->lane * EACH, held = min(sub_sat(batch->length, own), (uint)EACH);
    hand_t hand;
    tile_load(c, tile, &batch->stretch, true, room);
    hand_clear(&hand);
    if (held) {
        FOR_EACH (j) {
            if (j < room) {
                hand.keys[j] = tile->keys[hand_slot(batch->start + own, j, true)];
                hand.origins[j] = own + j;
            }
        }
        hand_sort(c, &hand, held, room);
    }
    group_barrier();

    /* Here a work-item's items lie at EACH times its number. */
    uint start = (uint)LOCAL_ID * EACH - own;
    for (uint lanes = 1; room == EACH && lanes * EACH < batch->longest; lanes *= 2) {
        uint a = (batch->lane & ~(2 * lanes - 1)) * EACH, b = a + lanes * EACH;
        bool merges = held && b < batch->length;
        hands_put(tile, &hand, merges);
        pair_t pair = {start + a, start + b, start + b,
                       start + min(b + lanes * EACH, batch->length)};
        hand_merge(c, tile, &hand, pair, merges ? own - a : NO_PART);
    }
    batch_prefetch_next(c, batch);
    tile_store(c, tile, &batch->stretch, &hand, batch->start, own, held, true, room);
}

/* Shorter code is worth compiling if it saves a quarter. */
#define FITS_SHORTER(batch, room)                                                                  \
    (WHOLE_ARRAY || EMULATES_GROUPS || 4 * (room) > 3 * EACH ? false : (batch)->longest <= (room))

INLINE void batch_sort(const call_t *c, local tile_t *tile, const batch_t *batch)
{
    if (FITS_SHORTER(batch, SHORT_ROW))
        batch_sort_in(c, tile, batch, SHORT_ROW);
    else if (FITS_SHORTER(batch, LONGER_ROW))
        batch_sort_in(c, tile, batch, LONGER_ROW);
    else if (FITS_SHORTER(batch, LONGEST_SHORT_ROW))
        batch_sort_in(c, tile, batch, LONGEST_SHORT_ROW);
    else
        batch_sort_in(c, tile, batch, EACH);
}

/* Four parts take two rounds. In the first, each pair has work-items of its own, which is why a
 * tile is at least one work-item short. */
INLINE void stretch_merge(const call_t *c, local tile_t *tile, const stretch_t *stretch)
{
    uint own = (uint)LOCAL_ID * EACH, held = min(sub_sat(stretch->items, own), (uint)EACH);
    hand_t hand;
    tile_load(c, tile, stretch, false, EACH);
    hand_clear(&hand);
    pair_t pair = {0, stretch->cuts[0], stretch->cuts[0], stretch->items};
#if WAYS == 4
    uint middle = stretch->cuts[1], second = ROUND_UP(middle, EACH);
    uint last_cut = stretch->cuts[2];
    if (EMULATES_GROUPS || middle < stretch->items) {
        bool is_first = own < second;
        uint cut = is_first ? pair.b : last_cut, end = is_first ? middle : pair.b_end;
        pair_t mine = {is_first ? 0 : middle, cut, cut, end};
        uint done = is_first ? own : own - second;
        hand_merge(c, tile, &hand, mine, done);
        hands_put(tile, &hand, done < end - mine.a);
        pair.a_end = middle;
        pair.b = second;
        pair.b_end += second - middle;
    }
#endif
    hand_merge(c, tile, &hand, pair, own);
    tile_store(c, tile, stretch, &hand, 0, own, held, false, EACH);
}
