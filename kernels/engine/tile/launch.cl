/* Where the tiles of a tile scan lie, and which group takes which. */

/* The algorithm may name a function that is to be a prelude, and must then await it. */
#ifdef SCAN_PRELUDE
#if !JOINS_PRELUDE
KERNEL(prelude)
{
    WITH_CALL(c, SCAN_PRELUDE(c));
}
#endif
#else
#define MAIN_GROUP_ID(c) GROUP_ID
#define AFTER_PRELUDE(c, prelude, main) main
#endif

#if FORWARD_PROGRESS

/* Long tiles are always whole, which halves their code: see core/sizes.h. */
#define SHORT_TILE (SHORT_ROWS * ROW)

INLINE uint long_tile_count(const call_t *c)
{
    return (uint)LONG_TILES(c->count + c->arg.shift, c->arg.shift, TILE, SHORT_TILE,
                            (ulong)MOST_SHORT_TILES);
}

/* Where the tile begins, if so many of those before it are long. */
INLINE long tile_first(const call_t *c, uint tile, uint earlier_long)
{
    return (long)((ulong)earlier_long * TILE + (ulong)(tile - earlier_long) * SHORT_TILE -
                  c->arg.shift);
}

/* A long tile's loads wait for this, so it needs no division. */
INLINE void numbered_tile_scan(const call_t *c, local scan_shared_t *shared, uint tile)
{
    uint first_long_tile = c->arg.shift != 0;
    bool is_head = tile < first_long_tile;
    bool has_long_tiles = c->count + c->arg.shift > (ulong)MOST_SHORT_TILES * SHORT_TILE;
    long first = tile_first(c, tile, tile - first_long_tile);
    if (has_long_tiles && !is_head && first + TILE <= (long)c->count) {
        tile_scan(c, shared, tile, (bounds_t){first, 0, TILE}, ROWS);
    } else {
        first = tile_first(c, tile, is_head ? 0 : long_tile_count(c));
#ifdef COUNT_IS_READ
        if (tile == 0 || first < (long)c->count)
#endif
            tile_scan(c, shared, tile, bounds_of(first, SHORT_ROWS, 0, c->count), SHORT_ROWS);
    }
}

INLINE void tiles_scan(const call_t *c, local scan_shared_t *shared)
{
#ifdef device_count_TYPE
    /* A group for each tile that there might be could leave most idle, so fewer draw tickets. */
    uint long_tiles = long_tile_count(c);
    uint tiles = max(
        (uint)LONG_AND_SHORT_TILES(c->count + c->arg.shift, (ulong)long_tiles, TILE, SHORT_TILE),
        1u);
    bool one_each = tiles <= (uint)get_num_groups(0);
    for (uint round = 0;; round++) {
        if (LOCAL_ID == 0)
            shared->ticket = one_each ? GROUP_ID + round * tiles : ticket_draw(c, tiles);
        group_barrier();
        uint tile = shared->ticket;
        if (tile >= tiles)
            break;
        numbered_tile_scan(c, shared, tile);
        branches_rejoin();
    }
#else
    numbered_tile_scan(c, shared, MAIN_GROUP_ID(c));
#endif
}

#else

INLINE void tiles_scan(const call_t *c, local scan_shared_t *shared)
{
    uint tile = group_in_order(c, &shared->ticket);
    if (tile < tile_count(c, TILE))
        tile_scan(c, shared, tile, bounds_of_tile(c, tile, ROWS), ROWS);
}

/* A launch that announces every tile, so that none is ever folded by another group. In place, that
 * group could meet results where it expects the input. */
INLINE void tile_announce(const call_t *c, local shared_t *shared)
{
    if (GROUP_ID >= tile_count(c, TILE))
        return;
    held_t held;
    carry_t total;
    tile_fold(c, shared, &held, bounds_of_tile(c, GROUP_ID, ROWS), ROWS, &total);
    if (LOCAL_ID == 0)
        lookback_announce(c, GROUP_ID, total);
}

#if MAY_ANNOUNCE_FIRST
KERNEL(tile_totals)
{
    local shared_t shared;
    WITH_CALL(c, tile_announce(c, &shared))
}
#endif

#endif

KERNEL(scan_tiles)
{
    local scan_shared_t shared;
    WITH_CALL(c, AFTER_PRELUDE(c, SCAN_PRELUDE(c), tiles_scan(c, &shared)))
}
