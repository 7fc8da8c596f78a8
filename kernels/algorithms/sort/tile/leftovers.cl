/* The stretches that finish.cl has left. One group sorts each, by passes of its own. */

/* Each has its first item and its end. */
INLINE global uint2 *leftovers(const call_t *c)
{
    return (global uint2 *)WORK(c, leftovers);
}

INLINE uint stretch_places(const call_t *c, local shared_t *shared, const side_t *side,
                           uint2 stretch)
{
    if (LOCAL_ID == 0)
        shared->bases[0] = shared->bases[1] = 0;
    group_barrier();
    order_t first = key_order(c, key_get(side, stretch.x)), differences = 0;
#pragma unroll 4
    for (uint i = stretch.x + (uint)LOCAL_ID; i < stretch.y; i += GROUP)
        differences |= key_order(c, key_get(side, i)) ^ first;
    differences_share(shared->bases, differences);
    uint places = places_of((order_t)upsample(shared->bases[1], shared->bases[0]), 0);
    group_barrier();
    return places;
}

INLINE void stretch_pass(const call_t *c, local shared_t *shared, const pass_t *pass, uint2 stretch)
{
    range_count(c, pass, shared->bases, stretch.x, stretch.y - stretch.x);
    digits_scan(c, &shared->group, shared->bases);
    FOR_MY_DIGITS (d)
        shared->bases[d] += stretch.x;
    for (uint first = stretch.x; first < stretch.y; first += SHORT_ROWS * GROUP) {
        tile_t tile = {0, first, min(stretch.y - first, (uint)(SHORT_ROWS * GROUP)), false};
        part_sort(c, shared, pass, part_of(c, tile, false));
        group_barrier_global();
    }
}

INLINE void stretch_sort(const call_t *c, local shared_t *shared, uint2 stretch)
{
    const route_t bytes = {0, 0, 0};
    uint name = split_side(c, digit_histogram(c)->route);
    side_t side = side_of(c, name), home = side_of(c, SIDE_HOME);
    for (uint places = stretch_places(c, shared, &side, stretch); places; places &= places - 1) {
        name ^= SIDE_HOME ^ SIDE_SCRATCH;
        pass_t pass = {.from = side, .to = side_of(c, name), .writes_keys = true, .is_alone = true};
        pass_aim(&pass, popcount(~places & (places - 1)), bytes);
        stretch_pass(c, shared, &pass, stretch);
        side = pass.to;
    }
    items_copy(&home, &side, stretch.x + (uint)LOCAL_ID, name == SIDE_HOME ? 0 : stretch.y, GROUP);
}

INLINE void leftovers_sort(const call_t *c, local shared_t *shared)
{
    uint count = digit_histogram(c)->leftovers;
    scatter_init(shared);
    for (uint n = GROUP_ID; n < count; n += (uint)get_num_groups(0)) {
        stretch_sort(c, shared, leftovers(c)[n]);
        branches_rejoin();
    }
}

KERNEL(leftovers)
{
    local shared_t shared;
    WITH_CALL(c, leftovers_sort(c, &shared))
}
