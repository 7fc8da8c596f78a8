/* The tiles that one core takes, by ticket. */

INLINE uint ticket_draw(const call_t *c, uint count);

typedef struct {
    /* `next` is `tiles` or more when none is left. */
    uint tiles, next;
    bool knows_next;
} route_t;

INLINE uint route_next(const call_t *c, route_t *route)
{
    if (!route->knows_next)
        route->next = ticket_draw(c, route->tiles);
    route->knows_next = true;
    return min(route->next, route->tiles);
}

/* How far from item i of a tile the item lies that this core reads `ahead` items later. Fetching it
 * keeps memory busy across the tile's end, and leaves other cores' tiles alone. */
INLINE ulong route_distance(const call_t *c, route_t *route, ulong i, ulong end, ulong ahead)
{
    if (__builtin_expect(i + ahead < end, 1))
        return ahead;
    return ahead + tile_begin(c, route_next(c, route), TILE) - end;
}
