/* wide_t: a value_t that can take millions of additions. Carried in floats, a sum of like-signed
 * items drifts by 1e-4, so float sums are carried in doubles or, lacking those, in pairs. */

#define WIDENS (OP == OP_SUM && RESULT_IS_FLOAT && RESULT_TYPE != TYPE_F64)

#if !WIDENS

typedef value_t wide_t;
#define wide_from(value) (value)
#define wide_to_value(wide) (wide)
#define wide_combine value_combine
#define wide_split value_split
#define wide_join value_join

#else

#if HAS_FP64

#define WIDE_LANE double
#define WIDEN(lane) ((double)(lane))
#define NARROW(lane) ((float)(lane))
#define WIDE_ADD(a, b) ((a) + (b))

#else

/* The rounded sum, and what the rounding lost. */
#define WIDE_LANE float2
#define WIDEN(lane) ((float2)((lane), 0.0f))
#define NARROW(lane) ((lane).x)

INLINE float2 WIDE_ADD(float2 a, float2 b)
{
    float sum = a.x + b.x;
    float from_b = sum - a.x;
    float lost = (a.x - (sum - from_b)) + (b.x - from_b) + (a.y + b.y);
    float rounded = sum + lost;
    return isfinite(rounded) ? (float2)(rounded, lost - (rounded - sum)) : (float2)(sum, 0.0f);
}

#endif

typedef struct {
    WIDE_LANE s[RESULT_WIDTH];
} wide_t;

DEFINE_WORDS(wide, WIDE_LANE, 8)

INLINE wide_t wide_from(value_t value)
{
    wide_t wide;
    FOR_LANES (w)
        wide.s[w] = WIDEN(value.s[w]);
    return wide;
}

INLINE value_t wide_to_value(wide_t wide)
{
    value_t value;
    FOR_LANES (w)
        value.s[w] = NARROW(wide.s[w]);
    return value;
}

INLINE wide_t wide_combine(const call_t *c, wide_t a, wide_t b)
{
    FOR_LANES (w)
        a.s[w] = WIDE_ADD(a.s[w], b.s[w]);
    return a;
}

#endif

DEFINE_CHOICE(wide_choose, wide_t)

INLINE wide_t wide_identity(const call_t *c)
{
    return wide_from(value_identity(c));
}
