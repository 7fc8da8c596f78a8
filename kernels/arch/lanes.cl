/* A core's vector register, as LANES unsigned words of WORD_BYTES, which is 4 or 8. AVX-512 has
 * code of its own, and AVX2 a little. The rest is plain vector code, in NEON's width or in AVX2's.
 */

#ifdef __AVX512F__
#define VECTOR_BYTES 64
#elif defined(__aarch64__)
#define VECTOR_BYTES 16
#else
#define VECTOR_BYTES 32
#endif

/* A long function on such vectors. Compilers optimise one again in each caller that inlines it. */
#ifdef __AVX512F__
#define OUT_OF_LINE static __attribute__((noinline, min_vector_width(512)))
#else
#define OUT_OF_LINE static __attribute__((noinline))
#endif

/* Whether lanes_keep takes only a few instructions, and moves many lanes with them. */
#define KEEPS_LANES_AT_ONCE (LANES >= 8)

#if VECTOR_BYTES / WORD_BYTES == 16
#define LANES 16
#elif VECTOR_BYTES / WORD_BYTES == 8
#define LANES 8
#elif VECTOR_BYTES / WORD_BYTES == 4
#define LANES 4
#else
#define LANES 2
#endif

#if WORD_BYTES == 8
typedef ulong word_t;
#define BY_WORD(narrow, wide) wide
#else
typedef uint word_t;
#define BY_WORD(narrow, wide) narrow
#endif

typedef PASTE(BY_WORD(uint, ulong), LANES) words_t;
/* What comparing them gives. */
typedef PASTE(BY_WORD(int, long), LANES) truths_t;
typedef words_t loose_words_t __attribute__((aligned(WORD_BYTES)));

/* f(0, x), f(1, x) and so on. */
#define EACH_LANE(f, x) PASTE(EACH_OF_, LANES)(f, x)
#define EACH_OF_2(f, x) f(0, x), f(1, x)
#define EACH_OF_4(f, x) EACH_OF_2(f, x), f(2, x), f(3, x)
#define EACH_OF_8(f, x) EACH_OF_4(f, x), f(4, x), f(5, x), f(6, x), f(7, x)
#define EACH_OF_16(f, x)                                                                           \
    EACH_OF_8(f, x), f(8, x), f(9, x), f(10, x), f(11, x), f(12, x), f(13, x), f(14, x), f(15, x)

#define LANE_XOR(lane, bits) ((lane) ^ (bits))
#define LANE_PLUS(lane, step) ((lane) + (step))

/* Lane l of the result is lane f(l, x) of `a` followed by `b`. */
#define lanes_pick(a, b, f, x) __builtin_shufflevector(a, b, EACH_LANE(f, x))

/* Lane l of the result is lane l ^ `bits`. */
#define lanes_swap(words, bits) lanes_pick(words, words, LANE_XOR, (bits) % LANES)

INLINE words_t lanes_min(words_t a, words_t b)
{
    return a < b ? a : b;
}

INLINE words_t lanes_max(words_t a, words_t b)
{
    return a < b ? b : a;
}

INLINE word_t lanes_least(words_t words)
{
    words = lanes_min(words, lanes_swap(words, 8));
    words = lanes_min(words, lanes_swap(words, 4));
    words = lanes_min(words, lanes_swap(words, 2));
    return lanes_min(words, lanes_swap(words, 1)).s0;
}

/* AVX2 compares words of 8 bytes only as signed numbers. Code that compares words many times flips
 * these bits before and after. */
#if VECTOR_BYTES == 32 && WORD_BYTES == 8
#define LANE_BIAS (1UL << 63)
#define BIASED(words) __builtin_astype(words, truths_t)
#else
#define LANE_BIAS 0
#define BIASED(words) (words)
#endif

/* Leaves the lesser biased word of each lane in `low`, and the greater in `high`. */
INLINE void lanes_order(words_t *low, words_t *high)
{
    words_t a = *low, b = *high;
    *low = BIASED(a) < BIASED(b) ? a : b;
    /* Intel's cores have one unit for 64-byte minima and maxima, but two for this one operation. */
    *high = VECTOR_BYTES == 64 ? a ^ b ^ *low : BIASED(a) < BIASED(b) ? b : a;
}

typedef BY_WORD(int, long) native_t __attribute__((vector_size(VECTOR_BYTES)));
#define NATIVE(words) __builtin_astype(words, native_t)
#define WORDS(native) __builtin_astype(native, words_t)
#define X86(narrow, wide) PASTE(__builtin_ia32_, BY_WORD(narrow, wide))

/* Here and below `count` may be negative, or over LANES. */
#define FIRST_LANES(count) ((truths_t)(EACH_LANE(LANE_PLUS, 0)) < (count))

#ifdef __AVX512F__

/* A bit for each of the first `count` lanes that is chosen. */
INLINE uint lanes_mask(int count, truths_t chosen)
{
    enum { LESS = 1 };
    chosen &= FIRST_LANES(count);
    return X86(cmpd512_mask, cmpq512_mask)(NATIVE(chosen), NATIVE((words_t)0), LESS, -1);
}

/* The first `count` lanes come from memory, and the others from `rest`. */
INLINE words_t lanes_load(const global word_t *from, int count, words_t rest)
{
    return WORDS(X86(loaddqusi512_mask, loaddqudi512_mask)((const private void *)(size_t)from,
                                                           NATIVE(rest), lanes_mask(count, -1)));
}

INLINE void lanes_store(global word_t *to, int count, words_t words)
{
    X86(storedqusi512_mask, storedqudi512_mask)
    ((private void *)(size_t)to, NATIVE(words), lanes_mask(count, -1));
}

/* Loops of such loads or stores are unrolled where those are short. */
#define FOR_LOADS FOR_UNROLLED
#define FOR_STORES FOR_UNROLLED

/* Zen cores are slow to compress into memory. */
#define lanes_compress(words, mask)                                                                \
    WORDS(line_compress(__builtin_astype(words, uint16), mask, WORD_BYTES))

/* table[index] for each lane. The indices are from `first` up to `entries`, constants of at
 * most 32. */
INLINE words_t lanes_look_up(const words_t *table, uint first, uint entries, words_t indices)
{
#define LOOK_UP_IN(pair)                                                                           \
    WORDS(X86(vpermi2vard512, vpermi2varq512)(NATIVE((pair)[0]), NATIVE(indices),                  \
                                              NATIVE((pair)[1])))
    if (entries <= 2 * LANES || first >= 2 * LANES)
        return LOOK_UP_IN(table + first / (2 * LANES) * 2);
    return indices < 2 * LANES ? LOOK_UP_IN(table) : LOOK_UP_IN(table + 2);
}

#else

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
    if (__builtin_constant_p(count) ? count >= LANES : false)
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
    words_t bits = WORDS(chosen & FIRST_LANES(count)) & (words_t)1
                                                            << (words_t)(EACH_LANE(LANE_PLUS, 0));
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

#endif

INLINE bool lanes_any(truths_t chosen)
{
    return lanes_mask(LANES, chosen);
}

/* Writes the `chosen` ones among the first `count` lanes side by side, and gives their number. It
 * may overwrite `count` words. */
INLINE uint lanes_keep(global word_t *to, int count, truths_t chosen, words_t words)
{
#if VECTOR_BYTES > 16
    uint mask = lanes_mask(count, chosen);
    lanes_store(to, count, lanes_compress(words, mask));
    return (uint)__builtin_popcount(mask);
#else
    long kept = 0;
    FOR_UNROLLED (int lane = 0; lane < LANES; lane++) {
        if (lane < count) {
            to[kept] = words[lane];
            kept -= chosen[lane];
        }
    }
    return (uint)kept;
#endif
}
