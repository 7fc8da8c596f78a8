/* Rows of the input's values, for scans and reductions. */

#define ROW_HAS_INPUT 1

typedef struct {
    input_pack input;
} row_t;

INLINE bool rows_aligned(const call_t *c, long first)
{
    return input_pack_aligned(c, first);
}

INLINE void row_load(const call_t *c, row_t *row, span_t span, int k, bool aligned)
{
    row->input = input_pack_load(c, span, k, aligned);
}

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
