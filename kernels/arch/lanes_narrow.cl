/* What lanes.cl asks of a processor, for AVX2 and in plain vector code. */
#include "arch/permute.cl"

#define lanes_compress(words, mask)                                                                \
    WORDS(step_compress(__builtin_astype(words, uint8), mask, WORD_BYTES))
#define FOR_STORES _Pragma("nounroll") for

#ifdef __AVX2__

#define FOR_LOADS FOR_UNROLLED

INLINE uint lanes_mask(int count, truths_t chosen)
{
    chosen &= FIRST_LANES(count);
#if WORD_BYTES == 4
    return (uint)__builtin_ia32_movmskps256(as_float8(chosen));
#else
    /* Doubles may not be enabled, so each lane's half stands in for it. */
    return (uint)__builtin_ia32_movmskps(as_float8(chosen).odd);
#endif
}

INLINE words_t lanes_load(const global word_t *from, int count, words_t rest)
{
    if (SURELY(count >= LANES))
        return *(const global loose_words_t *)from;
    truths_t wanted = FIRST_LANES(count);
    return WORDS(X86(maskloadd256, maskloadq256)((const private void *)(size_t)from,
                                                 NATIVE(wanted))) |
           (rest & ~WORDS(wanted));
}

#else

#define FOR_LOADS FOR_STORES
#define FOR_FIRST_LANES(lane, count)                                                               \
    _Pragma("clang loop vectorize(disable) unroll(disable)") for (int lane = 0; lane < (count);    \
                                                                  lane++)

INLINE uint lanes_mask(int count, truths_t chosen)
{
    words_t own_bits = (words_t)1 << (words_t)(EACH_LANE(LANE_PLUS, 0));
    words_t bits = WORDS(chosen & FIRST_LANES(count)) & own_bits;
    bits |= lanes_swap(bits, 4);
    bits |= lanes_swap(bits, 2);
    return (uint)(bits | lanes_swap(bits, 1)).s0;
}

INLINE words_t lanes_load(const global word_t *from, int count, words_t rest)
{
    if (count >= LANES)
        return *(const global loose_words_t *)from;
    FOR_FIRST_LANES (lane, count)
        rest = (truths_t)(EACH_LANE(LANE_PLUS, 0)) == lane ? from[lane] : rest;
    return rest;
}

#endif

INLINE void lanes_store(global word_t *to, int count, words_t words)
{
    if (count >= LANES) {
        *(global loose_words_t *)to = words;
        return;
    }
#ifdef __AVX2__
    /* Zen cores are slow at this, even if no lane is written. */
    if (count > 0)
        X86(maskstored256, maskstoreq256)
    ((private void *)(size_t)to, NATIVE(FIRST_LANES(count)), NATIVE(words));
#else
    FOR_FIRST_LANES (lane, count)
        to[lane] = words[lane];
#endif
}

INLINE words_t lanes_look_up(const words_t *table, uint first, uint entries, words_t indices)
{
#define LOOK_UP_LANE(lane, words) (words)[places[lane]]
    words_t places = indices, found = 0;
    if (entries - first > 4 * LANES || VECTOR_BYTES == 16)
        return (words_t)(EACH_LANE(LOOK_UP_LANE, (const private word_t *)table));
    /* For AVX2, compilers make one instruction of a look-up in one vector. */
    places %= LANES;
    FOR_UNROLLED (uint n = 0, k = first / LANES; n < 4; n++, k++) {
        if (k * LANES < entries) {
            words_t some = table[k], picked = (words_t)(EACH_LANE(LOOK_UP_LANE, some));
            found = n ? (indices / LANES == k ? picked : found) : picked;
        }
    }
    return found;
}
