/* Inclusive and exclusive scans. */
#include "common/fold_values.cl"

INLINE wide_t after_initial(const call_t *c, wide_t carry)
{
    if (!c->word.has_initial)
        return carry;
    value_t initial;
    FOR_LANES (w) {
        ulong bits = c->word.initial[w * RESULT_BYTES / 8] >> w * RESULT_BYTES % 8 * 8;
        initial.s[w] = (lane_t)DECODE(RESULT_TYPE, bits);
    }
    return wide_combine(wide_from(initial), carry);
}

INLINE void finish(const call_t *c, carry_t all)
{
#ifdef total_TYPE
    /* The CPU class hands over its running value, which has the initial one in it. */
    value_t value = wide_to_value(CLASS_CPU ? all : after_initial(c, all));
    total_item item;
    FOR_LANES (w)
        item.s[w] = (total_component)value.s[w];
    total_store(c, 0, item);
#else
    (void)c;
    (void)all;
#endif
}

#if CLASS_CPU
#include "cpu/scan.cl"
#else
#include "tile/scan.cl"
#endif
#if !CHAINED
#include "common/passes.cl"
#endif
