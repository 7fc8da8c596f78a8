/* Rows that hold just the input. */

#define ROW_HAS_INPUT 1

typedef struct {
    input_pack input;
} row_t;

INLINE bool rows_aligned(const call_t *c, long first)
{
    return input_pack_aligned(c, first);
}

INLINE void row_load(const call_t *c, row_t *row, bounds_t bounds, int k, bool aligned)
{
    row->input = input_pack_load(c, bounds, k, aligned);
}

INLINE void row_clear(row_t *row)
{
    input_pack_clear(&row->input);
}

INLINE void row_obscure(row_t *row, uint zero)
{
    input_pack_obscure(&row->input, zero);
}
