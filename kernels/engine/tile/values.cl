/* Rows of the input's values, for scans and reductions. */
#include "engine/tile/input_rows.cl"

INLINE value_t row_value(const call_t *c, const row_t *row, ulong i, int j)
{
    return value_of(c, input_pack_item(&row->input, j), i + (ulong)j);
}

#if SUMS_NARROW_WORDS && OP == OP_SUM && !HAS_MAP && !RESULT_IS_FLOAT && RESULT_WIDTH == 1
#if input_BYTES && input_BYTES < 4 && PACK * input_BYTES >= 4
#define SUMS_WORDS

INLINE sum_t pack_sum(const input_pack *pack)
{
    int total = 0;
    FOR_UNROLLED (int w = 0; w < PACK * input_BYTES / 4; w++)
        total = narrow_word_sum(pack->w[w], input_BYTES, IS_SIGNED(input_TYPE), total);
    sum_t sum = {{(lane_t)total}};
    return sum;
}
#endif
#endif

INLINE sum_t row_fold(const call_t *c, const row_t *row, ulong i, uint valid, uint *marks)
{
    (void)marks;
#ifdef SUMS_WORDS
    if (valid == WHOLE_PACK)
        return pack_sum(&row->input);
#endif
    sum_t sum = sum_identity(c);
    FOR_PACK (j) {
        if (valid >> j & 1) {
            sum_t next = sum_of(row_value(c, row, i, j), i + (ulong)j);
            sum = j ? sum_combine(c, sum, next) : next;
        }
    }
    return sum;
}
