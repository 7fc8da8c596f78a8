/* Top-k of a whole array on groups. A random sample gives a threshold that a few more than k items
 * reach, and the plan compacts and sorts just those. Items are compared by their order and then
 * their index, so no two tie, and the odds are the same for every input. About once in a million
 * calls too few or too many reach it, and one group then finds the k items by itself.
 *
 *   Arrays      candidates, ranking  The keys that reach the threshold, and their indices.
 *               found                How many there are, even if they do not fit.
 *               limit, last          The threshold's order and index.
 *   Arguments   capacity, spacing (the most items for each one drawn), lane_bits, forced_rank (for
 *               tests); the region `bins` */
#include "collective/prelude.cl"

/* An order in .x, and an index in .y. */
typedef ulong2 entry_t;

#define BINS(c) ((global entry_t *)WORK(c, bins))
#define NO_ENTRY ((entry_t)(ULONG_MAX))

INLINE order_t order_of(const call_t *c, ulong i)
{
    return key_order(c, *(global bits_t *)input_address(c, i));
}

INLINE bool entry_precedes(entry_t a, entry_t b)
{
    return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}

INLINE entry_t entry_first(entry_t a, entry_t b)
{
    return entry_precedes(b, a) ? b : a;
}

INLINE uint draws_in_a_bin(const call_t *c)
{
    return (uint)DIVIDE_UP(c->count, TOP_K_BINS * c->arg.spacing);
}

/* Every launch draws other items, so that no input is unlucky for good. */
INLINE entry_t entry_draw(const call_t *c, uint number)
{
    ulong noise = c->arg.epoch << 32 | number;
    FOR_UNROLLED (uint round = 0; round < 3; round++)
        noise = (noise ^ noise >> 32) * 0x9e3779b97f4a7c15UL;
    uint i = mul_hi((uint)(noise >> 32), (uint)c->count);
    return (entry_t)(order_of(c, i), i);
}

/* Each bin keeps the first of the items that are drawn for it, by 2^lane_bits work-items. */
INLINE void bins_fill(const call_t *c, local entry_t *firsts)
{
    uint me = (uint)LOCAL_ID, lanes = 1u << c->arg.lane_bits, lane = me & (lanes - 1);
    uint bin = (uint)get_global_id(0) >> c->arg.lane_bits, draws = draws_in_a_bin(c);
    entry_t first = NO_ENTRY;
    for (uint draw = lane; draw < draws; draw += TOP_K_DRAWS_AT_ONCE * lanes) {
        entry_t drawn[TOP_K_DRAWS_AT_ONCE];
        FOR_UNROLLED (uint n = 0; n < TOP_K_DRAWS_AT_ONCE; n++)
            drawn[n] = entry_draw(c, min(draw + n * lanes, draws - 1) * TOP_K_BINS + bin);
        FOR_UNROLLED (uint n = 0; n < TOP_K_DRAWS_AT_ONCE; n++)
            first = entry_first(first, drawn[n]);
    }
    for (uint width = lanes / 2; width; width /= 2) {
        if (lane - width < width)
            firsts[me] = first;
        group_barrier();
        if (lane < width)
            first = entry_first(first, firsts[me + width]);
    }
    if (lane == 0)
        BINS(c)[bin] = first;
}

/* The threshold is the bin with this rank: five deviations beyond the number of bins that are
 * expected to hold one of the first k items. */
INLINE uint threshold_rank(const call_t *c)
{
    if (c->count <= c->arg.capacity)
        return TOP_K_BINS;
    float expected = (float)c->arg.k / (float)c->count * (float)(TOP_K_BINS * draws_in_a_bin(c));
    return c->arg.forced_rank ? (uint)c->arg.forced_rank
                              : (uint)(expected + 5 * sqrt(expected) + 3);
}

INLINE void threshold_set(const call_t *c, entry_t entry)
{
    limit_set(c, 0, (limit_component)entry.x);
    last_set(c, 0, entry.y);
}

/* Each group ranks a few bins, by counting those that go before them. Its work-items each take one
 * of those bins, and a slice of the others. */
INLINE void threshold_find(const call_t *c, local uint *ranks)
{
    enum { RANKED = MIN_OF(GROUP, TOP_K_RANKED_EACH), SLICES = GROUP / RANKED };
    uint me = (uint)LOCAL_ID, own_bin = MAIN_GROUP_ID(c) * RANKED + me % RANKED;
    uint wanted = threshold_rank(c), before = 0;
    if (me < RANKED)
        ranks[me] = 0;
    prelude_await(c);
    entry_t own = BINS(c)[own_bin];
#pragma unroll 16
    for (uint turn = 0; turn < TOP_K_BINS / SLICES; turn++) {
        uint bin = turn * SLICES + me / RANKED;
        /* Two bins may have drawn the same item. */
        before += entry_precedes(BINS(c)[bin], own + (entry_t)(0, bin < own_bin));
    }
    atomic_add(ranks + me % RANKED, before);
    group_barrier();
    if (me < RANKED && ranks[me] == wanted)
        threshold_set(c, own);
    if (own_bin == 0 && me == 0 && wanted >= TOP_K_BINS)
        threshold_set(c, NO_ENTRY);
}

INLINE void candidate_put(const call_t *c, ulong place, ulong i)
{
    COPY_ITEM(c, candidates, place, input, i);
    ranking_set(c, place, (uint)i);
}

/* For an input so short that every item is a candidate. */
INLINE void candidates_copy(const call_t *c)
{
    FOR_SHARE (i, c->count)
        candidate_put(c, i, i);
    if (get_global_id(0) == 0)
        found_set(c, 0, (uint)c->count);
}

/* Finds the order of item number `*wanted` of the sorted input, from 1, a byte at a time. Leaves in
 * `wanted` how many items of just that order are among the first so many. */
INLINE order_t order_select(const call_t *c, local uint *tallies, uint *wanted)
{
    order_t order = 0;
    for (int shift = KEY_BITS - 8; shift >= 0; shift -= 8) {
        for (uint digit = (uint)LOCAL_ID; digit < 256; digit += GROUP)
            tallies[digit] = 0;
        group_barrier();
        for (ulong i = (uint)LOCAL_ID; i < c->count; i += GROUP) {
            order_t digit = (order_of(c, i) ^ order) >> shift;
            if (digit < 256)
                atomic_inc(tallies + digit);
        }
        group_barrier();
        uint digit = 0;
        for (; digit < 255 && tallies[digit] < *wanted; digit++)
            *wanted -= tallies[digit];
        order |= (order_t)digit << shift;
        group_barrier();
    }
    return order;
}

/* For one group: if the threshold has missed, it makes exactly the first k items the candidates. */
INLINE void candidates_mend(const call_t *c, local uint *tallies, local uint2 *counts)
{
    uint k = (uint)min(c->arg.k, c->count), ties = k;
    if (found_get(c, 0) >= k && found_get(c, 0) <= c->arg.capacity)
        return;
    order_t limit = order_select(c, tallies, &ties);

    /* Counts are of the items before the limit in .x, and of those at it in .y. */
    ulong each = DIVIDE_UP(c->count, GROUP), begin = each * (uint)LOCAL_ID;
    ulong end = min(begin + each, c->count);
    uint2 mine = 0, places = (uint2)(0, k - ties);
    for (ulong i = begin; i < end; i++)
        mine += (uint2)(order_of(c, i) < limit, order_of(c, i) == limit);
    counts[LOCAL_ID] = mine;
    group_barrier_global();
    for (int earlier = 0; earlier < LOCAL_ID; earlier++)
        places += counts[earlier];
    for (ulong i = begin; i < end; i++) {
        order_t order = order_of(c, i);
        uint place = order < limit ? places.x : places.y;
        if (order <= limit && place < k)
            candidate_put(c, place, i);
        places += (uint2)(order < limit, order == limit);
    }
    if (LOCAL_ID == 0)
        found_set(c, 0, k);
}

#if !JOINS_PRELUDE
KERNEL(sample)
{
    local entry_t firsts[GROUP];
    WITH_CALL(c, bins_fill(c, firsts));
}
#endif

KERNEL(threshold)
{
    local uint ranks[TOP_K_RANKED_EACH];
    local entry_t firsts[JOINS_PRELUDE ? GROUP : 1];
    (void)firsts;
    WITH_CALL(c, AFTER_PRELUDE(c, bins_fill(c, firsts), threshold_find(c, ranks)));
}

KERNEL(gather)
{
    WITH_CALL(c, candidates_copy(c));
}

KERNEL(mend)
{
    local uint tallies[256];
    local uint2 counts[GROUP];
    WITH_CALL(c, candidates_mend(c, tallies, counts));
}
