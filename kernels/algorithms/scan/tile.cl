/* A scan on tiles. */
#include "engine/tile/values.cl"

INLINE void row_emit(const call_t *c, const row_t *row, ulong i, uint valid, bool aligned,
                     uint marks, carry_t before_tile, sum_t before_pack)
{
    (void)marks;
    value_t running = value_combine(c, wide_to_value(after_initial(c, before_tile)), before_pack);
    output_pack results;
    FOR_PACK (j) {
        value_t before = running;
        if (valid >> j & 1) {
            running = value_combine(c, running, row_value(c, row, i, j));
            item_visit(c, input_pack_item(&row->input, j), i + (ulong)j, before, running);
        }
        output_pack_put(&results, j,
                        value_to_output(value_choose(c->arg.exclusive, before, running)));
    }
    if (STORES)
        output_pack_store(c, i, &results, valid, aligned);
}

#include "engine/tile/fold.cl"
