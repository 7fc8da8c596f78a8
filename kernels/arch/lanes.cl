/* A core's vector register, as LANES unsigned words of WORD_BYTES, which is 4 or 8. It has the
 * width of AVX-512 or of NEON where the compiler names them, and otherwise that of AVX2. */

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

/* These differ between processors.
 *
 *   lanes_mask(count, chosen)      A bit for each of the first `count` lanes that is chosen.
 *   lanes_load(from, count, rest)  The first `count` lanes are from memory, the others `rest`.
 *   lanes_store(to, count, words)  Writes the first `count` lanes.
 *   FOR_LOADS, FOR_STORES          Loops of those two, unrolled where they are short.
 *   lanes_compress(words, mask)    Moves the mask's lanes to the start. Not for 16-byte vectors.
 *   lanes_look_up(table, first, entries, indices)
 *                                  table[index] for each lane. The indices are from `first` up to
 *                                  `entries`, which are constants of at most 32. */
#ifdef __AVX512F__
#include "arch/lanes_avx512.cl"
#else
#include "arch/lanes_narrow.cl"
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
