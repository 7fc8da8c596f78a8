/* A short sort on groups. An item's place is the number of keys that go before it. Counting
 * those is quadratic work, but all of the device shares it, and nobody waits. */

/* A group ranks RANKED_EACH items, and its work-items part the keys into so many slices. */
#define SLICES (GROUP / RANKED_EACH)

/* Keys are read 16 bytes at a time. The last batch is filled up with the highest order. */
#define BATCH_KEYS (16 / (uint)sizeof(order_t))

typedef struct __attribute__((aligned(16))) {
    order_t orders[BATCH_KEYS];
} batch_t;

/* How many keys of one slice go before item i. */
INLINE uint slice_rank(const local batch_t *batches, uint count, uint slice, uint i)
{
    order_t mine = batches[i / BATCH_KEYS].orders[i % BATCH_KEYS];
    uint ranks[BATCH_KEYS], rank = 0, k = slice;
    FOR_UNROLLED (uint b = 0; b < BATCH_KEYS; b++)
        ranks[b] = 0;
#pragma unroll 4
    for (; k < i / BATCH_KEYS; k += SLICES)
        FOR_UNROLLED (uint b = 0; b < BATCH_KEYS; b++)
            ranks[b] += batches[k].orders[b] <= mine;
    if (k == i / BATCH_KEYS) {
        FOR_UNROLLED (uint b = 0; b < BATCH_KEYS; b++)
            rank += b < i % BATCH_KEYS && batches[k].orders[b] == mine;
    }
#pragma unroll 4
    for (; k < DIVIDE_UP(count, BATCH_KEYS); k += SLICES)
        FOR_UNROLLED (uint b = 0; b < BATCH_KEYS; b++)
            ranks[b] += batches[k].orders[b] < mine;
    FOR_UNROLLED (uint b = 0; b < BATCH_KEYS; b++)
        rank += ranks[b];
    return rank;
}

INLINE void orders_load(const call_t *c, local batch_t *batches, const side_t *input, uint count)
{
    enum { AT_ONCE = LOADS_IN_FLIGHT };
    uint end = DIVIDE_UP(count, BATCH_KEYS) * BATCH_KEYS;
    for (uint first = (uint)LOCAL_ID; first < end; first += AT_ONCE * GROUP) {
        bits_t keys[AT_ONCE];
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
            keys[n] = key_get(input, min(first + n * GROUP, count - 1));
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++) {
            uint k = first + n * GROUP;
            if (k < end)
                batches[k / BATCH_KEYS].orders[k % BATCH_KEYS] =
                    k < count ? key_order(c, keys[n]) : KEY_ONES;
        }
    }
}

/* In place, the items go to the scratch. */
INLINE void items_rank(const call_t *c, local batch_t *batches, local uint *ranks)
{
    side_t input = side_of(c, SIDE_INPUT);
    side_t to = side_of(c, c->arg.in_place ? SIDE_SCRATCH : SIDE_HOME);
    uint count = (uint)c->count, lane = (uint)LOCAL_ID % RANKED_EACH;
    uint i = GROUP_ID * RANKED_EACH + lane;
    bool moves = LOCAL_ID < RANKED_EACH && i < count;
    bits_t key;
    payload_t payload;
    if (moves) {
        ranks[lane] = 0;
        key = key_get(&input, i);
        payload = payload_get(&input, i);
    }
    orders_load(c, batches, &input, count);
    group_barrier();
    if (i < count)
        atomic_add(ranks + lane, slice_rank(batches, count, (uint)LOCAL_ID / RANKED_EACH, i));
    group_barrier();
    if (moves) {
        key_put(&to, ranks[lane], key);
        payload_put(&to, ranks[lane], payload);
    }
}

INLINE void items_return(const call_t *c, ulong first, ulong end, ulong stride)
{
    side_t home = side_of(c, SIDE_HOME), scratch = side_of(c, SIDE_SCRATCH);
    items_copy(&home, &scratch, first, c->arg.in_place ? end : 0, stride);
}

#if FORWARD_PROGRESS

/* Whether this is the last group to get here. If so, it can read what the others wrote. */
INLINE bool group_is_last(const call_t *c, local uint *ticket)
{
    group_barrier_global();
    if (LOCAL_ID == 0) {
        device_fence();
        *ticket = ticket_draw(c, 0);
        device_fence();
    }
    group_barrier_global();
    return *ticket == get_num_groups(0) - 1;
}

/* The last group does what would otherwise take more launches. */
INLINE void small_sort(const call_t *c, local batch_t *batches, local uint *ranks)
{
    items_rank(c, batches, ranks);
    branches_rejoin();
    if (VALUE_PARTS ? false : !c->arg.in_place)
        return;
    bool is_last = group_is_last(c, ranks);
    items_return(c, (ulong)LOCAL_ID, is_last ? c->count : 0, GROUP);
    group_barrier_global();
    values_follow(c, is_last);
}

#else

#define small_sort items_rank

KERNEL(small_return)
{
    WITH_CALL(c, items_return(c, get_global_id(0), c->count, get_global_size(0)));
}

#endif

KERNEL(small)
{
    local batch_t batches[DIVIDE_UP(RANKED_ITEMS, BATCH_KEYS)];
    local uint ranks[RANKED_EACH];
    WITH_CALL(c, small_sort(c, batches, ranks))
}
