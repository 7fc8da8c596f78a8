/* Moves the picked ones of 64 neighbouring items together, a vector at a time. That may write
 * up to a line past them. */
#include "arch/permute.cl"

#define STEP_ITEMS(bytes)                                                                          \
    (COMPRESSES_LINES(bytes) ? LINE_BYTES / (bytes) : (bytes) == 1 ? 16 : (bytes) == 8 ? 4 : 8)

#define IS_COMPRESSIBLE(array)                                                                     \
    (array##_PACKED && array##_BYTES == array##_ALIGNMENT && array##_BYTES <= 8)

/* Fewer picks are quicker moved one by one. */
INLINE bool compress_pays(ulong picks, uint bytes)
{
    return pick_count(picks) > (bytes == 8 ? 12 : MIN_OF(bytes, 2));
}

/* An index that whole_word_pick has read from. Compilers would cut the first vector out of what
 * that loaded, lane by lane. */
#define READ_AGAIN(c, i) ((i) + UNKNOWN_ZERO(c))

/* The rest are macros, since the pointers may lie in any address space. */
#define WORD_COMPRESS_SINGLY(to, from, picks)                                                      \
    do {                                                                                           \
        size_t done = 0;                                                                           \
        FOR_BITS (j, picks)                                                                        \
            __builtin_memcpy((to) + done++, (from) + j, sizeof *(from));                           \
    } while (0)

/* All 64 items must be readable. If they `are_held` in registers, moving narrow ones singly would
 * force them into memory. */
#define WORD_COMPRESS(to, from, picks, are_held)                                                   \
    do {                                                                                           \
        if (!COMPRESSES_LINES(sizeof *(from)) && (!(are_held) || sizeof *(from) == 8) &&           \
            !compress_pays(picks, sizeof *(from))) {                                               \
            WORD_COMPRESS_SINGLY(to, from, picks);                                                 \
            break;                                                                                 \
        }                                                                                          \
        FOR_UNROLLED (size_t size = sizeof *(from), step = STEP_ITEMS(size), j = 0, done = 0;      \
                      j < 64; j += step) {                                                         \
            uint step_picks = (uint)((picks) >> j) % (1u << step);                                 \
            uint16 items = 0;                                                                      \
            __builtin_memcpy(&items, (from) + j, step * size);                                     \
            if (COMPRESSES_LINES(size))                                                            \
                items = line_compress(items, step_picks, (uint)size);                              \
            else                                                                                   \
                items.lo = step_compress(items.lo, step_picks, (uint)size);                        \
            __builtin_memcpy((to) + done, &items, size == 1 ? 8 : step * size);                    \
            if (size == 1)                                                                         \
                __builtin_memcpy((to) + done + __builtin_popcount(step_picks % 256),               \
                                 (uchar *)&items + 8, 8);                                          \
            done += (size_t)__builtin_popcount(step_picks);                                        \
        }                                                                                          \
    } while (0)

/* Writes the picked ones of the 64 numbers from `first` on, as items of `array`. */
#define NUMBERS_COMPRESS(array, to, first, picks)                                                  \
    do {                                                                                           \
        typedef PASTE(COMPONENT(array##_TYPE), 16) sixteen_t;                                      \
        typedef PASTE(COMPONENT(array##_TYPE), 8) eight_t __attribute__((aligned(1)));             \
        if (COMPRESSES_LINES(array##_BYTES) || pick_count(picks) <= 2) {                           \
            sixteen_t numbers[4] = {                                                               \
                (sixteen_t)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) +                \
                (array##_component)(first)};                                                       \
            FOR_UNROLLED (uint k = 1; k < 4; k++)                                                  \
                numbers[k] = numbers[k - 1] + (array##_component)16;                               \
            WORD_COMPRESS(to, (const array##_component *)numbers, picks, false);                   \
            break;                                                                                 \
        }                                                                                          \
        eight_t start = (array##_component)(first);                                                \
        FOR_UNROLLED (size_t j = 0, done = 0; j < 64; j += 8, start += (array##_component)8) {     \
            uchar step_picks = (uchar)((picks) >> j);                                              \
            *(global eight_t *)((to) + done) =                                                     \
                __builtin_convertvector(as_uchar8(set_places[step_picks]), eight_t) + start;       \
            done += (size_t)__builtin_popcount(step_picks);                                        \
        }                                                                                          \
    } while (0)
