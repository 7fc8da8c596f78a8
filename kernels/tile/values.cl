/* Rows of the input's values, for scans and reductions. */
#include "tile/input_rows.cl"

INLINE value_t row_value(const call_t *c, const row_t *row, ulong i, int j)
{
    return value_of(c, input_pack_item(&row->input, j), i + (ulong)j);
}

INLINE sum_t row_fold(const call_t *c, const row_t *row, ulong i, uint valid, uint *marks)
{
    (void)marks;
    sum_t sum = sum_identity();
    FOR_PACK (j) {
        if (valid >> j & 1) {
            sum_t next = sum_of(row_value(c, row, i, j), i + (ulong)j);
            sum = j ? sum_combine(sum, next) : next;
        }
    }
    return sum;
}
