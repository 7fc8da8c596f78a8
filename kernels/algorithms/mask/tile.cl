/* A mask on tiles, which need nothing from each other. */
#define HOLDS_INPUT 1
#include "engine/tile/picks.cl"

#include "engine/tile/rows.cl"

INLINE void mask_rows(const call_t *c, const held_t *held, bounds_t bounds, int rows, bool whole)
{
    FOR_ROWS (r) {
        uint valid = row_valid(bounds, r, whole);
        uint picks = row_pick(c, &held->row[r], row_index(bounds, r), valid);
        output_pack results;
        FOR_PACK (j) {
            output_item item = {{(output_component)(picks >> j & 1)}};
            output_pack_put(&results, j, item);
        }
        output_pack_store(c, row_index(bounds, r), &results, valid, whole);
    }
}

INLINE void tiles_mask(const call_t *c)
{
    for (uint tile = GROUP_ID; tile < tile_count(c, TILE); tile += (uint)get_num_groups(0)) {
        bounds_t bounds = bounds_of_tile(c, tile, ROWS);
        held_t held;
        held_load(c, &held, bounds, ROWS);
        if (bounds_are_whole(bounds, ROWS) && output_pack_aligned(c, bounds.first))
            mask_rows(c, &held, bounds, ROWS, true);
        else
            mask_rows(c, &held, bounds, ROWS, false);
    }
}

KERNEL(mask)
{
    WITH_CALL(c, tiles_mask(c))
}
