/* One core sorts bare keys of 4 or 8 bytes that lie side by side, as their orders. Only floats'
 * zeros and NaNs have equal orders and different bits. They are set aside, which keeps the sort
 * stable. */

#define words_finish keys_of_orders
#include "algorithms/sort/cpu/quick.cl"

/* Puts floats' zeros and NaNs, which are the first `aside` keys, among the sorted others. */
INLINE void floats_return(const call_t *c, global word_t *home, global word_t *spare, uint count,
                          uint aside)
{
    uint nans = 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint i = 0; i < aside; i++) {
        spare[i] = home[i];
        nans += (home[i] & ~KEY_SIGN) != 0;
    }
    bool descending = c->arg.flip;
    uint from = aside, zero = descending ? nans : 0;
#pragma nounroll
    for (; from < count && (home[from] >= KEY_SIGN) != descending; from++)
        home[zero++] = home[from];
    uint nan = descending ? 0 : count - nans, gap = descending ? 0 : nans;
#pragma clang loop vectorize(disable) unroll(disable)
    for (; gap && from < count; from++)
        home[from - gap] = home[from];
#pragma nounroll
    for (uint i = 0; i < aside; i++) {
        uint place = spare[i] & ~KEY_SIGN ? nan++ : zero++;
        /* Where rows overlap, another core may have changed the keys. */
        home[MIN_OF(place, count - 1)] = spare[i];
    }
}

/* Puts the orders of the keys at `from` in `spare`, and the keys that are set aside in `home`.
 * `from` may be either. Gives how many those are.
 *
 * With `may_overshoot`, `spare` has room for a whole last vector. That is quicker to read back than
 * one that was written in part. */
INLINE uint keys_prepare(const call_t *c, const global word_t *from, global word_t *home,
                         global word_t *spare, uint count, bool may_overshoot)
{
    ulong aside = 0;
    FOR_VECTORS(i, lanes, count, {
        words_t keys = lanes_load(from + i, lanes, 1), orders = orders_of_keys(c, keys);
        truths_t is_odd = (keys & ~KEY_SIGN) - 1 >= KEY_INFINITY;
        if (KEY_IS_FLOAT && lanes_any(is_odd)) {
            lanes_keep(spare + i - aside, lanes, ~is_odd, orders);
            aside += lanes_keep(home + aside, lanes, is_odd, keys);
        } else if (may_overshoot) {
            lanes_store(spare + i - aside, LANES, orders);
        } else {
            lanes_store(spare + i - aside, lanes, orders);
        }
    })
    return (uint)aside;
}
