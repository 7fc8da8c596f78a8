/* One pass over one tile, in plain OpenCL C. Row by row, work-items with the same digit find each
 * other by setting bits in local memory. */

#define PEER_WORDS DIVIDE_UP(GROUP, 32)

typedef struct {
    group_t group;
    uint ticket;
    /* Where in the output each digit begins; on the portable class, that of the next tile. */
    uint bases[DIGITS];
    /* Each digit's next place in the sorted tile, and how far from there its output is. */
    uint cursors[DIGITS], offsets[DIGITS];
    uint peers[PEER_WORDS][DIGITS];
    /* Which item is at each place of the sorted tile. */
    ushort sources[SORT_TILE];
} shared_t;

INLINE uint item_digit(const call_t *c, const pass_t *pass, uint i)
{
    return order_digit(key_order(c, key_get(&pass->from, i)), pass->shift);
}

/* Counts the digits of the items from `first` up to `end`. */
INLINE void range_count(const call_t *c, const pass_t *pass, local uint *counts, uint first,
                        uint end)
{
    FOR_MY_DIGITS (d)
        counts[d] = 0;
    group_barrier();
    for (uint k = (uint)LOCAL_ID; k < end - first; k += GROUP)
        atomic_inc(counts + item_digit(c, pass, first + k));
    group_barrier();
}

INLINE void row_rank(local shared_t *shared, uint k, uint digit, bool real)
{
    uint word = (uint)LOCAL_ID / 32, bit = 1u << LOCAL_ID % 32;
    if (real)
        atomic_or(&shared->peers[word][digit], bit);
    group_barrier();
    uint before = 0, all = 0;
    FOR_UNROLLED (uint w = 0; w < PEER_WORDS; w++) {
        uint peers = shared->peers[w][digit];
        before += popcount(peers & (w < word ? ~0u : w == word ? bit - 1 : 0));
        all += popcount(peers);
    }
    if (real)
        shared->sources[shared->cursors[digit] + before] = (ushort)k;
    group_barrier();
    if (real && before == 0) {
        shared->cursors[digit] += all;
        FOR_UNROLLED (uint w = 0; w < PEER_WORDS; w++)
            shared->peers[w][digit] = 0;
    }
    group_barrier();
}

/* A barrier must part two calls. */
INLINE void tile_sort(const call_t *c, local shared_t *shared, const pass_t *pass, tile_t tile)
{
    uint first = tile.first, items = tile.items;
    range_count(c, pass, shared->cursors, first, first + items);
    FOR_MY_DIGITS (d) {
        uint count = shared->cursors[d];
        FOR_UNROLLED (uint w = 0; w < PEER_WORDS; w++)
            shared->peers[w][d] = 0;
        shared->offsets[d] = shared->bases[d];
#if CLASS_GPU
        chain_announce(c, pass, tile.number, d, count);
        shared->offsets[d] += chain_prefix(c, pass, tile.number, d, count);
#else
        shared->bases[d] += count;
#endif
    }
    digits_scan(&shared->group, shared->cursors);
    FOR_MY_DIGITS (d)
        shared->offsets[d] -= shared->cursors[d];
    group_barrier();

    for (uint row = 0; row < items; row += GROUP) {
        uint k = row + (uint)LOCAL_ID;
        row_rank(shared, k, item_digit(c, pass, first + min(k, items - 1)), k < items);
    }

    for (uint k = (uint)LOCAL_ID; k < items; k += GROUP) {
        uint source = first + shared->sources[k];
        uint target = k + shared->offsets[item_digit(c, pass, source)];
        if (pass->writes_keys)
            key_put(&pass->to, target, key_get(&pass->from, source));
        load_put(&pass->to, target, load_get(&pass->from, source));
    }
}
