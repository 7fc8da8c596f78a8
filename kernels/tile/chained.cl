/* The sweep in one launch: where its tiles lie, and which group takes which. */

#if PTX

/* Long tiles are always whole, which halves their code. Short ones take what is left at both ends,
 * and all of a short input, which they spread over the device. */
#define SHORT_TILE (SHORT_ROWS * ROW)

typedef struct {
    uint tiles, first_long, long_tiles;
} layout_t;

INLINE layout_t layout_of(const call_t *c)
{
    ulong items = c->count + c->word.shift;
    layout_t layout = {0, c->word.shift != 0, 0};
    if (items > (ulong)(MOST_SHORT_TILES ? MOST_SHORT_TILES : 1) * SHORT_TILE)
        layout.long_tiles = (uint)((items - layout.first_long * SHORT_TILE) / TILE);
    uint rest = (uint)items - layout.long_tiles * TILE;
    layout.tiles = max(layout.long_tiles + DIVIDE_UP(rest, SHORT_TILE), 1u);
    return layout;
}

INLINE carry_t chained_sweep(const call_t *c, local shared_t *shared, layout_t layout, uint tile)
{
    uint earlier_long = min(tile - min(tile, layout.first_long), layout.long_tiles);
    long first =
        (long)earlier_long * TILE + (long)(tile - earlier_long) * SHORT_TILE - (long)c->word.shift;
    carry_t none = carry_identity();
    if (tile - layout.first_long < layout.long_tiles)
        return tile_sweep(c, shared, tile, false, (span_t){first, 0, TILE}, ROWS, none, none);
    return tile_sweep(c, shared, tile, layout.tiles == 1, span_of(first, SHORT_ROWS, 0, c->count),
                      SHORT_ROWS, none, none);
}

#else

typedef struct {
    uint tiles;
} layout_t;

#define layout_of(c) ((layout_t){tile_count(c, TILE)})

INLINE carry_t chained_sweep(const call_t *c, local shared_t *shared, layout_t layout, uint tile)
{
    return tile_sweep(c, shared, tile, layout.tiles == 1, span_of_tile(c, tile, ROWS), ROWS,
                      carry_identity(), carry_identity());
}

#endif

KERNEL(sweep)
{
    local shared_t shared;
    BEGIN_CALL(c);
    layout_t layout = layout_of(c);
    for (uint round = 0; TICKETS ? true : round == 0; round++) {
        uint tile = GROUP_ID + round * layout.tiles;
#if TICKETS
        /* NVIDIA starts groups in order, so it needs no tickets where each tile has a group. */
        bool one_each = layout.tiles <= (PTX ? (uint)get_num_groups(0) : 1);
        if (LOCAL_ID == 0)
            shared.ticket = one_each ? tile : ticket_draw(c, layout.tiles);
        group_barrier();
        tile = shared.ticket;
#endif
        if (tile >= layout.tiles)
            break;
        carry_t through = chained_sweep(c, &shared, layout, tile);
        if (LOCAL_ID == 0 && tile == layout.tiles - 1)
            finish(c, through);
    }
}
