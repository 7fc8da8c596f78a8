/* A map, a statement or both, once for each item.
 *
 *   Arrays      input, output (both optional)
 *   Build keys  the shape of engine/tiles.cl; with an output, those of core/value.cl */
#include "core/input.cl"
#ifdef output_TYPE
#include "core/value.cl"
#endif

INLINE void item_visit(const call_t *c, input_item item, ulong i)
{
#ifdef HAS_STATEMENT
    cltick_statement(SNIPPET_ARGUMENTS(c, item, i) WRITTEN_OPERANDS(c));
#endif
    (void)c, (void)item, (void)i;
}

#if CPU_ENGINE
#include "algorithms/transform/cpu.cl"
#else
#include "algorithms/transform/tile.cl"
#endif

KERNEL(transform)
{
    WITH_CALL(c, share_transform(c))
}
