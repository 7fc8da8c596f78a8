/* Lower and upper bounds in sorted keys.
 *
 * Bisecting a long array misses the cache at most steps. So the range of the keys is cut into even
 * buckets, and a first launch finds where each begins. A needle's bucket follows from its value,
 * and its likely place in the bucket too: two looks around that place leave a few neighbouring
 * keys, if keys are evenly spread. Whatever is left is bisected.
 *
 *   Arrays      input (the keys), needles (optional), key_count (optional), output_lower and
 *               output_upper (at least one)
 *   Arguments   most_keys, bucket_bits (0 for no table), flip; the region `table`
 *   Build keys  GROUP, KEY_IS_FLOAT, and:
 *     AT_ONCE     The needles that a work-item follows together, so that their loads overlap.
 *     ROUNDS      How often it does so.
 *     WIDE_PLACE  Places among the keys need 64 bits. */
#include "algorithms/sort/order.cl"

#if WIDE_PLACE
typedef ulong place_t;
#else
typedef uint place_t;
#endif

#define FOR_AT_ONCE(n) FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
#define TABLE(c) ((global place_t *)WORK(c, table))

/* Bucket b has the keys whose order, less `least`, shifts down to b. */
typedef struct {
    place_t count;
    order_t least, most;
    uint shift;
} keys_t;

INLINE order_t order_at(const call_t *c, place_t place)
{
    return key_order(c, *(const global bits_t *)input_address(c, place));
}

INLINE keys_t keys_survey(const call_t *c)
{
    keys_t keys = {(place_t)c->arg.most_keys, 0, 0, 0};
#ifdef key_count_TYPE
    keys.count =
        (place_t)min(c->arg.most_keys, (ulong)max(key_count_get(c, 0), (key_count_component)0));
#endif
    if (keys.count && c->arg.bucket_bits) {
        keys.least = order_at(c, 0);
        keys.most = max(order_at(c, keys.count - 1), keys.least);
        uint bits = 8 * sizeof(order_t) - (uint)clz(keys.most - keys.least);
        keys.shift = bits - min(bits, (uint)c->arg.bucket_bits);
    }
    return keys;
}

/* The first key whose order is `order` or more lies from `low` through `high`. */
typedef struct {
    order_t order;
    place_t low, high;
} quest_t;

/* `place` is at least `low` and below `high`. */
INLINE void quest_narrow(quest_t *quest, place_t place, order_t found)
{
    quest->low = found < quest->order ? place + 1 : quest->low;
    quest->high = found < quest->order ? quest->high : place;
}

INLINE void quests_bisect(const call_t *c, quest_t *quests)
{
    place_t widest = 0;
    FOR_AT_ONCE(n)
    widest |= quests[n].high - quests[n].low;
    for (; widest; widest /= 2) {
        place_t middles[AT_ONCE];
        order_t found[AT_ONCE];
        /* A quest that is over looks at key 0, which costs less than a branch. */
        FOR_AT_ONCE(n)
        {
            middles[n] = quests[n].low + (quests[n].high - quests[n].low) / 2;
            found[n] = order_at(c, quests[n].low < quests[n].high ? middles[n] : 0);
        }
        FOR_AT_ONCE(n)
        {
            bool rises = (found[n] < quests[n].order) & (quests[n].low < quests[n].high);
            quests[n].low = rises ? middles[n] + 1 : quests[n].low;
            quests[n].high = rises ? quests[n].high : middles[n];
        }
    }
}

/* There are keys, and a table. */
INLINE void quests_guess(const call_t *c, keys_t keys, quest_t *quests)
{
    float scale = as_float((127 - keys.shift) << 23), shares[AT_ONCE];
    FOR_AT_ONCE(n)
    {
        order_t height = clamp(quests[n].order, keys.least, keys.most) - keys.least;
        order_t bucket = height >> keys.shift;
        shares[n] = (float)(height - (bucket << keys.shift)) * scale;
        quests[n].low = TABLE(c)[bucket];
        quests[n].high = TABLE(c)[bucket + 1];
    }
    place_t sides[AT_ONCE][2];
    order_t found[AT_ONCE][2];
    FOR_AT_ONCE(n)
    {
        quests[n].high = max(quests[n].high, quests[n].low);
        place_t size = quests[n].high - quests[n].low;
        place_t last = min(quests[n].high - (size != 0), keys.count - 1);
        /* Among random keys, the place is within this many of the guess nineteen times in twenty.
         */
        place_t reach = (place_t)(native_sqrt((float)size * shares[n] * (1 - shares[n])) * 2) + 1;
        place_t guess = min((place_t)((float)size * shares[n] * 0.999f), size);
        sides[n][0] = min(quests[n].low + guess - min(guess, reach), last);
        sides[n][1] = min(quests[n].low + guess + min(size - guess, reach), last);
        found[n][0] = order_at(c, sides[n][0]);
        found[n][1] = order_at(c, sides[n][1]);
    }
    FOR_AT_ONCE(n)
    {
        FOR_UNROLLED (int side = 0; side < 2; side++) {
            if (sides[n][side] >= quests[n].low && sides[n][side] < quests[n].high)
                quest_narrow(&quests[n], sides[n][side], found[n][side]);
        }
    }
}

INLINE ulong work_index(uint round, uint n)
{
    return (((ulong)GROUP_ID * ROUNDS + round) * AT_ONCE + n) * GROUP + (uint)LOCAL_ID;
}

INLINE void table_fill(const call_t *c)
{
    keys_t keys = keys_survey(c);
    ulong last = (keys.most - keys.least) >> keys.shift;
    for (uint round = 0; round < ROUNDS && work_index(round, 0) <= last + 1; round++) {
        quest_t quests[AT_ONCE];
        FOR_AT_ONCE(n)
        {
            ulong bucket = work_index(round, n);
            quests[n].order = keys.least + (order_t)(bucket << keys.shift);
            quests[n].low = bucket > last ? keys.count : 0;
            quests[n].high = keys.count;
        }
        quests_bisect(c, quests);
        FOR_AT_ONCE(n)
        {
            if (work_index(round, n) <= last + 1)
                TABLE(c)[work_index(round, n)] = quests[n].low;
        }
    }
}

INLINE void bounds_find(const call_t *c, keys_t keys, uint round, bool upper)
{
    quest_t quests[AT_ONCE];
    bool before_all[AT_ONCE], after_all[AT_ONCE];
    FOR_AT_ONCE(n)
    {
        ulong i = min(work_index(round, n), c->count - 1);
#ifdef needles_TYPE
        order_t order = key_order(c, *(const global bits_t *)needles_address(c, i));
        bool too_large = false;
#else
        order_t order = key_order(c, (bits_t)i);
        bool too_large = i > (IS_SIGNED(input_TYPE) ? KEY_SIGN - 1 : KEY_ONES);
#endif
        before_all[n] = too_large && (c->arg.flip & 1);
        after_all[n] = too_large || (upper && order == KEY_ONES);
        quests[n].order = order + upper;
        quests[n].low = 0;
        quests[n].high = keys.count;
    }
    if (keys.count && c->arg.bucket_bits)
        quests_guess(c, keys, quests);
    quests_bisect(c, quests);
    FOR_AT_ONCE(n)
    {
        ulong i = work_index(round, n);
        place_t place = before_all[n] ? 0 : after_all[n] ? keys.count : quests[n].low;
#ifdef output_lower_TYPE
        if (!upper && i < c->count)
            output_lower_set(c, i, (output_lower_component)place);
#endif
#ifdef output_upper_TYPE
        if (upper && i < c->count)
            output_upper_set(c, i, (output_upper_component)place);
#endif
    }
}

INLINE void needles_find(const call_t *c)
{
    keys_t keys = keys_survey(c);
    for (uint round = 0; round < ROUNDS && work_index(round, 0) < c->count; round++) {
#ifdef output_lower_TYPE
        bounds_find(c, keys, round, false);
#endif
#ifdef output_upper_TYPE
        bounds_find(c, keys, round, true);
#endif
    }
}

KERNEL(table){WITH_CALL(c, table_fill(c))}

KERNEL(search)
{
    WITH_CALL(c, needles_find(c))
}
