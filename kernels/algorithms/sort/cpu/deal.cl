/* A bucket of bare keys is narrow, so they usually lie evenly in it. Their orders can then go
 * straight from the blocks to cells of one size, with no counting, and nearly every cell fits the
 * network. */

/* The mean is over two standard deviations below what the network holds, and the room over five
 * above the mean. */
#define CELL_MEAN (NETWORK_WORDS * 7 / 8 - 8)
#define CELL_ROOM (NETWORK_WORDS + 48)
/* With fewer, neighbouring keys too often wait for each other's cell. */
#define FEWEST_CELLS 32
/* A cell may overflow by about so many words before that is noticed. */
#define UNCHECKED_WORDS 2048

INLINE uint cells_fullest(const uint *ends, uint cells)
{
    uint most = 0;
#pragma clang loop interleave(disable) unroll(disable)
    for (uint cell = 0; cell < cells; cell++)
        most = MAX_OF(most, ends[cell] - cell * CELL_ROOM);
    return most;
}

INLINE void piece_deal(const call_t *c, grid_t grid, uint *ends, global word_t *room,
                       const global word_t *keys, uint count)
{
    words_t orders[BLOCK_ITEMS / LANES], cells[BLOCK_ITEMS / LANES];
#pragma nounroll
    for (uint k = 0; k * LANES < count; k++) {
        orders[k] = orders_of_keys(c, lanes_load(keys + k * LANES, (int)(count - k * LANES), 0));
        cells[k] = CELL_OF(grid, orders[k]);
    }
#pragma unroll 8
    for (ulong i = 0; i < count; i++) {
        global word_t *slot = room + ends[((private word_t *)cells)[i]]++;
        lines_fetch((global uchar *)slot, WORD_BYTES, 1);
        *slot = ((private word_t *)orders)[i];
    }
}

/* Deals the bucket's `count` keys out in the core's room, where cell n runs from n * CELL_ROOM up
 * to ends[n]. Gives the number of cells, or 0 if the keys do not suit this. */
INLINE uint bucket_deal(const call_t *c, uint bucket, uint count, uint *ends)
{
    span_t bounds = BUCKET_MAP(c)->bounds[bucket];
    grid_t grid = grid_over(bounds.least, bounds.greatest, count / CELL_MEAN + 1);
    order_t zero = key_order(c, 0);
    /* The outermost buckets have no real bounds, and zeros and NaNs must keep their order. */
    bool is_odd = !bounds.least || bounds.greatest == KEY_ONES ||
                  (KEY_IS_FLOAT && bounds.least <= zero && zero <= bounds.greatest);
    if (is_odd || grid.count < FEWEST_CELLS ||
        grid.count * CELL_ROOM + UNCHECKED_WORDS + BLOCK_ITEMS > c->arg.room_items)
        return 0;
#pragma clang loop interleave(disable) unroll(disable)
    for (uint cell = 0; cell < grid.count; cell++)
        ends[cell] = cell * CELL_ROOM;

    global word_t *room = (global word_t *)room_of(c).keys;
    ulong dealt = 0, checked = 0;
    for (uint share = 0; share < c->arg.groups; share++) {
        pieces_t pieces = pieces_of(c, share, bucket);
        while (pieces.items_left) {
            side_t piece;
            uint items = pieces_take(&pieces, &piece);
            piece_deal(c, grid, ends, room, (const global word_t *)piece.keys, items);
            dealt += items;
            if (dealt < checked + UNCHECKED_WORDS && dealt < count)
                continue;
            /* A cell that fills at twice the pace shows early that this will fail. */
            ulong allowed = MIN_OF(2 * CELL_ROOM * dealt / count + 16, CELL_ROOM);
            if (cells_fullest(ends, grid.count) > allowed)
                return 0;
            checked = dealt;
        }
    }
    return grid.count;
}
