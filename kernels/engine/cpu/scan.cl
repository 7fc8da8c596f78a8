/* A tile scan on cores. Each reads a tile twice, and between the two readings looks back for its
 * prefix. The algorithm gives notes_t, which is what it remembers of a tile in between, and these
 * hooks. It defines FOLD_IS_OPTIONAL if tile_write needs no notes, and NOTES_LINGER if they carry
 * over from tile to tile, between notes_init and notes_finish. */
#include "collective/lookback.cl"

/* The fold of a tile. */
INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end);
/* The first reading, which gives the same and takes notes. */
INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end);
/* The second, which also fetches the items `ahead` further on, and gives the fold through the tile.
 */
INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all);

#ifndef NOTES_LINGER
#define notes_init(c, notes) (void)0
#define notes_finish(c, notes) (void)0
#endif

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
    if (!IS_WITHHELD(tile) || c->arg.in_place)
        lookback_announce(c, tile, total);
    core_fence();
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
    for (uint tile = alone ? GROUP_ID : ticket_draw(c, tiles), next; tile < tiles; tile = next) {
        ulong begin = tile_begin(c, tile, TILE),
              end = alone ? c->count : tile_begin(c, tile + 1, TILE);
        carry_t total = carry_identity(c), before = carry_identity(c);
        if (FOLD_IS_OPTIONAL ? !alone : true)
            total = tile_fold(c, &notes, begin, end);
        if (!alone)
            before = tile_prefix(c, found, tile, total);
        /* Drawn only now, so that a tile's owner never waits before announcing it. */
        next = alone ? tiles : ticket_draw(c, tiles);
        ulong ahead = next < tiles ? (ulong)(next - tile) * TILE : 0;
        carry_t through = tile_write(c, &notes, begin, end, ahead, before, GRAND_TOTAL(c));
        if (tile == tiles - 1)
            finish(c, through);
    }
    notes_finish(c, &notes);
    stream_fence();
}

KERNEL(scan_tiles)
{
    local lookback_t found;
    WITH_CALL(c, tiles_scan(c, &found))
}
