/* How a tile learns the fold of all earlier tiles within one launch.
 *
 * Tiles form blocks of CHAIN_BLOCK. Each tile posts its total, and folds those of the earlier tiles
 * in its block. The block's last tile posts the block's total, and later the prefix through the
 * block. A tile looks back over the blocks to the nearest prefix, and folds forward from there.
 * Every prefix is thus the same left-to-right fold of block totals, whichever was found first, and
 * float results do not depend on timing. */

#define IS_TOTAL false
#define IS_PREFIX true

/* Place CHAIN_BLOCK is the block's own slot. */
INLINE global ulong *chain_slot(const call_t *c, uint block, uint place)
{
    return status_words(c) + ((ulong)block * (CHAIN_BLOCK + 1) + place) * CHAIN_SLOT_WORDS;
}

INLINE bool chain_closes_block(uint tile)
{
    return tile % CHAIN_BLOCK == CHAIN_BLOCK - 1;
}

/* For one work-item, as soon as the tile's total is known. */
INLINE void chain_announce(const call_t *c, uint tile, carry_t total)
{
    if (!chain_closes_block(tile))
        carry_post(chain_slot(c, tile / CHAIN_BLOCK, tile % CHAIN_BLOCK), status_tag(c, IS_TOTAL),
                   total);
}

/* For one team: the fold of the earlier tiles in the tile's block. */
INLINE carry_t chain_within_block(const call_t *c, uint tile, carry_t total)
{
    uint block = tile / CHAIN_BLOCK, earlier = tile % CHAIN_BLOCK;
    carry_t within = carry_identity();
#if PTX
    uint lane = (uint)LOCAL_ID % TEAM;
    bool waiting = lane < earlier;
    for (;;) {
        if (waiting)
            waiting = carry_peek(chain_slot(c, block, lane), &within) != status_tag(c, IS_TOTAL);
        if (!team_vote(waiting))
            break;
        status_pause();
    }
    within = team_read(team_scan(within, TEAM), TEAM - 1);
#else
    for (uint place = 0; place < earlier; place++) {
        carry_t next;
        carry_await(c, chain_slot(c, block, place), &next);
        within = carry_combine(within, next);
    }
#endif
    if (chain_closes_block(tile) && LOCAL_ID % TEAM == 0)
        carry_post(chain_slot(c, block, CHAIN_BLOCK), status_tag(c, IS_TOTAL),
                   carry_combine(within, total));
    return within;
}

#if CLASS_CPU
INLINE bool block_await(const call_t *c, uint block, carry_t *carry);
#else
#define block_await(c, block, carry) carry_await(c, chain_slot(c, block, CHAIN_BLOCK), carry)
#endif

/* For one team: the fold of the blocks before the tile's. */
INLINE carry_t chain_before_block(const call_t *c, uint tile)
{
    uint block = tile / CHAIN_BLOCK;
    carry_t before = carry_identity();
#if PTX
    uint lane = (uint)LOCAL_ID % TEAM;
    uint prefix = status_tag(c, IS_PREFIX);
    uint tag = lane < block ? 0 : prefix;
    uint nearer;
    for (;;) {
        if (tag != prefix)
            tag = carry_peek(chain_slot(c, block - 1 - lane, CHAIN_BLOCK), &before);
        uint prefixes = team_vote(tag == prefix);
        nearer = ~prefixes & (prefixes - 1);
        if (prefixes && !(team_vote(tag != status_tag(c, IS_TOTAL)) & nearer))
            break;
        status_pause();
    }
    carry_t seen = before;
    int back = (int)popcount(nearer);
    for (before = team_read(seen, back); back-- > 0;)
        before = carry_combine(before, team_read(seen, back));
#else
    uint next = block;
    carry_t seen;
    while (next > 0 &&
           carry_peek(chain_slot(c, next - 1, CHAIN_BLOCK), &seen) != status_tag(c, IS_PREFIX))
        next--;
    if (next > 0)
        before = seen;
    for (; next < block; next++) {
        if (block_await(c, next, &seen) == IS_TOTAL)
            seen = carry_combine(before, seen);
        before = seen;
    }
#endif
    return before;
}

/* For one work-item, once both parts of the tile's prefix are known. */
INLINE void chain_conclude(const call_t *c, uint tile, carry_t before_block, carry_t within_block,
                           carry_t total)
{
    if (chain_closes_block(tile))
        carry_post(chain_slot(c, tile / CHAIN_BLOCK, CHAIN_BLOCK), status_tag(c, IS_PREFIX),
                   carry_combine(before_block, carry_combine(within_block, total)));
}
