/* Gather and scatter.
 *
 *   Arrays      indices; input<n> and output<n> for column n
 *   Arguments   index_limit
 *   Build keys  SCATTERS, COLUMN_COUNT, and those of move.cl */

/* A negative index becomes a huge one. */
INLINE ulong move_index(const call_t *c, ulong i)
{
    return (ulong)indices_get(c, i);
}

#include "algorithms/gather/move.cl"

#define COLUMNS_1(X) X(0)
#define COLUMNS_2(X) COLUMNS_1(X) X(1)
#define COLUMNS_3(X) COLUMNS_2(X) X(2)
#define COLUMNS_4(X) COLUMNS_3(X) X(3)
#define COLUMNS_5(X) COLUMNS_4(X) X(4)
#define COLUMNS_6(X) COLUMNS_5(X) X(5)
#define COLUMNS_7(X) COLUMNS_6(X) X(6)
#define COLUMNS_8(X) COLUMNS_7(X) X(7)
#define COLUMNS_9(X) COLUMNS_8(X) X(8)
#define COLUMNS_10(X) COLUMNS_9(X) X(9)
#define COLUMNS_11(X) COLUMNS_10(X) X(10)
#define COLUMNS_12(X) COLUMNS_11(X) X(11)
#define COLUMNS_13(X) COLUMNS_12(X) X(12)
#define COLUMNS_14(X) COLUMNS_13(X) X(13)
#define COLUMNS_15(X) COLUMNS_14(X) X(14)
#define COLUMNS_16(X) COLUMNS_15(X) X(15)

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
    for (ulong first = move_first(); first < c->count; first += move_stride()) {
        PASTE(COLUMNS_, COLUMN_COUNT)(MOVE_COLUMN)
    }
}

KERNEL_OF_GROUP(move_columns, MOVE_GROUP)
{
    WITH_CALL(c, columns_move(c))
}
