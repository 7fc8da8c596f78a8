/* The benchmark's data as functions of an index, so that a device can make an input and digest a
 * result with no transfer. This file is valid C, C++, CUDA and OpenCL C, and its structs have the
 * same layout in all of them.
 *
 * Every value is a whole number, so any order of summation gives the same bits. Only floats that
 * are never summed are scaled to fractions. */
#ifndef CLTICK_BENCH_ITEMS_H
#define CLTICK_BENCH_ITEMS_H

#if defined(__OPENCL_VERSION__)
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
typedef long int64_t;
#define GLOBAL global
#else
#include <stdbool.h>
#include <stdint.h>
#define GLOBAL
#endif

/* pocl-cuda defines __CUDA_ARCH__ too. */
#if defined(__OPENCL_VERSION__)
#define LEADING_ZEROS clz
#define HIGH_PRODUCT mul_hi
#elif defined(__CUDA_ARCH__)
#define LEADING_ZEROS __clzll
#define HIGH_PRODUCT __umul64hi
#else
#define LEADING_ZEROS __builtin_clzll
#define HIGH_PRODUCT(a, b) ((uint64_t)((__uint128_t)(a) * (b) >> 64))
#endif

#if defined(__CUDACC__)
#define SHARED_FUNCTION static inline __host__ __device__
#else
#define SHARED_FUNCTION static inline
#endif

/* NVIDIA's OpenCL compiler would inline every call, and then take many seconds. */
#if defined(__NV_CL_C_VERSION)
#define LONG_FUNCTION static __attribute__((noinline))
#else
#define LONG_FUNCTION SHARED_FUNCTION
#endif

enum number_kind { UNSIGNED, SIGNED, FLOATING };

/* Component c of item i is element first + i * stride + c of its buffer. */
struct view {
    uint64_t kind, bits, width, count, first;
    int64_t stride;
    uint64_t fraction_bits; /* a float holds its value divided by two to this power */
};

enum pattern {
    RANDOM,
    SORTED,
    REVERSED,
    CONSTANT,
    FEW,           /* 16 distinct values */
    SKEWED,        /* each bit is set in one value of 16 */
    RUNS,          /* random values, repeated `run` times on average */
    WANDERING,     /* sorted, and as far from even as sorted random values are */
    NEARLY_SORTED, /* within 64 places of sorted, but for one random value in 100 */
    NORMAL,        /* a bell curve whose deviation is a sixteenth of the range */
    ZIPF,          /* 2^20 random values, of which the k-th is about as common as 1/k */
    MORTON,        /* the interleaved coordinates of points in 64 clusters in a cube */
    TILE_DEPTH,    /* a screen tile's number above the bits of a positive float */
    INDEX,
    SHUFFLED,        /* a permutation of the indices */
    SEGMENT_NUMBERS, /* rises once in `run` items on average */
    SEGMENT_OFFSETS  /* where each of those numbers starts */
};

/* Halving lengths go from `run`, a power of two, down to 1, with as many items for each length.
 * Those of a power law are mixed, and `run` is near their mean. */
enum lengths { LENGTHS_RANDOM, LENGTHS_EQUAL, LENGTHS_HALVING, LENGTHS_POWER_LAW };

enum { TILE_DEPTH_BITS = 45 };

/* Values from `low` up to `low + range`, which wraps: a range of 0 is 2^64. */
struct source {
    uint64_t pattern, seed, count, low, range;
    uint64_t run;
    uint64_t first_segment; /* this many items form one segment, and empty ones follow it */
    uint64_t lengths;       /* of the segments */
    uint64_t cut;           /* values less than this far above `low` are picked */
    uint64_t mask_of_width; /* if set, gives 1 for each picked item of this width, else 0 */
    uint64_t precision;     /* if set, values are cut to this many significant bits */
};

enum digest_mode {
    DIGEST_EXACT,
    DIGEST_SORTED,      /* of the values in any order, spoilt by neighbours out of order */
    DIGEST_PERMUTATION, /* the same, where the values must be the stable order of `keys` */
    DIGEST_TOP /* of the greatest indices of `keys` in any order, as if exact and descending */
};

struct digest_rule {
    uint64_t mode, descending;
    struct source keys;
    struct source rows; /* if it has a `run`, each of its segments is sorted by itself */
};

SHARED_FUNCTION uint64_t scramble(uint64_t x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15UL;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93UL;
    return x ^ (x >> 32);
}

/* The segments form a binary tree, read from left to right. Each level has twice the segments of
 * the one above and about as many items, so a length is as rare as its square. */
SHARED_FUNCTION uint64_t power_law_segment(const struct source *source, uint64_t i)
{
    uint32_t levels = 64 - (uint32_t)LEADING_ZEROS(source->count / source->run / 2 | 1);
    uint64_t first = 0, items = source->count;
    for (; levels > 1; levels--) {
        uint64_t middle = 1UL << (levels - 1), mean = (uint32_t)items / levels;
        uint64_t length = mean / 2 + HIGH_PRODUCT(scramble(first + middle), mean + 1);
        uint64_t left = (items - length) / 2;
        if (i < left) {
            items = left;
            continue;
        }
        if (i < left + length)
            return first + middle - 1;
        first += middle;
        i -= left + length;
        items -= left + length;
    }
    return first;
}

LONG_FUNCTION uint64_t segment_of(const struct source *source, uint64_t i)
{
    if (i < source->first_segment)
        return 0;
    if (source->lengths == LENGTHS_POWER_LAW)
        return power_law_segment(source, i);
    uint64_t block = i / source->run;
    if (source->lengths == LENGTHS_EQUAL)
        return block;
    if (source->lengths == LENGTHS_HALVING) {
        uint64_t levels = 64 - (uint64_t)LEADING_ZEROS(source->run), level = block % levels;
        return block / levels * (2 * source->run - 1) + (1UL << level) - 1 +
               (i % source->run >> (levels - 1 - level));
    }
    return block + (i - block * source->run > HIGH_PRODUCT(scramble(block), source->run));
}

SHARED_FUNCTION uint64_t segment_start(const struct source *source, uint64_t segment)
{
    uint64_t low = 0, high = source->count;
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        if (segment_of(source, middle) < segment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Walks a bijection of the next power of two until it lands below the count. */
SHARED_FUNCTION uint64_t shuffled(uint64_t i, uint64_t count)
{
    uint64_t bits = 64 - (uint64_t)LEADING_ZEROS((count - 1) | 1), mask = (1UL << bits) - 1;
    do {
        for (int turn = 0; turn < 3; turn++) {
            i = (i * 0x9e3779b97f4a7c15UL + 1) & mask;
            i ^= i >> (bits / 2 + 1);
        }
    } while (i >= count);
    return i;
}

/* A rising place near i, in units of 1/256, and under 76 above it. Its noise at three scales
 * strays about as far as a random walk over so many items. */
SHARED_FUNCTION uint64_t wandering(uint64_t i, uint64_t seed)
{
    uint64_t place = 256 * i;
    for (uint64_t scale = 0; scale < 3; scale++) {
        uint64_t bits = 2 + 3 * scale, knot = i >> bits, part = i - (knot << bits);
        uint64_t reach = scale == 0 ? 300 : scale == 1 ? 3000 : 16000;
        uint64_t left = HIGH_PRODUCT(scramble(3 * knot + scale + seed), reach);
        uint64_t right = HIGH_PRODUCT(scramble(3 * (knot + 1) + scale + seed), reach);
        place += (left * ((1UL << bits) - part) + right * part) >> bits;
    }
    return place;
}

SHARED_FUNCTION uint64_t sum_of_quarters(uint64_t x)
{
    return (x & 0xffff) + (x >> 16 & 0xffff) + (x >> 32 & 0xffff) + (x >> 48);
}

/* The sum of twelve uniform numbers is close to normal, and its deviation is the range of one. */
SHARED_FUNCTION uint64_t bell_curve(uint64_t noise)
{
    uint64_t sum = sum_of_quarters(noise) + sum_of_quarters(scramble(noise)) +
                   sum_of_quarters(scramble(~noise));
    return (sum + 2 * 65536UL) << 44 | scramble(noise >> 1) >> 20;
}

/* Puts two zeros between each of 21 bits and the next. */
SHARED_FUNCTION uint64_t spread_by_three(uint64_t x)
{
    x &= 0x1fffff;
    x = (x | x << 32) & 0x1f00000000ffffUL;
    x = (x | x << 16) & 0x1f0000ff0000ffUL;
    x = (x | x << 8) & 0x100f00f00f00f00fUL;
    x = (x | x << 4) & 0x10c30c30c30c30c3UL;
    return (x | x << 2) & 0x1249249249249249UL;
}

/* A cluster's deviation is from 1/28 to 1/222 of the cube's side. */
SHARED_FUNCTION uint64_t morton_code(uint64_t noise)
{
    uint64_t cluster = noise >> 58, centre = scramble(cluster), code = 0;
    for (uint64_t axis = 0; axis < 3; axis++) {
        uint64_t offset = 2 * sum_of_quarters(scramble(noise + axis)) >> cluster % 4;
        code |= spread_by_three((centre >> 21 * axis) + offset) << axis;
    }
    return code;
}

/* Tiles of 16 pixels on a screen of 1920 x 1080, and depths from 0.5 to 64. */
SHARED_FUNCTION uint64_t tile_and_depth(uint64_t noise)
{
    return HIGH_PRODUCT(noise, 120 * 68UL) << 32 |
           (0x3f000000 + HIGH_PRODUCT(scramble(noise), 7UL << 23));
}

/* Rounds towards zero as a float would, so that equal floats have equal heights. */
SHARED_FUNCTION uint64_t cut_to_precision(const struct source *source, uint64_t height)
{
    uint64_t value = source->low + height, sign = value >> 63;
    uint64_t magnitude = sign ? 0 - value : value;
    magnitude &= ~(~0UL >> LEADING_ZEROS(magnitude | 1) >> source->precision);
    return (sign ? 0 - magnitude : magnitude) - source->low;
}

/* The value's height above `low`, which orders values of every type. */
LONG_FUNCTION uint64_t height_at(const struct source *source, uint64_t i)
{
    uint64_t fraction = scramble(i + source->seed);
    switch (source->pattern) {
    case SORTED:
        fraction = i * (~0UL / source->count);
        break;
    case REVERSED:
        fraction = ~(i * (~0UL / source->count));
        break;
    case WANDERING:
        fraction = wandering(i, source->seed) * (~0UL / 256 / (source->count + 76));
        break;
    case CONSTANT:
        fraction = scramble(source->seed);
        break;
    case FEW:
        fraction = scramble(fraction >> 60);
        break;
    case SKEWED:
        fraction &= scramble(fraction) & scramble(~fraction) & scramble(fraction >> 1);
        break;
    case RUNS:
        fraction = scramble(segment_of(source, i) + source->seed);
        break;
    case NEARLY_SORTED:
        if (scramble(fraction) % 100)
            fraction = (i + fraction % 64) * (~0UL / (source->count + 64));
        break;
    case NORMAL:
        fraction = bell_curve(fraction);
        break;
    case ZIPF:
        fraction = scramble((fraction % (1 << 19) + (1 << 19)) >> HIGH_PRODUCT(fraction, 20UL));
        break;
    case MORTON:
        fraction = morton_code(fraction) << 1;
        break;
    case TILE_DEPTH:
        return tile_and_depth(fraction);
    case INDEX:
        return i;
    case SHUFFLED:
        return shuffled(i, source->count);
    case SEGMENT_NUMBERS:
        return segment_of(source, i);
    case SEGMENT_OFFSETS:
        return segment_start(source, i);
    default:
        break;
    }
    uint64_t height = source->range ? HIGH_PRODUCT(fraction, source->range) : fraction;
    return source->precision ? cut_to_precision(source, height) : height;
}

SHARED_FUNCTION uint64_t value_at(const struct source *source, uint64_t i)
{
    uint64_t height = height_at(source, source->mask_of_width ? i * source->mask_of_width : i);
    return source->mask_of_width ? height < source->cut : source->low + height;
}

/* The bits that hold a whole number in the view's type. */
SHARED_FUNCTION uint64_t encode(const struct view *view, uint64_t value)
{
    if (view->kind != FLOATING || value == 0)
        return value & (~0UL >> (64 - view->bits));
    uint64_t mantissa_bits = view->bits == 16 ? 10 : view->bits == 32 ? 23 : 52;
    uint64_t bias = (1UL << (view->bits - mantissa_bits - 2)) - 1;
    uint64_t sign = value >> 63, magnitude = sign ? 0 - value : value;
    uint64_t zeros = (uint64_t)LEADING_ZEROS(magnitude);
    return sign << (view->bits - 1) | (bias + 63 - zeros - view->fraction_bits) << mantissa_bits |
           magnitude << zeros << 1 >> (64 - mantissa_bits);
}

SHARED_FUNCTION uint64_t element_of(const struct view *view, uint64_t i, uint64_t component)
{
    return view->first + i * (uint64_t)view->stride + component;
}

SHARED_FUNCTION uint64_t load(GLOBAL const void *data, const struct view *view, uint64_t at)
{
    switch (view->bits) {
    case 1:
        return (uint64_t)((GLOBAL const uint8_t *)data)[at / 8] >> (at % 8) & 1;
    case 8:
        return ((GLOBAL const uint8_t *)data)[at];
    case 16:
        return ((GLOBAL const uint16_t *)data)[at];
    case 32:
        return ((GLOBAL const uint32_t *)data)[at];
    default:
        return ((GLOBAL const uint64_t *)data)[at];
    }
}

/* Writes item i. For bits, the first item of each byte writes the whole byte. */
SHARED_FUNCTION void fill_item(GLOBAL void *data, const struct view *view,
                               const struct source *source, uint64_t i)
{
    for (uint64_t component = 0; component < view->width; component++) {
        uint64_t at = element_of(view, i, component);
        if (view->bits == 1 && i > 0 && at % 8 != 0)
            return;
        uint64_t bits = encode(view, value_at(source, i * view->width + component));
        if (view->bits == 1) {
            for (uint64_t next = 1; at % 8 + next < 8; next++)
                bits |= (value_at(source, i + next) & 1) << next;
            ((GLOBAL uint8_t *)data)[at / 8] = (uint8_t)(bits << (at % 8));
        } else if (view->bits == 8) {
            ((GLOBAL uint8_t *)data)[at] = (uint8_t)bits;
        } else if (view->bits == 16) {
            ((GLOBAL uint16_t *)data)[at] = (uint16_t)bits;
        } else if (view->bits == 32) {
            ((GLOBAL uint32_t *)data)[at] = (uint32_t)bits;
        } else {
            ((GLOBAL uint64_t *)data)[at] = bits;
        }
    }
}

/* An exact digest is the sum of these. It is linear in `bits`, so a histogram's can be summed item
 * by item. */
SHARED_FUNCTION uint64_t digest_term(const struct view *view, uint64_t i, uint64_t component,
                                     uint64_t bits)
{
    return (scramble(i * view->width + component) | 1) * bits;
}

/* Item i's place in a sort, as a number that rises. */
SHARED_FUNCTION uint64_t sort_rank(GLOBAL const void *data, const struct view *view,
                                   const struct digest_rule *rule, uint64_t i)
{
    uint64_t rank = load(data, view, element_of(view, i, 0)), sign = 1UL << (view->bits - 1);
    if (rule->mode == DIGEST_PERMUTATION)
        rank = height_at(&rule->keys, rank / view->width);
    else if (view->kind == FLOATING && (rank & sign))
        rank = ~rank & (sign - 1);
    else if (view->kind != UNSIGNED)
        rank ^= sign;
    return rule->descending ? ~rank : rank;
}

SHARED_FUNCTION uint64_t row_of(const struct source *rows, uint64_t i)
{
    return rows->run ? segment_of(rows, i) : 0;
}

/* A sorted array's digest is the sum of these, in which only the row counts of an item's place. */
SHARED_FUNCTION uint64_t sorted_term(const struct source *rows, uint64_t i, uint64_t bits)
{
    return scramble(bits) * (2 * row_of(rows, i) + 1);
}

/* An array's digest is the sum of this over its items. */
SHARED_FUNCTION uint64_t digest_item(GLOBAL const void *data, const struct view *view,
                                     const struct digest_rule *rule, uint64_t i)
{
    if (rule->mode == DIGEST_TOP) {
        uint64_t index = load(data, view, element_of(view, i, 0));
        return digest_term(view, rule->keys.count - 1 - index, 0, index);
    }
    uint64_t sum = 0;
    for (uint64_t component = 0; component < view->width; component++) {
        uint64_t bits = load(data, view, element_of(view, i, component));
        sum += rule->mode == DIGEST_EXACT ? digest_term(view, i, component, bits)
                                          : sorted_term(&rule->rows, i, bits);
    }
    if (rule->mode == DIGEST_EXACT || i == 0 ||
        row_of(&rule->rows, i - 1) != row_of(&rule->rows, i))
        return sum;
    uint64_t before = sort_rank(data, view, rule, i - 1), here = sort_rank(data, view, rule, i);
    if (before == here && rule->mode == DIGEST_PERMUTATION) {
        before = load(data, view, element_of(view, i - 1, 0));
        here = load(data, view, element_of(view, i, 0));
    }
    return sum + (before > here);
}

#endif
