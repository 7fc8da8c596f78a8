/* Where tiles lie. An engine folds the input tile by tile with an associative operator, and a tile
 * scan then emits results from each item's prefix. Its shape comes in these build keys:
 *
 *   GROUP             Work-items in a group.
 *   ROWS, PACK        On groups: a work-item holds ROWS packs of PACK neighbouring items.
 *   TILE              On cores: the items in a tile.
 *
 * The first tile begins arg.shift items before the input, to align the others. A fold also gets:
 *
 *   CARRY_BYTES       At least the size of its carry_t.
 *   EMITS             It is a tile scan, not just a reduction over arg.groups shares.
 *   NEEDS_TOTAL       That reduction goes first, since emitting needs its result.
 *
 * A tile scan also gets PATIENCE, TICKETS and WITHHELD (collective/status.cl); on cores,
 * arg.in_place and arg.streaming; and on groups, these:
 *
 *   PACK_LOCAL_BYTES              At least what a pack takes of local memory.
 *   PREFETCHES                    Tiles fetch the items arg.ahead further on.
 *   SHORT_ROWS, MOST_SHORT_TILES  With FORWARD_PROGRESS: see core/sizes.h.
 *   MAY_ANNOUNCE_FIRST            Without it: see tile/launch.cl. */

/* An empty input has one tile, so that somebody writes its results. */
INLINE uint tile_count(const call_t *c, uint tile_items)
{
    return (uint)max(DIVIDE_UP(c->count + c->arg.shift, tile_items), 1UL);
}

/* The index of the tile's first real item; for the tile past the last, the count. */
INLINE ulong tile_begin(const call_t *c, uint tile, uint tile_items)
{
    return min(max((ulong)tile * tile_items, c->arg.shift) - c->arg.shift, c->count);
}

/* The first of the `tiles` that belong to share `share` of `shares` even ones. */
INLINE uint share_begin(uint share, uint shares, uint tiles)
{
    return share * (tiles / shares) + min(share, tiles % shares);
}

/* What the launch before a tile scan that NEEDS_TOTAL has found. */
#define GRAND_TOTAL(c)                                                                             \
    (NEEDS_TOTAL ? carry_settled((global ulong *)((c)->status + STATUS_GRAND_TOTAL))               \
                 : carry_identity(c))
