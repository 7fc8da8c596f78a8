/* A transform on one core. */
#include "engine/tiles.cl"

INLINE void few_transform(const call_t *c, ulong begin, ulong end)
{
    for (ulong i = begin; i < end; i++) {
        input_item item = input_load(c, i);
#ifdef output_TYPE
        output_store(c, i, value_to_output(value_of(c, item, i)));
#endif
        item_visit(c, item, i);
    }
}

#if defined(output_TYPE) && !defined(HAS_STATEMENT)
#include "engine/cpu/vector.cl"

#include "engine/cpu/results.cl"

/* Whole groups of LANES items. `streaming` is meant to be a constant. */
INLINE void lanes_transform(const call_t *c, ulong begin, ulong end, bool streaming)
{
    for (ulong i = begin; i < end; i += LANES) {
#if VECTORISED
        vector_store(c, i, vector_load(c, i), streaming);
#else
        results_t results;
        for (uint j = 0; j < LANES; j++)
            results.items[j] = value_to_output(value_load(c, i + j));
        results_store(c, i, &results, streaming);
#endif
    }
}

INLINE void range_transform(const call_t *c, ulong begin, ulong end)
{
    ulong first = min(begin + (0 - (begin + c->arg.shift)) % LANES, end);
    ulong last = end - (end - first) % LANES;
    few_transform(c, begin, first);
    if (results_stream(c, first))
        lanes_transform(c, first, last, true);
    else
        lanes_transform(c, first, last, false);
    few_transform(c, last, end);
    stream_fence();
}
#else
#define range_transform few_transform
#endif

INLINE void share_transform(const call_t *c)
{
    uint tiles = tile_count(c, TILE), shares = (uint)get_num_groups(0);
    range_transform(c, tile_begin(c, share_begin(GROUP_ID, shares, tiles), TILE),
                    tile_begin(c, share_begin(GROUP_ID + 1, shares, tiles), TILE));
}
