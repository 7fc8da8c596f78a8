/* How a tile learns, within one launch, how often each digit occurs in the earlier tiles. One
 * work-item does this for each digit.
 *
 * It has the two levels of common/chain.cl, but 256 tagged words for each tile would take a
 * sixteenth of the keys' memory. So a tile's counts are 15 bits, under a bit that each pass flips.
 * Only blocks have words, which are tagged by pass. The survey clears both. */

#define COUNT_MARK 0x8000u

INLINE global ushort *chain_counts(const call_t *c, uint tile)
{
    return (global ushort *)(c->work + c->word.counts) + (ulong)tile * DIGITS;
}

INLINE global ulong *chain_block(const call_t *c, uint block)
{
    return (global ulong *)(c->work + c->word.blocks) + (ulong)block * DIGITS;
}

/* For all groups of a launch together. */
INLINE void chain_clear(const call_t *c)
{
    uint tiles = tiling_of(c).tiles;
    for (ulong k = get_global_id(0); k < (ulong)tiles * DIGITS / 8; k += get_global_size(0))
        ((global uint4 *)chain_counts(c, 0))[k] = (uint4)(0);
    for (ulong k = get_global_id(0); k < (ulong)(tiles / CHAIN_BLOCK) * DIGITS;
         k += get_global_size(0))
        chain_block(c, 0)[k] = 0;
}

INLINE uint chain_mark(const pass_t *pass)
{
    return pass->number % 2 ? 0 : COUNT_MARK;
}

INLINE void chain_announce(const call_t *c, const pass_t *pass, uint tile, uint digit, uint count)
{
    global ushort *word = chain_counts(c, tile) + digit;
#if PTX
    __asm__ volatile("st.relaxed.gpu.global.u16 [%0], %1;" ::"l"(word),
                     "r"(count | chain_mark(pass))
                     : "memory");
#else
    *(volatile global ushort *)word = (ushort)(count | chain_mark(pass));
#endif
}

/* Gives the count, plus COUNT_MARK if it is not this pass's. */
INLINE uint chain_peek(const pass_t *pass, const global ushort *word)
{
#if PTX
    uint bits;
    __asm__ volatile("ld.relaxed.gpu.global.u16 %0, [%1];" : "=r"(bits) : "l"(word) : "memory");
    return bits ^ chain_mark(pass);
#else
    return *(const volatile global ushort *)word ^ chain_mark(pass);
#endif
}

/* Later blocks wait for such a tile, so it should ask for its prefix as early as it can. */
INLINE bool chain_closes_block(uint tile)
{
    return tile % CHAIN_BLOCK == CHAIN_BLOCK - 1;
}

INLINE uint chain_prefix(const call_t *c, const pass_t *pass, uint tile, uint digit, uint count)
{
    uint block = tile / CHAIN_BLOCK, earlier = tile % CHAIN_BLOCK;
    uint total_tag = 2 * pass->number + 2, prefix_tag = total_tag + 1;
    uint2 seen =
        block ? status_word_load(chain_block(c, block - 1) + digit) : (uint2)(0, prefix_tag);

    const global ushort *counts = chain_counts(c, tile - earlier) + digit;
    uint before;
    for (;;) {
        uint peeked[CHAIN_BLOCK - 1], missing = 0;
        FOR_UNROLLED (uint k = 0; k < CHAIN_BLOCK - 1; k++)
            peeked[k] = k < earlier ? chain_peek(pass, counts + k * DIGITS) : 0;
        before = 0;
        FOR_UNROLLED (uint k = 0; k < CHAIN_BLOCK - 1; k++) {
            before += peeked[k];
            missing |= peeked[k];
        }
        if (missing < COUNT_MARK)
            break;
        status_pause();
    }
    if (chain_closes_block(tile))
        status_word_store(chain_block(c, block) + digit, total_tag, before + count);

    for (uint next = block; seen.y != prefix_tag;) {
        if (seen.y == total_tag) {
            before += seen.x;
            next--;
        } else {
            status_pause();
        }
        seen = next ? status_word_load(chain_block(c, next - 1) + digit) : (uint2)(0, prefix_tag);
    }
    before += seen.x;
    if (chain_closes_block(tile))
        status_word_store(chain_block(c, block) + digit, prefix_tag, before + count);
    return before;
}
