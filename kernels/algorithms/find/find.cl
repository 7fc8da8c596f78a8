/* The first item that is picked: a reduction to the least index. Groups take tiles in rounds, and
 * stop after the first round in which any of them has found one.
 *
 *   Arrays      input (optional), mask (or a predicate), output_index
 *   Build keys  those of engine/tiles.cl */
#include "engine/folds/firsts.cl"

#if CPU_ENGINE
#include "engine/cpu/core.cl"
#include "engine/cpu/picks.cl"

INLINE carry_t tile_search(const call_t *c, uint tile)
{
    for (ulong i = tile_begin(c, tile, TILE), end = tile_begin(c, tile + 1, TILE); i < end;
         i += 64) {
        items_fetch(c, i + ITEMS_AHEAD(4), 64);
        ulong picks = word_pick(c, i, end);
        if (picks)
            return i + (ulong)__builtin_ctzl(picks);
    }
    return NO_INDEX;
}
#else
#define HOLDS_INPUT 0
#include "engine/tile/picks.cl"

INLINE sum_t row_fold(const call_t *c, const row_t *row, ulong i, uint valid, uint *marks)
{
    (void)marks;
    uint picks = row_pick(c, row, i, valid);
    return picks ? i + popcount(~picks & (picks - 1)) : NO_INDEX;
}

#include "engine/tile/fold.cl"

/* Gives the least pick in this work-item's part of the tile. */
INLINE carry_t tile_search(const call_t *c, uint tile)
{
    return bounds_fold(c, bounds_of_tile(c, tile, ROWS), NO_INDEX);
}
#endif

/* A group that finds one posts its round, which is only a hint: any group's will do, and one that
 * is never seen costs only time. It has 16 bits, so that two cannot be mixed. */
#define FOUND_ROUND(c) ((global ulong *)((c)->status + STATUS_FOUND_ROUND))
#define FOUND_ELSEWHERE (NO_INDEX - 1)

#define HAS_SHARE_FOLD
INLINE carry_t share_fold(const call_t *c, local shared_t *shared, uint shares)
{
    bool hints = LOCAL_ID == 0 && shares > 1;
    carry_t first = NO_INDEX;
    uint round = 0;
    for (ulong tile = GROUP_ID; tile < tile_count(c, TILE) && first == NO_INDEX; tile += shares) {
        first = tile_search(c, (uint)tile);
        /* A hint that is read once the tile has come is a round newer. */
        if (hints && first == NO_INDEX) {
            uint2 hint = status_word_load(FOUND_ROUND(c), false);
            if (hint.y == status_tag(c, false) && hint.x <= round)
                first = FOUND_ELSEWHERE;
        }
        first = group_fold(c, &shared->group, first);
        round++;
    }
    if (hints && first < FOUND_ELSEWHERE && round <= USHRT_MAX)
        status_word_store(FOUND_ROUND(c), status_tag(c, false), round - 1);
    return first;
}

INLINE void finish(const call_t *c, carry_t all)
{
    output_index_set(c, 0, (output_index_component)all);
}

#include "engine/reduce.cl"
