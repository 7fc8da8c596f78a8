/* The first item that is picked. Groups take tiles in turns, and note the first tile that has one;
 * nobody goes on past it. One group then looks through that tile.
 *
 *   Arrays      input (optional), mask (or a predicate), output_index
 *   Arguments   the region `found`
 *   Build keys  GROUP, and EACH, a work-item's items in a tile */
#define TILE (EACH * GROUP)

#if CPU_ENGINE
#include "engine/cpu/prefetch.cl"
#include "engine/cpu/picks.cl"
#else
#include "core/pick.cl"
#endif

#define FOUND(c) ((volatile global uint *)WORK(c, found))

INLINE bool is_picked(const call_t *c, ulong i)
{
#if PICKS_BY_MASK
    return mask_get(c, i) != 0;
#else
    return predicate_holds(c, input_load(c, i), i);
#endif
}

#if CPU_ENGINE
INLINE bool tile_has_pick(const call_t *c, ulong tile)
{
    ulong picks = 0, end = min((tile + 1) * TILE, c->count);
    for (ulong i = tile * TILE; i < end && !picks; i += 64) {
        items_fetch(c, i + ITEMS_AHEAD(4), 64);
        picks = word_pick(c, i, end);
    }
    return picks;
}
#else
/* Whether this work-item's part of the tile has one. Without a branch, loads overlap. */
INLINE bool tile_has_pick(const call_t *c, ulong tile)
{
    ulong first = tile * TILE + (uint)LOCAL_ID;
    uint any = 0;
    if ((tile + 1) * TILE <= c->count) {
        for (uint n = 0; n < EACH; n++)
            any |= is_picked(c, first + n * GROUP);
    } else {
        for (ulong i = first; i < c->count; i += GROUP)
            any |= is_picked(c, i);
    }
    return any;
}
#endif

INLINE void tiles_search(const call_t *c)
{
    for (ulong tile = GROUP_ID; tile * TILE < c->count; tile += get_num_groups(0)) {
        uint found = *FOUND(c);
        bool has_pick = tile_has_pick(c, tile);
        if (has_pick && tile < found)
            atomic_min(FOUND(c), (uint)tile);
        if (has_pick || tile >= found)
            break;
    }
}

/* With arg.pass, there is just one tile, and no launch went before. */
INLINE void tile_search(const call_t *c, local uint *least)
{
    ulong first = c->arg.pass ? 0 : (ulong)*FOUND(c) * TILE;
    if (LOCAL_ID == 0)
        *least = TILE;
    group_barrier();
    uint k = (uint)LOCAL_ID;
#if CPU_ENGINE
    while (k < TILE && first + k < c->count && !word_pick(c, first + k, c->count))
        k += 64;
#endif
    while (k < TILE && first + k < c->count && !is_picked(c, first + k))
        k += GROUP;
    if (k < TILE && first + k < c->count)
        local_min(least, k);
    group_barrier();
    if (LOCAL_ID == 0)
        output_index_set(c, 0,
                         (output_index_component)(*least < TILE ? first + *least : ULONG_MAX));
}

KERNEL(begin)
{
    WITH_CALL(c, if (LOCAL_ID == 0) * FOUND(c) = UINT_MAX)
}

KERNEL(find){WITH_CALL(c, tiles_search(c))}

KERNEL(conclude)
{
    local uint least;
    WITH_CALL(c, tile_search(c, &least))
}
