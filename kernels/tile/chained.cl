/* The sweep in one launch: where its tiles lie, and which group takes which. */

INLINE void span_sweep(const call_t *c, local shared_t *shared, uint tile, span_t span, int rows)
{
    bool is_last = span.first + span.end >= (long)c->count;
    carry_t through = tile_sweep(c, shared, tile, tile == 0 && is_last, span, rows,
                                 carry_identity(), carry_identity());
    if (LOCAL_ID == 0 && is_last)
        finish(c, through);
}

#if PTX

/* Long tiles are always whole, which halves their code. Short ones take what is left at both ends,
 * and all of a short input, which they spread over the device. */
#define SHORT_TILE (SHORT_ROWS * ROW)

INLINE bool has_long_tiles(const call_t *c)
{
    return c->count + c->word.shift > (ulong)MOST_SHORT_TILES * SHORT_TILE;
}

INLINE uint first_long_tile(const call_t *c)
{
    return c->word.shift != 0;
}

INLINE uint long_tile_count(const call_t *c)
{
    if (!has_long_tiles(c))
        return 0;
    return (uint)((c->count + c->word.shift - first_long_tile(c) * SHORT_TILE) / TILE);
}

INLINE uint chained_tile_count(const call_t *c)
{
    uint long_tiles = long_tile_count(c);
    uint rest = (uint)(c->count + c->word.shift) - long_tiles * TILE;
    return max(long_tiles + DIVIDE_UP(rest, SHORT_TILE), 1u);
}

/* Where the tile begins, if so many of those before it are long. */
INLINE long tile_first(const call_t *c, uint tile, uint earlier_long)
{
    return (long)((ulong)earlier_long * TILE + (ulong)(tile - earlier_long) * SHORT_TILE -
                  c->word.shift);
}

/* A long tile's loads wait for this, so it needs no division. */
INLINE void chained_sweep(const call_t *c, local shared_t *shared, uint tile)
{
    bool is_head = tile < first_long_tile(c);
    long first = tile_first(c, tile, tile - first_long_tile(c));
    if (has_long_tiles(c) && !is_head && first + TILE <= (long)c->count) {
        span_sweep(c, shared, tile, (span_t){first, 0, TILE}, ROWS);
    } else {
        first = tile_first(c, tile, is_head ? 0 : long_tile_count(c));
        /* The host launches up to a few groups more than there are tiles. */
        if (tile == 0 || first < (long)c->count)
            span_sweep(c, shared, tile, span_of(first, SHORT_ROWS, 0, c->count), SHORT_ROWS);
    }
}

#else

#define chained_tile_count(c) tile_count(c, TILE)
#define chained_sweep(c, shared, tile)                                                             \
    span_sweep(c, shared, tile, span_of_tile(c, tile, ROWS), ROWS)

#endif

KERNEL(sweep)
{
    local shared_t shared;
    BEGIN_CALL(c);
#if TICKETS
    uint tiles = chained_tile_count(c);
    /* NVIDIA starts groups in order, so it needs no tickets where each tile has a group. */
    bool one_each = tiles <= (PTX ? (uint)get_num_groups(0) : 1);
    for (uint round = 0;; round++) {
        if (LOCAL_ID == 0)
            shared.ticket = one_each ? GROUP_ID + round * tiles : ticket_draw(c, tiles);
        group_barrier();
        uint tile = shared.ticket;
        if (tile >= tiles)
            break;
        chained_sweep(c, &shared, tile);
    }
#else
    chained_sweep(c, &shared, GROUP_ID);
#endif
}
