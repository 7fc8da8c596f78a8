/* The order of the keys in `input`. sort_describe_order gives it KEY_IS_FLOAT and arg.flip. */

#define KEY_BITS (8 * input_BYTES)

/* A key as it lies in memory, and as a number whose order is the sort's. */
typedef input_bits bits_t;
#if input_BYTES == 8
typedef ulong order_t;
#else
typedef uint order_t;
#endif

#define KEY_SIGN ((order_t)1 << (KEY_BITS - 1))
#define KEY_ONES (KEY_SIGN - 1 + KEY_SIGN)
#define KEY_INFINITY                                                                               \
    (order_t)(KEY_BITS == 16 ? 0x7c00UL : KEY_BITS == 32 ? 0x7f800000UL : 0x7ff0000000000000UL)

/* For one float or a vector. Negating, unlike inverting, joins the two zeros and keeps low zero
 * bits constant. */
#define FLOAT_ORDER(key)                                                                           \
    (((key) & ~KEY_SIGN) > KEY_INFINITY ? KEY_ONES                                                 \
     : (key) >= KEY_SIGN                ? -(key)&KEY_ONES                                          \
                                        : (key) + KEY_SIGN)

/* The key's order, but for the bits that arg.flip inverts: the sign of a signed integer, and all
 * of them when descending. */
INLINE order_t key_unflipped(bits_t key)
{
#if KEY_IS_FLOAT
    return FLOAT_ORDER((order_t)key);
#else
    return key;
#endif
}

INLINE order_t key_order(const call_t *c, bits_t key)
{
    return key_unflipped(key) ^ (order_t)c->arg.flip;
}
