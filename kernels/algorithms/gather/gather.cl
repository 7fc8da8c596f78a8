/* Gather and scatter.
 *
 *   Arrays      indices (a copy has none), output_indices (optional), and core/columns.cl's
 *   Arguments   index_limit
 *   Build keys  SCATTERS, COLUMN_COUNT, and those of move.cl */

/* A negative index becomes a huge one. */
INLINE ulong move_index(const call_t *c, ulong i)
{
#ifdef indices_TYPE
    return (ulong)indices_get(c, i);
#else
    return (void)c, i;
#endif
}

#include "algorithms/gather/move.cl"

#include "core/columns.cl"

#define MOVE_COLUMN(n)                                                                             \
    move_t column##n = {.to = output##n##_address(c, 0),                                           \
                        .from = input##n##_address(c, 0),                                          \
                        .to_step = output##n##_step(c),                                            \
                        .from_step = input##n##_step(c),                                           \
                        .unit_bytes = UNIT_OF(input##n, output##n),                                \
                        .units = input##n##_BYTES / UNIT_OF(input##n, output##n),                  \
                        .limit = c->arg.index_limit};                                              \
    tile_move(c, &column##n, first, move_tile_items(c, first));

INLINE void columns_move(const call_t *c)
{
    for (ulong first = move_first(c); first < c->count; first += move_stride(c)) {
        FOR_COLUMNS(MOVE_COLUMN)
#ifdef output_indices_TYPE
        for (uint k = (uint)LOCAL_ID; k < move_tile_items(c, first); k += MOVE_GROUP) {
            ulong index = move_index(c, first + k);
            if (index < c->arg.index_limit)
                output_indices_set(c, index, (output_indices_component)(first + k));
        }
#endif
    }
}

KERNEL_OF_GROUP(move_columns, MOVE_GROUP)
{
    WITH_CALL(c, columns_move(c))
}
