/* A mask on tiles, which need nothing from each other. */
#define HOLDS_INPUT 1
#include "tile/picks.cl"

#include "tile/rows.cl"

INLINE void mask_rows(const call_t *c, const held_t *held, span_t span, int rows, bool whole)
{
    FOR_ROWS (r) {
        uint valid = row_valid(span, r, whole);
        uint picks = row_pick(c, &held->row[r], row_index(span, r), valid);
        output_pack results;
        FOR_PACK (j) {
            output_item item = {{(output_component)(picks >> j & 1)}};
            output_pack_put(&results, j, item);
        }
        output_pack_store(c, row_index(span, r), &results, valid, whole);
    }
}

KERNEL(mask)
{
    BEGIN_CALL(c);
    for (uint tile = GROUP_ID; tile < tile_count(c, TILE); tile += (uint)get_num_groups(0)) {
        span_t span = span_of_tile(c, tile, ROWS);
        held_t held;
        held_load(c, &held, span, ROWS);
        if (span_is_whole(span, ROWS) && output_pack_aligned(c, span.first))
            mask_rows(c, &held, span, ROWS, true);
        else
            mask_rows(c, &held, span, ROWS, false);
    }
}
