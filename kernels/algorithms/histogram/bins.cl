/* Which bin an item belongs to. bin_of is meaningful only where is_binned holds. */

#if IS_FLOAT(input_TYPE)

#if input_TYPE == TYPE_F64
#define REAL(c, name) as_double((c)->arg.name[0])
#else
#define REAL(c, name) as_float((uint)(c)->arg.name[0])
#endif

INLINE bool is_binned(const call_t *c, input_component x)
{
    return (x >= REAL(c, first)) & (x < REAL(c, end));
}

/* Multiplying by the density can round across an edge, so it only finds the nearest edge, and a
 * comparison decides. `unit` is a power of two that keeps extreme bounds from overflowing, and the
 * lower bound is `origin` + `residue`. */
INLINE uint bin_of(const call_t *c, input_component x)
{
    x = is_binned(c, x) ? x * REAL(c, unit) : REAL(c, origin);
    input_component place = (x - REAL(c, origin) - REAL(c, residue)) * REAL(c, density);
    /* Every counted item is at or above the first edge, whatever rounding says. */
    int nearest = (int)((place > 1 ? place : 1) + 0.5f);
    input_component edge =
        (input_component)nearest * REAL(c, width) + REAL(c, residue) + REAL(c, origin);
    return MIN_OF((uint)(nearest - (x < edge)), (uint)c->arg.bins - 1);
}

#else

typedef UNSIGNED(BIN_MATH_BYTES) math_t;

/* The range, cut to what the type can hold, runs from `first` through `first` + `extent`. */
INLINE bool is_binned(const call_t *c, input_component x)
{
    return (c->arg.reachable != 0) & ((math_t)x - (math_t)c->arg.first <= (math_t)c->arg.extent);
}

/* For 32-bit words: the high half is the product. */
#define TIMES_FRACTION(distance, high, low) ((distance) * (high) + ((distance) * (low) >> 32))

/* bins / (upper - lower) is `whole` plus a fraction of two words, rounded up. Its error, times any
 * distance in the range, is too small to reach the next bin, so the result is exact. */
INLINE uint bin_of(const call_t *c, input_component x)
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

/* Bytes are counted by value, and only the 256 totals are put into bins. */
#define COUNTS_VALUES (input_BYTES == 1)
