/* How a tile learns, within one launch, how often each digit occurs in the earlier tiles. One
 * work-item does this for each digit.
 *
 * It has the two levels of collective/lookback.cl, but 256 tagged words for each tile would take a
 * sixteenth of the keys' memory. So a tile's counts are 15 bits, under a bit that each pass flips.
 * Only blocks have words, which are tagged by pass. The first reading clears both. */

#define COUNT_MARK 0x8000u

INLINE global ushort *lookback_counts(const call_t *c, uint tile)
{
    return (global ushort *)WORK(c, counts) + (ulong)tile * DIGITS;
}

INLINE global ulong *lookback_block(const call_t *c, uint block)
{
    return (global ulong *)WORK(c, blocks) + (ulong)block * DIGITS;
}

/* The last pass, counted from 1, in which the tile has blanked its seams: see seams.cl. */
INLINE global uint *lookback_blanked(const call_t *c, uint tile)
{
    return (global uint *)WORK(c, blanked) + tile;
}

/* For all groups of a launch together. */
INLINE void lookback_clear(const call_t *c)
{
    uint tiles = tiling_of(c).tiles;
    for (ulong k = get_global_id(0); k < (ulong)tiles * DIGITS / 8; k += get_global_size(0))
        ((global uint4 *)lookback_counts(c, 0))[k] = (uint4)(0);
    for (ulong k = get_global_id(0); k < (ulong)(tiles / SORT_LOOKBACK_TILES) * DIGITS;
         k += get_global_size(0))
        lookback_block(c, 0)[k] = 0;
    for (ulong k = get_global_id(0); SEAM_BYTES && k < tiles; k += get_global_size(0))
        *lookback_blanked(c, (uint)k) = 0;
}

INLINE uint lookback_mark(const pass_t *pass)
{
    return pass->number % 2 ? 0 : COUNT_MARK;
}

INLINE void lookback_announce(const call_t *c, const pass_t *pass, uint tile, uint digit,
                              uint count)
{
    status_short_store(lookback_counts(c, tile) + digit, count | lookback_mark(pass));
}

/* Later blocks wait for such a tile, so it should ask for its prefix as early as it can. */
INLINE bool lookback_closes_block(uint tile)
{
    return tile % SORT_LOOKBACK_TILES == SORT_LOOKBACK_TILES - 1;
}

/* Gives the count, plus COUNT_MARK if it is not this pass's. */
INLINE uint lookback_peek(const pass_t *pass, global ushort *word, bool insists)
{
    return status_short_load(word, insists) ^ lookback_mark(pass);
}

/* Adds the counts of a block's first `tiles` tiles to `sum`, one by one, with no waiting. Gives a
 * tile that has not announced its count, or NO_TILE. */
INLINE uint lookback_add_tiles(const call_t *c, const pass_t *pass, uint block, uint tiles,
                               uint digit, uint *sum)
{
    uint missing = NO_TILE;
#pragma nounroll
    for (uint tile = block * SORT_LOOKBACK_TILES; tiles-- > 0; tile++) {
        uint count = lookback_peek(pass, lookback_counts(c, tile) + digit, true);
        *sum += count;
        missing = count < COUNT_MARK ? missing : tile;
    }
    return missing;
}

/* Stores the digit's count in the earlier tiles in `before`, and gives NO_TILE. Without
 * FORWARD_PROGRESS it may instead give a tile that the caller must announce before it asks again.
 */
INLINE uint lookback_prefix(const call_t *c, const pass_t *pass, uint tile, uint digit, uint count,
                            uint *before)
{
    uint block = tile / SORT_LOOKBACK_TILES, earlier = tile % SORT_LOOKBACK_TILES;
    uint total_tag = 2 * pass->number + 2, prefix_tag = total_tag + 1;
    bool posts = lookback_closes_block(tile) && !IS_WITHHELD(tile);
    uint2 seen = block ? status_word_load(lookback_block(c, block - 1) + digit, false)
                       : (uint2)(0, prefix_tag);

    global ushort *counts = lookback_counts(c, tile - earlier) + digit;
    uint sum, marks, missing = NO_TILE;
    for (uint looks = 0;; looks++) {
        /* Loads under a condition would wait for each other. */
        uint peeked[SORT_LOOKBACK_TILES - 1];
        FOR_UNROLLED (uint k = 0; k < SORT_LOOKBACK_TILES - 1; k++)
            peeked[k] = lookback_peek(pass, counts + k * DIGITS, false);
        sum = marks = 0;
        FOR_UNROLLED (uint k = 0; k < SORT_LOOKBACK_TILES - 1; k++) {
            uint wanted = peeked[k] & (uint)((int)(k - earlier) >> 31);
            sum += wanted;
            marks |= wanted;
        }
        if (marks < COUNT_MARK || !IS_PATIENT(looks))
            break;
        status_pause();
    }
    if (!FORWARD_PROGRESS && marks >= COUNT_MARK) {
        sum = 0;
        missing = lookback_add_tiles(c, pass, block, earlier, digit, &sum);
    }
    if (posts && missing == NO_TILE)
        status_word_store(lookback_block(c, block) + digit, total_tag, sum + count);

    uint next = block;
    for (uint looks = 0; seen.y != prefix_tag && missing == NO_TILE; looks++) {
        if (seen.y == total_tag) {
            sum += seen.x;
            next--;
        } else if (IS_PATIENT(looks)) {
            status_pause();
        } else {
            missing = lookback_add_tiles(c, pass, --next, SORT_LOOKBACK_TILES, digit, &sum);
        }
        seen = next ? status_word_load(lookback_block(c, next - 1) + digit, INSISTS(looks))
                    : (uint2)(0, prefix_tag);
    }
    *before = sum + seen.x;
    if (posts && missing == NO_TILE)
        status_word_store(lookback_block(c, block) + digit, prefix_tag, *before + count);
    return missing;
}
