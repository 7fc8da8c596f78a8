/* The arithmetic of scans and reductions: value_t and its operator, for RESULT_TYPE, RESULT_WIDTH
 * and OP. wide_t is the same with the precision that long sums need. */
#include "core/input.cl"

#define OP_SUM 0
#define OP_PRODUCT 1
#define OP_MIN 2
#define OP_MAX 3
#define OP_AND 4
#define OP_OR 5
#define OP_XOR 6
#define OP_CUSTOM 7

#define RESULT_IS_FLOAT IS_FLOAT(RESULT_TYPE)
#define RESULT_BYTES TYPE_BYTES(RESULT_TYPE)
#define OP_ORDERS (OP == OP_MIN || OP == OP_MAX)
#define FOR_LANES(w) FOR_UNROLLED (int w = 0; w < RESULT_WIDTH; w++)

typedef COMPONENT(RESULT_TYPE) result_component;

/* Narrow integers are held in 32 bits and cut on the way out. Unsigned ones wrap by definition. */
#if RESULT_IS_FLOAT
#define LANE COMPONENT(RESULT_TYPE)
#elif OP_ORDERS && IS_SIGNED(RESULT_TYPE) && RESULT_BYTES == 8
#define LANE long
#elif OP_ORDERS && IS_SIGNED(RESULT_TYPE)
#define LANE int
#elif RESULT_BYTES == 8
#define LANE ulong
#else
#define LANE uint
#endif

typedef LANE lane_t;

typedef struct {
    lane_t s[RESULT_WIDTH];
} value_t;

#define RESULT_ONES (ULONG_MAX >> (64 - 8 * RESULT_BYTES))
#if RESULT_IS_FLOAT
#define RESULT_HIGHEST INFINITY
#define RESULT_LOWEST (-INFINITY)
#elif IS_SIGNED(RESULT_TYPE)
#define RESULT_HIGHEST (RESULT_ONES / 2)
#define RESULT_LOWEST (-(long)(RESULT_ONES / 2) - 1)
#else
#define RESULT_HIGHEST RESULT_ONES
#define RESULT_LOWEST 0
#endif

/* The built-in operators, for scalars and vectors alike. BEATS(a, b) is whether a is strictly the
 * more extreme, with NaN the most extreme of all. */
#if OP == OP_MIN
#define IDENTITY RESULT_HIGHEST
#define PRECEDES <
#elif OP == OP_MAX
#define IDENTITY RESULT_LOWEST
#define PRECEDES >
#elif OP == OP_PRODUCT
#define IDENTITY 1
#define OPERATOR *
#elif OP == OP_AND
#define IDENTITY RESULT_ONES
#define OPERATOR &
#elif OP == OP_OR
#define IDENTITY 0
#define OPERATOR |
#elif OP == OP_XOR
#define IDENTITY 0
#define OPERATOR ^
#else
#define IDENTITY 0
#define OPERATOR +
#endif

#if OP_ORDERS && RESULT_IS_FLOAT
#define COMBINE(a, b) ((((b)PRECEDES(a)) | ((b) != (b))) ? (b) : (a))
#define BEATS(a, b) (((a)PRECEDES(b)) | (((a) != (a)) & ((b) == (b))))
#elif OP_ORDERS
#define COMBINE(a, b) ((b)PRECEDES(a) ? (b) : (a))
#define BEATS(a, b) ((a)PRECEDES(b))
#else
#define COMBINE(a, b) ((a)OPERATOR(b))
#endif

#if HAS_MAP || OP == OP_CUSTOM || defined(HAS_STATEMENT)
/* OpenCL C has no subscripts for vectors. */
INLINE value_t value_from_snippet(result_t result)
{
    value_t value;
#if RESULT_WIDTH == 1
    value.s[0] = (lane_t)result;
#elif IS_VECTOR(RESULT_WIDTH)
    result_component components[RESULT_WIDTH];
    PASTE(vstore, RESULT_WIDTH)(result, 0, components);
    FOR_LANES (w)
        value.s[w] = (lane_t)components[w];
#else
    FOR_LANES (w)
        value.s[w] = (lane_t)result.s[w];
#endif
    return value;
}

INLINE result_t value_to_snippet(value_t value)
{
#if RESULT_WIDTH == 1
    return (result_component)value.s[0];
#elif IS_VECTOR(RESULT_WIDTH)
    result_component components[RESULT_WIDTH];
    FOR_LANES (w)
        components[w] = (result_component)value.s[w];
    return PASTE(vload, RESULT_WIDTH)(0, components);
#else
    result_t result;
    FOR_LANES (w)
        result.s[w] = (result_component)value.s[w];
    return result;
#endif
}
#endif

/* Operators take the call, since the caller's own may read its operands. */
#if OP == OP_CUSTOM

INLINE value_t value_identity(const call_t *c)
{
    return value_from_snippet(cltick_identity(false OPERANDS(c)));
}

INLINE value_t value_combine(const call_t *c, value_t a, value_t b)
{
    return value_from_snippet(cltick_combine(value_to_snippet(a), value_to_snippet(b) OPERANDS(c)));
}

#else

INLINE value_t value_identity(const call_t *c)
{
    value_t value;
    FOR_LANES (w)
        value.s[w] = (lane_t)IDENTITY;
    return value;
}

INLINE value_t value_combine(const call_t *c, value_t a, value_t b)
{
    FOR_LANES (w)
        a.s[w] = COMBINE(a.s[w], b.s[w]);
    return a;
}

#endif

/* NVIDIA's compiler makes a choice between whole structs through memory, ten times slower. */
#define DEFINE_CHOICE(name, type)                                                                  \
    INLINE type name(bool first, type a, type b)                                                   \
    {                                                                                              \
        FOR_LANES (w)                                                                              \
            b.s[w] = first ? a.s[w] : b.s[w];                                                      \
        return b;                                                                                  \
    }

/* Between a struct of 4-byte or 8-byte lanes and 32-bit words. */
#define SPLIT_4(words, w, lane) words[w] = as_uint(lane)
#define SPLIT_8(words, w, lane) words[2 * w] = as_uint2(lane).x, words[2 * w + 1] = as_uint2(lane).y
#define JOIN_4(words, w) words[w]
#define JOIN_8(words, w) (uint2)(words[2 * w], words[2 * w + 1])
#define DEFINE_WORDS(name, lane, bytes)                                                            \
    INLINE void name##_split(name##_t whole, uint *words)                                          \
    {                                                                                              \
        FOR_LANES (w)                                                                              \
            SPLIT_##bytes(words, w, whole.s[w]);                                                   \
    }                                                                                              \
    INLINE name##_t name##_join(const uint *words)                                                 \
    {                                                                                              \
        name##_t whole;                                                                            \
        FOR_LANES (w)                                                                              \
            whole.s[w] = PASTE(as_, lane)(JOIN_##bytes(words, w));                                 \
        return whole;                                                                              \
    }

DEFINE_CHOICE(value_choose, value_t)
#if RESULT_BYTES == 8
DEFINE_WORDS(value, LANE, 8)
#else
DEFINE_WORDS(value, LANE, 4)
#endif

/* What item i contributes. */
INLINE value_t value_of(const call_t *c, input_item item, ulong i)
{
#if HAS_MAP
    return value_from_snippet(cltick_map(SNIPPET_ARGUMENTS(c, item, i)));
#else
    (void)c, (void)i;
    value_t value;
    FOR_LANES (w) {
        value.s[w] = (lane_t)(result_component)item.s[w];
#if HIDES_BYTE_RANGES && OP_ORDERS && !RESULT_IS_FLOAT && input_COMPONENT_BYTES == 1
        value.s[w] += UNKNOWN_ZERO(c);
#endif
    }
    return value;
#endif
}

INLINE value_t value_load(const call_t *c, ulong i)
{
    return value_of(c, input_load(c, i), i);
}

#ifdef output_TYPE
INLINE output_item value_to_output(value_t value)
{
    output_item item;
    FOR_LANES (w)
        item.s[w] = (output_component)value.s[w];
    return item;
}
#endif

#include "core/wide.cl"
