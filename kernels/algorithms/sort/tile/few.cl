/* Keys that take only a few values. The order of two values is decided in the highest place where
 * they differ, so a place that decides nothing needs no pass, however much it varies. Every group
 * learns the values from the same sample, and reads its share of the keys to prove that there are
 * no others. */

#define MOST_VALUES DIVIDE_UP(GROUP, 6)
#define VALUE_SLOTS (4 * GROUP)
#define HASHES_TRIED 4

typedef struct {
    order_t samples[GROUP];
    /* For each hash, the number of a sample that has it. */
    uint owners[VALUE_SLOTS];
    /* For each way to hash: the slots taken, and the samples whose slot another value has. */
    uint taken[HASHES_TRIED], displaced[HASHES_TRIED];
} values_t;

STATIC_ASSERT(the_host_knows_the_values, sizeof(values_t) <= SORT_VALUES_BYTES(GROUP));

INLINE local uint *value_slot(local values_t *values, order_t order, uint way)
{
    uint folded = (uint)order + (uint)((ulong)order >> 32) * (0x85ebca6bu + 2 * way);
    return values->owners + mul_hi(folded * (0x9e3779b1u + way * 0x632be5acu), (uint)VALUE_SLOTS);
}

INLINE bool value_is_known(local values_t *values, order_t order, uint way)
{
    return values->samples[*value_slot(values, order, way)] == order;
}

/* For a group. Gives a way to hash that keeps the values apart, or HASHES_TRIED if they are many.
 */
INLINE uint values_learn(local values_t *values, order_t sample)
{
    values->samples[LOCAL_ID] = sample;
    for (uint slot = (uint)LOCAL_ID; slot < VALUE_SLOTS; slot += GROUP)
        values->owners[slot] = 0;
    for (uint way = (uint)LOCAL_ID; way < HASHES_TRIED; way += GROUP)
        values->taken[way] = values->displaced[way] = 0;
    group_barrier();
    uint way = 0;
    for (bool is_settled = false; !is_settled;) {
        atomic_xchg(value_slot(values, sample, way), (uint)LOCAL_ID);
        group_barrier();
        if (*value_slot(values, sample, way) == (uint)LOCAL_ID)
            atomic_inc(values->taken + way);
        if (!value_is_known(values, sample, way))
            atomic_inc(values->displaced + way);
        group_barrier();
        bool collides = values->displaced[way];
        way = values->taken[way] > MOST_VALUES ? HASHES_TRIED : way + collides;
        is_settled = !collides || way == HASHES_TRIED;
    }
    return way;
}

/* Whether so many samples have the same value that no split could part them. Distinct ones take
 * about 28 slots for every 32. */
INLINE bool values_repeat(const local values_t *values)
{
    return values->taken[0] < GROUP * 25 / 32;
}

/* Gives this work-item's part of the places that may decide an order: all, if it meets a value that
 * is not in the sample. */
INLINE uint places_deciding(const call_t *c, local values_t *values, order_t sample, uint slack)
{
    enum { AT_ONCE = LOADS_IN_FLIGHT };
    uint way = values_learn(values, sample), places = way < HASHES_TRIED ? 0 : ~0u;
    for (uint n = GROUP_ID; n < GROUP && way < HASHES_TRIED; n += (uint)get_num_groups(0)) {
        order_t difference = sample ^ values->samples[n];
        places |= (uint)(difference != 0) << (KEY_BITS - 1 - (uint)clz(difference) + slack) / 8;
    }
    side_t input = side_of(c, SIDE_INPUT);
#pragma nounroll
    for (ulong first = (ulong)GROUP_ID * AT_ONCE * GROUP + (uint)LOCAL_ID;
         first < c->count && places != ~0u; first += AT_ONCE * get_global_size(0)) {
        bits_t keys[AT_ONCE];
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
            keys[n] = key_get(&input, min(first + n * GROUP, c->count - 1));
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
            places |= value_is_known(values, key_order(c, keys[n]), way) ? 0 : ~0u;
    }
    return places;
}
