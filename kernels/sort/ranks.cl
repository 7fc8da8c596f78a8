/* A short sort on the GPU class. An item's place is the number of keys that go before it. Counting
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
    uint ranks[BATCH_KEYS] = {0}, rank = 0, k = slice;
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
    enum { AT_ONCE = PTX ? 8 : 1 };
    uint end = DIVIDE_UP(count, BATCH_KEYS) * BATCH_KEYS;
    for (uint first = (uint)LOCAL_ID; first < end; first += AT_ONCE * GROUP) {
        bits_t keys[AT_ONCE];
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
            keys[n] = key_get(input, min(first + n * GROUP, count - 1));
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++) {
            uint k = first + n * GROUP;
            if (k < end)
                ((local order_t *)batches)[k] = k < count ? key_order(c, keys[n]) : KEY_ONES;
        }
    }
}

/* Whether this is the last group to get here. If so, it can read what the others wrote. */
INLINE bool group_is_last(const call_t *c, local uint *ticket)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (LOCAL_ID == 0) {
        device_fence();
        *ticket = ticket_draw(c, 0);
        device_fence();
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *ticket == get_num_groups(0) - 1;
}

KERNEL(small)
{
    local batch_t batches[DIVIDE_UP(RANKED_ITEMS, BATCH_KEYS)];
    local uint ranks[RANKED_EACH], ticket;
    BEGIN_CALL(c);
    side_t input = side_of(c, SIDE_INPUT), home = side_of(c, SIDE_HOME);
    side_t to = side_of(c, c->word.in_place ? SIDE_SCRATCH : SIDE_HOME);
    uint count = (uint)c->count, lane = (uint)LOCAL_ID % RANKED_EACH;
    uint i = GROUP_ID * RANKED_EACH + lane;
    bool moves = LOCAL_ID < RANKED_EACH && i < count;
    bits_t key = 0;
    load_t load = {{0}};
    if (moves) {
        ranks[lane] = 0;
        key = key_get(&input, i);
        load = load_get(&input, i);
    }
    orders_load(c, batches, &input, count);
    group_barrier();
    if (i < count)
        atomic_add(ranks + lane, slice_rank(batches, count, (uint)LOCAL_ID / RANKED_EACH, i));
    group_barrier();
    if (moves) {
        key_put(&to, ranks[lane], key);
        load_put(&to, ranks[lane], load);
    }
    END_CALL();
    if (VALUE_PARTS ? false : !c->word.in_place)
        return;

    bool is_last = group_is_last(c, &ticket);
    items_copy(&home, &to, (ulong)LOCAL_ID, is_last && c->word.in_place ? count : 0, GROUP);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (is_last)
        values_follow(c);
    END_CALL();
}
