/* Sixteen neighbouring values at once, for the built-in operators on items of width 1. */

#define LANES 16
#define VECTORISED (OP != OP_CUSTOM && RESULT_WIDTH == 1)

#if VECTORISED

#if RESULT_IS_FLOAT || OP_ORDERS
#define VECTOR_COMPONENT COMPONENT(RESULT_TYPE)
#elif RESULT_BYTES == 1
#define VECTOR_COMPONENT uchar
#elif RESULT_BYTES == 2
#define VECTOR_COMPONENT ushort
#elif RESULT_BYTES == 4
#define VECTOR_COMPONENT uint
#else
#define VECTOR_COMPONENT ulong
#endif

typedef VECTOR_COMPONENT vector_lane;
typedef PASTE(VECTOR_COMPONENT, 16) vector_t;
typedef vector_t loose_vector __attribute__((aligned(1)));

/* All ones in a lane for true, as comparisons give and ?: takes. */
typedef __typeof__((vector_t)0 < (vector_t)0) flags_t;
typedef __typeof__(((flags_t)0)[0]) lane_flag;

#define LANE_NUMBERS ((flags_t){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

/* For each lane j, whether any of `bits` from bit `lowest[j]` through bit j is set. */
INLINE flags_t flags_since(uint bits, flags_t lowest)
{
    ushort16 lanes = __builtin_convertvector(LANE_NUMBERS, ushort16);
    ushort16 windows =
        ((ushort16)2 << lanes) - ((ushort16)1 << __builtin_convertvector(lowest, ushort16));
#if RESULT_BYTES == 1
    return __builtin_convertvector(((ushort16)(ushort)bits & windows) != (ushort)0, flags_t);
#else
    return ((flags_t)(lane_flag)bits & __builtin_convertvector(windows, flags_t)) != (lane_flag)0;
#endif
}

/* Lane j is bit j. */
#define flags_of(bits) flags_since(bits, LANE_NUMBERS)

#define VECTOR_IDENTITY ((vector_t)((vector_lane)IDENTITY))

INLINE vector_t vector_combine(vector_t a, vector_t b)
{
#if defined(output_index_TYPE) && RESULT_IS_FLOAT
    /* An extreme is then read again from its index, so any NaN will do, and this is far quicker. */
    vector_t plain = b PRECEDES a ? b : a;
    return __builtin_astype(__builtin_astype(plain, flags_t) | (b != b), vector_t);
#else
    return COMBINE(a, b);
#endif
}

INLINE vector_t vector_load(const call_t *c, ulong i)
{
#if HAS_MAP || !input_PACKED
    vector_lane lanes[LANES];
    FOR_UNROLLED (uint j = 0; j < LANES; j++) {
        lanes[j] = (vector_lane)value_load(c, i + j).s[0];
    }
    return *(const private loose_vector *)lanes;
#elif input_TYPE == TYPE_BIT
    const global uchar *bytes = input_address(c, i);
    uint skew = (c->arg.input_start + i) % 8;
    uint bits = (bytes[0] | (uint)bytes[1] << 8 | (uint)bytes[skew ? 2 : 1] << 16) >> skew;
    return __builtin_convertvector(-flags_of(bits), vector_t);
#elif input_TYPE == TYPE_F16
    return __builtin_convertvector(half16_load(input_address(c, i)), vector_t);
#else
    typedef PASTE(COMPONENT(input_TYPE), 16) loose_input __attribute__((aligned(1)));
    return __builtin_convertvector(*(const global loose_input *)input_address(c, i), vector_t);
#endif
}

INLINE vector_t vector_of(wide_t wide)
{
    return (vector_t)((vector_lane)wide_to_value(wide).s[0]);
}

INLINE value_t vector_last(vector_t vector)
{
    value_t value = {{(lane_t)vector.sf}};
    return value;
}

INLINE value_t vector_fold(vector_t x)
{
    PASTE(VECTOR_COMPONENT, 8) eight = COMBINE(x.lo, x.hi);
    PASTE(VECTOR_COMPONENT, 4) four = COMBINE(eight.lo, eight.hi);
    four = COMBINE(four, four.s2323);
    four = COMBINE(four, four.s1111);
    value_t value = {{(lane_t)four.s0}};
    return value;
}

/* The steps of a scan: the earlier lane that each lane takes in, or 16 for none. Most stay within
 * four lanes, where shuffles are cheapest. */
/* clang-format off */
#define FOR_SCAN_STEPS(STEP)                                                                       \
    STEP(16,  0,  1,  2, 16,  4,  5,  6, 16,  8,  9, 10, 16, 12, 13, 14)                           \
    STEP(16, 16,  0,  1, 16, 16,  4,  5, 16, 16,  8,  9, 16, 16, 12, 13)                           \
    STEP(16, 16, 16, 16,  3,  3,  3,  3, 16, 16, 16, 16, 11, 11, 11, 11)                           \
    STEP(16, 16, 16, 16, 16, 16, 16, 16,  7,  7,  7,  7,  7,  7,  7,  7)
/* clang-format on */

#define EARLIER(...) __builtin_shufflevector(x, VECTOR_IDENTITY, __VA_ARGS__)

/* An inclusive scan of the lanes. */
INLINE vector_t vector_scan(vector_t x)
{
#define SCAN_STEP(...) x = vector_combine(EARLIER(__VA_ARGS__), x);
    FOR_SCAN_STEPS(SCAN_STEP)
    return x;
}

/* The same, afresh from each lane whose bit is set in `begins`. */
INLINE vector_t vector_scan_runs(vector_t x, uint begins)
{
#define RUN_STEP(...)                                                                              \
    x = vector_combine(flags_since(begins, (flags_t){__VA_ARGS__} + (lane_flag)1)                  \
                           ? VECTOR_IDENTITY                                                       \
                           : EARLIER(__VA_ARGS__),                                                 \
                       x);
    FOR_SCAN_STEPS(RUN_STEP)
    return x;
}

/* Moves every lane up by one, and takes the first from `below`. */
INLINE vector_t vector_shift_in(vector_t below, vector_t x)
{
    return __builtin_shufflevector(x, below, 16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14);
}

#endif
