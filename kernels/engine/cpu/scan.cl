/* A tile scan on cores. Each reads a tile, looks back for its prefix, and writes its results. The
 * algorithm gives notes_t, which is what it remembers in between, and these hooks. It defines
 * FOLD_IS_OPTIONAL if tile_write needs no notes.
 *
 * With WRITE_BUFFERS, tile_write has no need of the input, so a core looks back for a tile only
 * when it has read its next. It then seldom waits for a slower core. Its notes last from notes_init
 * to notes_finish, and each tile_write is for the tile_fold before the last. */
#ifdef WRITE_BUFFERS
#define LOOKS_BACK_LATE
#else
#define notes_init(c, notes) (void)0
#define notes_finish(c, notes) (void)0
#endif

#include "collective/lookback.cl"

/* The fold of a tile. */
INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end);
/* Gives the same, and takes notes. With WRITE_BUFFERS, it may ask for the next tile near its end.
 */
INLINE carry_t tile_fold(const call_t *c, notes_t *notes, route_t *route, ulong begin, ulong end);
/* Gives the fold through the tile. If it reads, it fetches the items `ahead` further on. */
INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all);

#ifndef FOLD_IS_OPTIONAL
#define FOLD_IS_OPTIONAL 0
#endif

/* In place, the owner may be overwriting its tile, and a snippet must never see results. */
INLINE bool tiles_may_be_refolded(const call_t *c)
{
#ifdef OP
    return HAS_MAP || OP == OP_CUSTOM ? !c->arg.in_place : true;
#else
    return (void)c, true;
#endif
}

/* The system may have taken an earlier tile's owner off its core. Folding that tile a second time
 * is then far quicker than waiting. */
INLINE carry_t tile_prefix(const call_t *c, local lookback_t *found, uint tile, carry_t total)
{
    carry_t before = carry_identity(c);
    for (uint missing; (missing = lookback(c, found, tile, total, &before)) != NO_TILE;) {
        if (!tiles_may_be_refolded(c))
            continue;
        carry_t folded =
            tile_total(c, tile_begin(c, missing, TILE), tile_begin(c, missing + 1, TILE));
        /* An owner announces its tile before it writes, so a tile scanned in place was intact. */
        core_fence();
        if (!lookback_is_announced(c, missing))
            lookback_announce(c, missing, folded);
    }
    return before;
}

INLINE void tiles_scan(const call_t *c, local lookback_t *found)
{
    notes_t notes;
    notes_init(c, &notes);
    uint tiles = tile_count(c, TILE);
    /* Without the first reading, one core is done with a few tiles before a second could help. */
    bool alone = tiles <= (!FOLD_IS_OPTIONAL ? 1 : HAS_MAP ? 2 : 4);
    tiles = alone ? 1 : tiles;
    route_t route = {tiles, GROUP_ID, alone};
    uint next = route_next(c, &route), held = tiles;
    carry_t held_total = carry_identity(c);
    while (min(next, held) < tiles) {
        uint tile = next;
        route.next = tiles;
        route.knows_next = alone || tile == tiles;
        carry_t total = carry_identity(c), before = carry_identity(c);
        if (FOLD_IS_OPTIONAL ? !alone : true)
            total = tile_fold(c, &notes, &route, tile_begin(c, tile, TILE),
                              tile_begin(c, tile + 1, TILE));
        if (!alone && tile < tiles && (!IS_WITHHELD(tile) || c->arg.in_place))
            lookback_announce(c, tile, total);
        core_fence();
#ifdef LOOKS_BACK_LATE
        uint latest = tile;
        carry_t latest_total = total;
        tile = held, total = held_total;
        held = latest, held_total = latest_total;
#endif
        if (!alone && tile < tiles)
            before = tile_prefix(c, found, tile, total);
        /* Drawn as late as possible, since others may soon wait for the tile's announcement. */
        next = route_next(c, &route);
        if (tile == tiles)
            continue;
        ulong end = alone ? c->count : tile_begin(c, tile + 1, TILE);
        ulong ahead = next < tiles ? (ulong)(next - tile) * TILE : 0;
        carry_t through =
            tile_write(c, &notes, tile_begin(c, tile, TILE), end, ahead, before, GRAND_TOTAL(c));
        if (tile == tiles - 1)
            finish(c, through);
    }
    (void)held_total;
    notes_finish(c, &notes);
    stream_fence();
}

KERNEL(scan_tiles)
{
    local lookback_t found;
    WITH_CALL(c, tiles_scan(c, &found))
}
