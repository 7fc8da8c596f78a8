/* Picks as bits, 64 to a word. */
#include "common/pick.cl"

/* Items that are tested in one vectorised loop. */
#define BLOCK 512

#define FOR_BITS(j, word)                                                                          \
    for (ulong rest = (word), j; rest && (j = (ulong)__builtin_ctzl(rest), true); rest &= rest - 1)

INLINE ulong low_bits(ulong count)
{
    return count < 64 ? (1UL << count) - 1 : ULONG_MAX;
}

#if PICKS_BY_MASK && mask_TYPE == TYPE_BIT

/* Fills the words for up to BLOCK items from item `first` on. Spare bits are zero. */
INLINE void block_pick(const call_t *c, ulong *picks, ulong first, uint count)
{
    typedef ulong loose_word __attribute__((aligned(1)));
    const global uchar *bytes = mask_address(c, first);
    uint skew = (c->word.mask_start + first) % 8;
    uint done = 0;
    for (; done + 64 <= count; done += 64, bytes += 8)
        *picks++ =
            *(const global loose_word *)bytes >> skew | (skew ? (ulong)bytes[8] << (64 - skew) : 0);
    if (done < count) {
        *picks = 0;
        for (uint j = 0; done + j < count; j++)
            *picks |= (ulong)mask_get(c, first + done + j) << j;
    }
}

#else

/* For runs, `i` is not 0. */
INLINE bool item_is_picked(const call_t *c, ulong i)
{
#if PICKS_BY_MASK
    return mask_get(c, i) != 0;
#elif HAS_PREDICATE
    return predicate_holds(c, input_load(c, i), i);
#else
    return !RUN(equal)(RUN(load)(c, i - 1), RUN(load)(c, i));
#endif
}

/* The high bits of 64 bytes. */
INLINE ulong flags_to_bits(const uchar *flags)
{
    ulong bits = 0;
#ifdef __AVX2__
    typedef char bytes32 __attribute__((vector_size(32)));
    FOR_UNROLLED (int k = 0; k < 2; k++) {
        bits |= (ulong)(uint)__builtin_ia32_pmovmskb256(((const private bytes32 *)flags)[k])
                << 32 * k;
    }
#else
    FOR_UNROLLED (int k = 0; k < 8; k++) {
        ulong eight = as_ulong(vload8((size_t)k, flags)) & 0x8080808080808080UL;
        bits |= (eight * 0x0002040810204081UL) >> 56 << 8 * k;
    }
#endif
    return bits;
}

/* Fills the words for up to BLOCK items from item `first` on. Spare bits are zero. */
INLINE void block_pick(const call_t *c, ulong *picks, ulong first, uint count)
{
    uchar flags[BLOCK] __attribute__((aligned(64)));
    size_t start = PICKS_RUNS && first == 0;
    flags[0] = 0xff;
#pragma clang loop vectorize_width(32) interleave_count(1)
    for (size_t j = start; j < count; j++)
        flags[j] = item_is_picked(c, first + j) ? 0xff : 0;
    for (uint j = count; j % 64; j++)
        flags[j] = 0;
    for (uint done = 0; done < count; done += 64)
        *picks++ = flags_to_bits(flags + done);
}

#endif

typedef struct {
    ulong words[TILE / 64];
    ulong count;
} picks_t;

/* Picks among up to TILE items. */
INLINE void tile_pick(const call_t *c, picks_t *picks, ulong begin, ulong end)
{
    uint items = (uint)(end - begin);
    for (uint done = 0; done < items; done += BLOCK)
        block_pick(c, picks->words + done / 64, begin + done, min(items - done, (uint)BLOCK));
    ulong count = 0;
    for (uint w = 0; w < DIVIDE_UP(items, 64); w++)
        count += (ulong)__builtin_popcountl(picks->words[w]);
    picks->count = count;
}
