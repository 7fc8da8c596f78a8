/* A transform on tiles, which need nothing from each other. */
#include "engine/tile/input_rows.cl"
#include "engine/tile/rows.cl"

INLINE void row_transform(const call_t *c, const row_t *row, ulong i, uint valid, bool whole)
{
#ifdef output_TYPE
    output_pack results;
    FOR_PACK (j) {
        value_t value = value_identity(c);
        if (valid >> j & 1)
            value = value_of(c, input_pack_item(&row->input, j), i + (ulong)j);
        output_pack_put(&results, j, value_to_output(value));
    }
    output_pack_store(c, i, &results, valid, whole);
#endif
    FOR_PACK (j) {
        if (valid >> j & 1)
            item_visit(c, input_pack_item(&row->input, j), i + (ulong)j);
    }
    (void)row, (void)whole;
}

INLINE void rows_transform(const call_t *c, const held_t *held, bounds_t bounds, int rows,
                           bool whole)
{
    FOR_ROWS (r)
        row_transform(c, &held->row[r], row_index(bounds, r), row_valid(bounds, r, whole), whole);
}

INLINE void share_transform(const call_t *c)
{
    for (uint tile = GROUP_ID; tile < tile_count(c, TILE); tile += (uint)get_num_groups(0)) {
        bounds_t bounds = bounds_of_tile(c, tile, ROWS);
        held_t held;
        held_load(c, &held, bounds, ROWS);
        bool whole = bounds_are_whole(bounds, ROWS);
#ifdef output_TYPE
        whole = whole && output_pack_aligned(c, bounds.first);
#endif
        if (whole)
            rows_transform(c, &held, bounds, ROWS, true);
        else
            rows_transform(c, &held, bounds, ROWS, false);
    }
}
