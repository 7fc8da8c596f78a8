/* Where tiles lie. The first begins word.shift items before the input, to align the others. */

/* An empty input has one tile, so that somebody writes its results. */
INLINE uint tile_count(const call_t *c, uint tile_items)
{
    return (uint)max(DIVIDE_UP(c->count + c->word.shift, tile_items), 1UL);
}

/* The index of the tile's first real item; for the tile past the last, the count. */
INLINE ulong tile_begin(const call_t *c, uint tile, uint tile_items)
{
    return min(max((ulong)tile * tile_items, c->word.shift) - c->word.shift, c->count);
}

/* The first of the `tiles` that belong to share `share` of `shares` even ones. */
INLINE uint share_begin(uint share, uint shares, uint tiles)
{
    return share * (tiles / shares) + min(share, tiles % shares);
}
