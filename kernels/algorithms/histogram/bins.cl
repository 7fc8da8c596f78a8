/* Which bin an item belongs to. bin_of is meaningful only where is_binned holds. */
#include "core/input.cl"

/* What is counted. */
typedef COMPONENT(SAMPLE_TYPE) sample_t;

INLINE sample_t sample_of(const call_t *c, input_item item, ulong i)
{
#if HAS_MAP
    return (void)c, cltick_map(SNIPPET_ARGUMENTS(c, item, i));
#else
    return (void)c, (void)i, item.s[0];
#endif
}

#ifdef edges_TYPE

INLINE bool is_binned(const call_t *c, sample_t x)
{
    sample_t last = edges_get(c, c->arg.bins);
    return (x >= edges_get(c, 0)) & (CLOSED ? x <= last : x < last);
}

INLINE uint bin_of(const call_t *c, sample_t x)
{
    uint bin = 0;
    for (uint left = (uint)c->arg.bins; left > 1; left -= left / 2)
        bin += edges_get(c, bin + left / 2) <= x ? left / 2 : 0;
    return bin;
}

#elif IS_FLOAT(SAMPLE_TYPE)

#if SAMPLE_TYPE == TYPE_F64
#define REAL(c, name) as_double((c)->arg.name[0])
#else
#define REAL(c, name) as_float((uint)(c)->arg.name[0])
#endif

INLINE bool is_in_range(const call_t *c, sample_t x)
{
    return (x >= REAL(c, first)) & (x < REAL(c, end));
}

/* Multiplying by the density can round across an edge, so it only finds the nearest edge, and a
 * comparison decides. `unit` is a power of two that keeps extreme bounds from overflowing, and the
 * lower bound is `origin` + `residue`. */
INLINE uint even_bin_of(const call_t *c, sample_t x)
{
    x = is_in_range(c, x) ? x * REAL(c, unit) : REAL(c, origin);
    sample_t place = (x - REAL(c, origin) - REAL(c, residue)) * REAL(c, density);
    /* Every counted item is at or above the first edge, whatever rounding says. */
    int nearest = (int)((place > 1 ? place : 1) + 0.5f);
    sample_t edge = (sample_t)nearest * REAL(c, width) + REAL(c, residue) + REAL(c, origin);
    return MIN_OF((uint)(nearest - (x < edge)), (uint)c->arg.bins - 1);
}

#else

typedef UNSIGNED(BIN_MATH_BYTES) math_t;

/* The range, cut to what the type can hold, runs from `first` through `first` + `extent`. */
INLINE bool is_in_range(const call_t *c, sample_t x)
{
    return (c->arg.reachable != 0) & ((math_t)x - (math_t)c->arg.first <= (math_t)c->arg.extent);
}

/* For 32-bit words: the high half is the product. */
#define TIMES_FRACTION(distance, high, low) ((distance) * (high) + ((distance) * (low) >> 32))

/* bins / (upper - lower) is `whole` plus a fraction of two words, rounded up. Its error, times any
 * distance in the range, is too small to reach the next bin, so the result is exact. */
INLINE uint even_bin_of(const call_t *c, sample_t x)
{
    math_t distance = (math_t)x - (math_t)c->arg.lower;
    math_t high = (math_t)c->arg.fraction_high, low = (math_t)c->arg.fraction_low;
#if BIN_MATH_BYTES == 4
    uint part = (uint)(TIMES_FRACTION((ulong)distance, high, low) >> 32);
#else
    uint part = (uint)mul_hi(distance, high) + (distance * high > ~mul_hi(distance, low));
#endif
    return (uint)distance * (uint)c->arg.whole + part;
}

#endif

#ifndef edges_TYPE

/* Whether x is the upper bound, and the last bin takes that. */
INLINE bool is_on_top(const call_t *c, sample_t x)
{
#if !CLOSED
    return (void)c, (void)x, false;
#elif IS_FLOAT(SAMPLE_TYPE)
    return (c->arg.has_top != 0) & (x == REAL(c, end));
#else
    return (c->arg.has_top != 0) & (x == (sample_t)c->arg.top);
#endif
}

INLINE bool is_binned(const call_t *c, sample_t x)
{
    return is_on_top(c, x) ? true : is_in_range(c, x);
}

INLINE uint bin_of(const call_t *c, sample_t x)
{
    return is_on_top(c, x) ? (uint)c->arg.bins - 1 : even_bin_of(c, x);
}

#endif

/* Bytes are counted by value, and only the 256 totals are put into bins. */
#ifdef weights_TYPE
#define COUNTS_VALUES 0
#else
#define COUNTS_VALUES (TYPE_BYTES(SAMPLE_TYPE) == 1)
#endif
