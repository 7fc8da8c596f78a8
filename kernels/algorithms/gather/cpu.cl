/* tile_move on one core. */

#define MOVE_BLOCK 64
/* Items this many bytes apart are unlikely to be in a cache, or their pages in the TLB. */
#define FAR_BYTES (1 << 22)

INLINE void item_move(const move_t *move, ulong i, ulong index)
{
    bytes_copy(move->to + (SCATTERS ? index : i) * move->to_step,
               move->from + (SCATTERS ? i : index) * move->from_step,
               move->units * move->unit_bytes, 1);
}

/* Whether all of a block's indices are in range. To be quick, it may say no from 2^31 up. */
INLINE bool block_is_in_range(const call_t *c, const move_t *move, ulong first)
{
#if defined(indices_TYPE) && indices_BYTES == 8
    typedef ulong index_t;
#else
    typedef uint index_t;
#endif
    index_t highest = 0;
    for (ulong k = 0; k < MOVE_BLOCK; k++) {
        index_t index = (index_t)move_partner(c, move, first + k);
        highest = index > highest ? index : highest;
    }
    return move->limit == ULONG_MAX || highest < min(move->limit, 1UL << 31);
}

/* The items from `first` on have indices in range. If `followed`, another block comes after them.
 */
INLINE void block_move(const call_t *c, const move_t *move, ulong first, bool followed)
{
    uint bytes = move->units * move->unit_bytes;
    ulong leap =
        (move_partner(c, move, first + 1) - move_partner(c, move, first)) * move->from_step;
    bool is_far = SCATTERS ? false : leap + FAR_BYTES > 2 * FAR_BYTES;
    /* A core overlaps the misses of near, narrow items by itself, and those of all writes. */
    if (bytes > 8 || bytes & (bytes - 1) || is_far) {
        ulong ahead = followed ? MOVE_BLOCK : 0;
#pragma clang loop vectorize(disable) unroll_count(2)
        for (ulong i = first; i < first + MOVE_BLOCK; i++) {
            if (!SCATTERS)
                lines_fetch(move->from + move_partner(c, move, i + ahead) * move->from_step, 1, 1);
            item_move(move, i, move_partner(c, move, i));
        }
        return;
    }
#pragma clang loop vectorize(assume_safety) vectorize_width(4) interleave_count(1) unroll(disable)
    for (ulong k = 0; k < MOVE_BLOCK; k++)
        item_move(move, first + k, move_partner(c, move, first + k));
}

INLINE void tile_move(const call_t *c, const move_t *move, ulong first, uint items)
{
    for (ulong end = first + items; first < end; first += MOVE_BLOCK) {
        if (first + MOVE_BLOCK <= end && block_is_in_range(c, move, first)) {
            block_move(c, move, first, first + 2 * MOVE_BLOCK <= end);
            continue;
        }
#pragma clang loop vectorize(disable) unroll(disable)
        for (ulong i = first; i < min(first + MOVE_BLOCK, end); i++) {
            ulong index = move_partner(c, move, i);
            if (index < move->limit)
                item_move(move, i, index);
            else if (!SCATTERS)
                __builtin_memset(move->to + i * move->to_step, 0, move->units * move->unit_bytes);
        }
    }
}
