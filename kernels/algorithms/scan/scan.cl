/* Inclusive and exclusive scans.
 *
 *   Arrays      input (optional under a map), output, total (optional)
 *   Arguments   exclusive, has_initial, initial[]
 *   Build keys  those of core/value.cl and engine/tiles.cl; STORES, unless `output` only gives a
 * type */
#include "engine/folds/values.cl"

INLINE wide_t after_initial(const call_t *c, wide_t carry)
{
    if (!c->arg.has_initial)
        return carry;
    value_t initial;
    FOR_LANES (w) {
        ulong bits = c->arg.initial[w * RESULT_BYTES / 8] >> w * RESULT_BYTES % 8 * 8;
        initial.s[w] = (lane_t)DECODE(RESULT_TYPE, bits);
    }
    return wide_combine(c, wide_from(initial), carry);
}

INLINE void item_visit(const call_t *c, input_item item, ulong i, value_t before, value_t after)
{
#ifdef HAS_STATEMENT
    cltick_statement(SNIPPET_ARGUMENTS(c, item, i) WRITTEN_OPERANDS(c), value_to_snippet(before),
                     value_to_snippet(after));
#endif
    (void)c, (void)item, (void)i, (void)before, (void)after;
}

INLINE void finish(const call_t *c, carry_t all)
{
#ifdef total_TYPE
    /* The CPU engine hands over its running value, which has the initial one in it. */
    value_t value = wide_to_value(CPU_ENGINE ? all : after_initial(c, all));
    total_item item;
    FOR_LANES (w)
        item.s[w] = (total_component)value.s[w];
    total_store(c, 0, item);
#else
    (void)c;
    (void)all;
#endif
}

#if CPU_ENGINE
#include "algorithms/scan/cpu.cl"
#else
#include "algorithms/scan/tile.cl"
#endif
