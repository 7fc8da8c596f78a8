/* Rows of the input's values, for scans and reductions. */
#include "tile/input_rows.cl"

INLINE value_t row_value(const call_t *c, const row_t *row, ulong i, int j)
{
    return value_of(c, input_pack_item(&row->input, j), i + (ulong)j);
}

#if PTX && OP == OP_SUM && !HAS_MAP && !RESULT_IS_FLOAT && RESULT_WIDTH == 1
#if input_BYTES && input_BYTES < 4 && PACK * input_BYTES >= 4
#define SUMS_WORDS

/* One instruction adds up the narrow items of a word. */
INLINE sum_t pack_sum(const input_pack *pack)
{
#if input_BYTES == 1
#define DOT "dp4a"
#else
#define DOT "dp2a.lo"
#endif
#if IS_SIGNED(input_TYPE)
#define DOT_TYPES ".s32.s32"
#else
#define DOT_TYPES ".u32.u32"
#endif
    int total = 0;
    FOR_UNROLLED (int w = 0; w < PACK * input_BYTES / 4; w++)
        __asm__(DOT DOT_TYPES " %0, %1, %2, %0;" : "+r"(total) : "r"(pack->w[w]), "r"(0x01010101));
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
    sum_t sum = sum_identity();
    FOR_PACK (j) {
        if (valid >> j & 1) {
            sum_t next = sum_of(row_value(c, row, i, j), i + (ulong)j);
            sum = j ? sum_combine(sum, next) : next;
        }
    }
    return sum;
}
