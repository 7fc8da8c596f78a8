/* Sixteen neighbouring values at once, for the built-in operators on items of width 1. */

#define LANES 16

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

#define VECTOR_IDENTITY ((vector_t)((vector_lane)IDENTITY))

INLINE vector_t vector_combine(vector_t a, vector_t b)
{
    return COMBINE(a, b);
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
    uint skew = (c->word.input_start + i) % 8;
    uint bits = (bytes[0] | (uint)bytes[1] << 8 | (uint)bytes[skew ? 2 : 1] << 16) >> skew;
    const ushort16 places = (ushort16)(1)
                            << (ushort16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return __builtin_convertvector(-(((ushort16)((ushort)bits) & places) != (ushort)0), vector_t);
#elif input_TYPE == TYPE_F16
    return __builtin_convertvector(vload_half16(0, (const global half *)input_address(c, i)),
                                   vector_t);
#else
    typedef PASTE(COMPONENT(input_TYPE), 16) loose_input __attribute__((aligned(1)));
    return __builtin_convertvector(*(const global loose_input *)input_address(c, i), vector_t);
#endif
}

INLINE value_t vector_last(vector_t vector)
{
    value_t value = {{(lane_t)vector.sf}};
    return value;
}

INLINE value_t vector_fold(vector_t x)
{
    x = vector_combine(x.s0123456701234567, x);
    x = vector_combine(x.s0123456789ab89ab, x);
    x = vector_combine(x.s0123456789abcdcd, x);
    return vector_last(vector_combine(x.s0123456789abcdee, x));
}

/* Lanes 16 and up of a shuffle are the identity. */
#define SHUFFLE(x, ...) __builtin_shufflevector(x, VECTOR_IDENTITY, __VA_ARGS__)

/* Inclusive. Most steps stay within four lanes, where shuffles are cheapest. */
INLINE vector_t vector_scan(vector_t x)
{
    x = vector_combine(SHUFFLE(x, 16, 0, 1, 2, 16, 4, 5, 6, 16, 8, 9, 10, 16, 12, 13, 14), x);
    x = vector_combine(SHUFFLE(x, 16, 16, 0, 1, 16, 16, 4, 5, 16, 16, 8, 9, 16, 16, 12, 13), x);
    x = vector_combine(SHUFFLE(x, 16, 16, 16, 16, 3, 3, 3, 3, 16, 16, 16, 16, 11, 11, 11, 11), x);
    return vector_combine(SHUFFLE(x, 16, 16, 16, 16, 16, 16, 16, 16, 7, 7, 7, 7, 7, 7, 7, 7), x);
}

INLINE vector_t vector_shift_up(vector_t x)
{
    return SHUFFLE(x, 16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14);
}
