/* The sweep on the CPU class. The algorithm gives:
 *
 *   notes_t     what it remembers of a tile between the two readings
 *   tile_total  the fold of a tile
 *   tile_fold   the first reading, which gives the same and takes notes
 *   tile_write  the second, which also fetches the items `ahead` further on, and gives the fold
 *               through the tile
 *
 * It defines FOLD_IS_OPTIONAL if tile_write needs no notes, and NOTES_LINGER if they carry over
 * from tile to tile, between notes_init and notes_finish. */

#ifndef NOTES_LINGER
#define notes_init(c, notes) (void)0
#define notes_finish(c, notes) (void)0
#endif

#ifndef FOLD_IS_OPTIONAL
#define FOLD_IS_OPTIONAL 0
#endif

INLINE carry_t tile_emit(const call_t *c, local shared_t *shared, uint tile, carry_t before,
                         carry_t all)
{
    (void)shared;
    notes_t notes;
    notes_init(c, &notes);
    ulong begin = tile_begin(c, tile, TILE), end = tile_begin(c, tile + 1, TILE);
    if (!FOLD_IS_OPTIONAL)
        tile_fold(c, &notes, begin, end);
    carry_t through = tile_write(c, &notes, begin, end, TILE, before, all);
    notes_finish(c, &notes);
    stream_fence();
    return through;
}

#if CHAINED
#include "common/chain.cl"

/* A few times as long as folding a tile takes. */
#define PATIENCE 1000

/* In place, the owner may be overwriting its tile, and a snippet must never see results. */
INLINE bool tiles_may_be_refolded(const call_t *c)
{
#if defined(input_TYPE) && defined(output_TYPE) && defined(OP)
    return !(HAS_MAP || OP == OP_CUSTOM) || input_address(c, 0) != output_address(c, 0);
#else
    return (void)c, true;
#endif
}

/* A block is one tile here. The system may have taken its owner off its core, and then folding the
 * tile a second time is far quicker than waiting. */
INLINE bool block_await(const call_t *c, uint block, carry_t *carry)
{
    const global ulong *slot = chain_slot(c, block, CHAIN_BLOCK);
    for (uint looks = 0; !status_is_current(c, slot); looks++) {
        status_pause();
        if (looks < PATIENCE || !tiles_may_be_refolded(c))
            continue;
        *carry = carry_combine(carry_identity(), tile_total(c, tile_begin(c, block, TILE),
                                                            tile_begin(c, block + 1, TILE)));
        /* An owner announces its tile before it writes, so a tile scanned in place was intact. */
        core_fence();
        if (!status_is_current(c, slot))
            return IS_TOTAL;
    }
    return carry_await(c, slot, carry);
}

KERNEL(sweep)
{
    BEGIN_CALL(c);
    notes_t notes;
    notes_init(c, &notes);
    uint tiles = tile_count(c, TILE);
    /* Without the first reading, one core is done with a few tiles before a second could help. */
    bool alone = tiles <= (!FOLD_IS_OPTIONAL ? 1 : HAS_MAP ? 2 : 4);
    tiles = alone ? 1 : tiles;
    for (uint tile = alone ? GROUP_ID : ticket_draw(c, tiles), next; tile < tiles; tile = next) {
        ulong begin = tile_begin(c, tile, TILE),
              end = alone ? c->count : tile_begin(c, tile + 1, TILE);
        carry_t total = carry_identity(), before = carry_identity();
        if (FOLD_IS_OPTIONAL ? !alone : true)
            total = tile_fold(c, &notes, begin, end);
        if (!alone) {
            carry_t nothing = chain_within_block(c, tile, total);
            core_fence();
            before = chain_before_block(c, tile);
            chain_conclude(c, tile, before, nothing, total);
        }
        /* Drawn only now, so that a tile's owner never waits before announcing it. */
        next = alone ? tiles : ticket_draw(c, tiles);
        ulong ahead = next < tiles ? (ulong)(next - tile) * TILE : 0;
        carry_t through = tile_write(c, &notes, begin, end, ahead, before, carry_identity());
        if (tile == tiles - 1)
            finish(c, through);
    }
    notes_finish(c, &notes);
    stream_fence();
}
#endif
