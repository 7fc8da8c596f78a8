/* A short sort on the GPU class. An item's place is the number of keys that go before it. Counting
 * those is quadratic work, but all of the device shares it, and nobody waits. */

/* A group ranks RANKED_EACH items, and its work-items part the keys into so many slices. */
#define SLICES (GROUP / RANKED_EACH)

/* How many keys of one slice go before item i. */
INLINE uint slice_rank(const local order_t *orders, uint count, uint slice, uint i)
{
    order_t mine = orders[i];
    uint rank = 0, k = slice;
#pragma unroll 4
    for (; k < i; k += SLICES)
        rank += orders[k] <= mine;
#pragma unroll 4
    for (; k < count; k += SLICES)
        rank += orders[k] < mine;
    return rank;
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
    local order_t orders[RANKED_ITEMS];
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
    for (uint first = (uint)LOCAL_ID; first < count; first += 4 * GROUP) {
        FOR_UNROLLED (uint b = 0; b < 4; b++) {
            uint k = min(first + b * GROUP, count - 1);
            orders[k] = key_order(c, key_get(&input, k));
        }
    }
    group_barrier();
    if (i < count)
        atomic_add(ranks + lane, slice_rank(orders, count, (uint)LOCAL_ID / RANKED_EACH, i));
    group_barrier();
    if (moves) {
        key_put(&to, ranks[lane], key);
        load_put(&to, ranks[lane], load);
    }

    if ((VALUE_PARTS ? true : c->word.in_place) && group_is_last(c, &ticket)) {
        if (c->word.in_place)
            items_copy(&home, &to, (ulong)LOCAL_ID, count, GROUP);
        barrier(CLK_GLOBAL_MEM_FENCE);
        values_follow(c);
    }
    END_CALL();
}
