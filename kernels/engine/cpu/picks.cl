/* Picks as bits, 64 to a word. */
#include "core/pick.cl"

#define FOR_BITS(j, word)                                                                          \
    for (ulong rest = (word), j; rest && (j = (ulong)__builtin_ctzl(rest), true); rest &= rest - 1)

INLINE uint pick_count(ulong picks)
{
    return (uint)__builtin_popcountl(picks);
}

INLINE ulong low_bits(ulong count)
{
    return count < 64 ? (1UL << count) - 1 : ULONG_MAX;
}

#if PICKS_BY_MASK && mask_TYPE == TYPE_BIT

#define item_is_picked(c, i) (mask_get(c, i) != 0)

INLINE ulong whole_word_pick(const call_t *c, ulong first)
{
    typedef ulong loose_word __attribute__((aligned(1)));
    const global uchar *bytes = mask_address(c, first);
    uint skew = (c->arg.mask_start + first) % 8;
    return *(const global loose_word *)bytes >> skew | (skew ? (ulong)bytes[8] << (64 - skew) : 0);
}

#else

/* Of the array that decides. */
#if PICKS_BY_MASK
#define PICKS_PACKED mask_PACKED
#define PICKS_BYTES mask_BYTES
#elif defined(input_TYPE) || PICKS_RUNS
#define PICKS_PACKED RUN(PACKED)
#define PICKS_BYTES RUN(BYTES)
#else
#define PICKS_PACKED 1
#define PICKS_BYTES 1
#endif

#if PICKS_PACKED && PREFERS_WIDE_FLAGS(PICKS_BYTES)
typedef uint pick_flag;
#define pick_flags_to_bits wide_flags_to_bits
#else
typedef uchar pick_flag;
#define pick_flags_to_bits flags_to_bits
#endif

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

INLINE ulong whole_word_pick(const call_t *c, ulong first)
{
    pick_flag flags[64] __attribute__((aligned(64)));
#if !PICKS_BY_MASK && HAS_PREDICATE && defined(input_TYPE) && input_TYPE == TYPE_F16 &&            \
    input_WIDTH == 1 && input_PACKED
    /* Drivers decode halves with one instruction only when asked for a vector of them. */
    float16 decoded[4];
    FOR_UNROLLED (size_t k = 0; k < 4; k++)
        decoded[k] = half16_load(input_address(c, first + 16 * k));
#define IS_PICKED(j) predicate_holds(c, ((const input_item *)decoded)[j], first + j)
#else
#define IS_PICKED(j) item_is_picked(c, first + j)
#endif
#if PICKS_PACKED
#pragma clang loop vectorize_width(64) interleave_count(1) unroll(disable)
#else
#pragma clang loop vectorize(disable) unroll_count(8)
#endif
    for (size_t j = 0; j < 64; j++)
        flags[j] = IS_PICKED(j) ? (pick_flag)-1 : 0;
    return pick_flags_to_bits(flags);
}

#endif

/* Whether whole_word_pick can take the 64 items from `first` on. */
INLINE bool word_is_whole(ulong first, ulong end)
{
    return __builtin_expect(first + 64 <= end && (PICKS_RUNS ? first != 0 : true), 1);
}

INLINE ulong edge_word_pick(const call_t *c, ulong first, ulong end)
{
    ulong picks = PICKS_RUNS && first == 0 && end > 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (ulong i = first + picks; i < min(first + 64, end); i++)
        picks |= (ulong)item_is_picked(c, i) << (i - first);
    return picks;
}

/* The picks among the first 64 items from `first` up to `end`. Spare bits are zero. */
INLINE ulong word_pick(const call_t *c, ulong first, ulong end)
{
    return word_is_whole(first, end) ? whole_word_pick(c, first) : edge_word_pick(c, first, end);
}

typedef struct {
    ulong words[TILE / 64];
    ulong count;
} picks_t;

/* Picks among up to TILE items. It fetches their second half as it goes, so that memory is never
 * idle; the first half is for the tile before to fetch. */
INLINE void tile_pick(const call_t *c, picks_t *picks, ulong begin, ulong end)
{
    ulong count = 0, *word = picks->words;
    for (ulong i = begin; i < end; i += 64) {
        items_fetch(c, (i + begin + TILE) / 2, 32);
        *word = word_pick(c, i, end);
        count += pick_count(*word++);
    }
    picks->count = count;
}
