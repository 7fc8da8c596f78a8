/* The keys of sort/order.cl, a vector at a time. */

#if input_BYTES == 8
#define WORD_BYTES 8
#else
#define WORD_BYTES 4
#endif
#include "arch/lanes.cl"

INLINE words_t orders_of_keys(const call_t *c, words_t keys)
{
#if KEY_IS_FLOAT
    keys = FLOAT_ORDER(keys);
#endif
    return keys ^ (word_t)c->arg.flip;
}

/* A float's order must be neither a zero's nor a NaN's. */
INLINE words_t keys_of_orders(word_t flip, words_t orders)
{
    words_t plain = orders ^ flip;
    return KEY_IS_FLOAT ? (plain < KEY_SIGN ? -plain : plain ^ KEY_SIGN) : plain;
}
