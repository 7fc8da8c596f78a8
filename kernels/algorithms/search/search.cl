/* Lower and upper bounds in sorted keys.
 *
 * Bisecting a long array misses the cache at most steps. So the range of the keys is cut into even
 * buckets, and a first launch finds where each begins. A needle's bucket follows from its value,
 * and its likely place in the bucket too: if keys are evenly spread, a look or two at the keys
 * there ends the search. Whatever is left is bisected. If the needles seem to be in order, the
 * table has the places of each group's first and last needle instead, which are far fewer.
 *
 *   Arrays      input (the keys), needles (optional), key_count (optional), output_lower and
 *               output_upper (at least one)
 *   Arguments   most_keys, bucket_bits (0 for no table), may_follow_needles, group_needles, flip;
 *               the region `table`
 *   Build keys  GROUP, KEY_IS_FLOAT, and:
 *     AT_ONCE     The needles that a work-item follows together, so that their loads overlap.
 *     ROUNDS      How often it does so.
 *     PACK        The keys in a look.
 *     PREFETCHES  Groups ask the cache for the needles arg.ahead further on, and their keys.
 *     STAGED_BITS How many keys a group can hold, as a power of two.
 *     WIDE_PLACE  Places among the keys need 64 bits. */
#include "algorithms/sort/order.cl"

#if WIDE_PLACE
typedef ulong place_t;
#else
typedef uint place_t;
#endif

#define FOR_AT_ONCE(n) FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
/* The region's first place says whether the table follows the needles. */
#define TABLE(c) ((global place_t *)WORK(c, table) + 1)
#define TABLE_FOLLOWS_NEEDLES(c) (!CPU_ENGINE && (c)->arg.may_follow_needles && TABLE(c)[-1])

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

INLINE keys_t keys_measure(const call_t *c)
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

INLINE void quests_bisect(const call_t *c, quest_t *quests)
{
    place_t widest = 0;
    FOR_AT_ONCE (n)
        widest |= quests[n].high - quests[n].low;
    for (; widest; widest /= 2) {
        place_t middles[AT_ONCE];
        order_t found[AT_ONCE];
        /* A quest that is over looks at key 0, which costs less than a branch. */
        FOR_AT_ONCE (n) {
            middles[n] = quests[n].low + (quests[n].high - quests[n].low) / 2;
            found[n] = order_at(c, quests[n].low < quests[n].high ? middles[n] : 0);
        }
        FOR_AT_ONCE (n) {
            bool rises = (found[n] < quests[n].order) & (quests[n].low < quests[n].high);
            quests[n].low = rises ? middles[n] + 1 : quests[n].low;
            quests[n].high = rises ? quests[n].high : middles[n];
        }
    }
}

/* Looks at the aligned pack of keys that has the place `guess`. If the answer is not there, how far
 * the keys fall short gives the next guess. `density` is the keys for each unit of order. */
INLINE void quest_follow(const call_t *c, keys_t keys, quest_t *quest, place_t guess, float density)
{
    enum { MOST_LOOKS = 4 };
    uint skew = (uint)((size_t)input_address(c, 0) / input_BYTES);
#pragma unroll 1
    for (uint look = 0; look < MOST_LOOKS && quest->low < quest->high; look++) {
        guess = clamp(guess, quest->low, quest->high - 1);
        place_t into = ((uint)guess + skew) % PACK, first = guess - into;
        if (into > guess || keys.count - first < PACK)
            return;
        input_pack pack = input_pack_load(c, (bounds_t){(long)first, 0, PACK}, 0, true);
        uint below = 0;
        FOR_PACK (j)
            below += key_order(c, input_pack_bits(&pack, j)) < quest->order;
        order_t gap = below ? quest->order - key_order(c, input_pack_bits(&pack, PACK - 1))
                            : key_order(c, input_pack_bits(&pack, 0)) - quest->order;
        place_t place = clamp(first + below, quest->low, quest->high);
        place_t stride = (place_t)min((float)gap * density, (float)(quest->high - quest->low));
        quest->low = below ? place : quest->low;
        quest->high = below < PACK ? place : quest->high;
        guess = below ? place + stride : place - min(stride, place);
    }
}

/* There are keys, and a table. */
INLINE void quests_guess(const call_t *c, keys_t keys, quest_t *quests)
{
    float scale = as_float((127 - keys.shift) << 23), into[AT_ONCE], densities[AT_ONCE];
    FOR_AT_ONCE (n) {
        order_t height = clamp(quests[n].order, keys.least, keys.most) - keys.least;
        order_t bucket = height >> keys.shift;
        into[n] = (float)(height - (bucket << keys.shift));
        quests[n].low = TABLE(c)[bucket];
        quests[n].high = TABLE(c)[bucket + 1];
    }
    place_t guesses[AT_ONCE];
    FOR_AT_ONCE (n) {
        quests[n].high = max(quests[n].high, quests[n].low);
        densities[n] = (float)(quests[n].high - quests[n].low) * scale;
        guesses[n] = quests[n].low + (place_t)(into[n] * densities[n]);
#if CPU_ENGINE
        lines_fetch(input_address(c, guesses[n]) - LINE_BYTES / 2, LINE_BYTES, 2);
#endif
    }
#if CPU_ENGINE
#pragma unroll 1
    for (uint n = 0; n < AT_ONCE; n++)
#else
    FOR_AT_ONCE (n)
#endif
        quest_follow(c, keys, &quests[n], guesses[n], densities[n]);
}

/* A small launch is spread over more groups, whose work-items then have fewer real quests. */
#define REAL_QUESTS(c) (CPU_ENGINE ? AT_ONCE : (uint)(c)->arg.pass)

INLINE ulong work_index(const call_t *c, uint round, uint n)
{
    return (((ulong)GROUP_ID * ROUNDS + round) * REAL_QUESTS(c) + n) * GROUP + (uint)LOCAL_ID;
}

/* How many needles the group has in a round that has any. */
INLINE int round_needles(const call_t *c, uint round)
{
    return (int)min(c->count - (work_index(c, round, 0) - (uint)LOCAL_ID),
                    (ulong)REAL_QUESTS(c) * GROUP);
}

INLINE order_t needle_order(const call_t *c, ulong first, uint further)
{
#ifdef needles_TYPE
    return key_order(
        c, *(const global bits_t *)(needles_address(c, first) + further * needles_step(c)));
#else
    return key_order(c, (bits_t)(first + further));
#endif
}

/* Ends the quests among the 2^bits - 1 keys from the place `first` on. A cursor counts `unit` for
 * each of them, and ORDER gives the key so much beyond it. */
#define QUESTS_BISECT_NEARBY(quests, first, bits, unit, ORDER)                                     \
    FOR_AT_ONCE (n) {                                                                              \
        uint at = 0;                                                                               \
        FOR_UNROLLED (uint bit = 1; bit <= (bits); bit++) {                                        \
            uint step = (unit) << ((bits)-bit);                                                    \
            uint further = as_written(at + step);                                                  \
            at = ORDER(at, step - (unit)) < (quests)[n].order ? further : at;                      \
        }                                                                                          \
        (quests)[n].low = (first) + at / (unit);                                                   \
    }

/* Needles that are in order have their places near each other. These files give nearby_t;
 * nearby_prepare; nearby_find, which ends all of the quests or else may narrow some; nearby_note;
 * and table_follow_needles. */
#if CPU_ENGINE
#include "algorithms/search/nearby_cpu.cl"
#else
#include "algorithms/search/nearby_tile.cl"
#endif

INLINE void table_fill(const call_t *c, local uint *flag)
{
    keys_t keys = keys_measure(c);
    if (table_follow_needles(c, keys, flag))
        return;
    ulong last = (keys.most - keys.least) >> keys.shift;
    for (uint round = 0; round < ROUNDS && work_index(c, round, 0) <= last + 1; round++) {
        quest_t quests[AT_ONCE];
        FOR_AT_ONCE (n) {
            ulong bucket = n < REAL_QUESTS(c) ? work_index(c, round, n) : last + 1;
            quests[n].order = keys.least + (order_t)(bucket << keys.shift);
            quests[n].low = bucket > last ? keys.count : 0;
            quests[n].high = keys.count;
        }
        quests_bisect(c, quests);
        FOR_AT_ONCE (n) {
            if (n < REAL_QUESTS(c) && work_index(c, round, n) <= last + 1)
                TABLE(c)[work_index(c, round, n)] = quests[n].low;
        }
    }
}

INLINE void bounds_find(const call_t *c, keys_t keys, local const order_t *staged, nearby_t *nearby,
                        uint round, const order_t *needles, bool upper)
{
    quest_t quests[AT_ONCE];
    FOR_AT_ONCE (n) {
        quests[n].order = needles[n] + upper;
        quests[n].low = 0;
        quests[n].high = keys.count;
    }
    if (!nearby_find(c, keys, staged, nearby, quests)) {
        if (keys.count && c->arg.bucket_bits && !TABLE_FOLLOWS_NEEDLES(c))
            quests_guess(c, keys, quests);
        quests_bisect(c, quests);
    }
    nearby_note(nearby, quests[AT_ONCE - 1]);
    FOR_AT_ONCE (n) {
        ulong i = work_index(c, round, 0) + n * GROUP;
        bool is_real = (int)(n * GROUP) + LOCAL_ID < round_needles(c, round);
        place_t place = upper && needles[n] == KEY_ONES ? keys.count : quests[n].low;
#ifndef needles_TYPE
        if (i > (IS_SIGNED(input_TYPE) ? KEY_SIGN - 1 : KEY_ONES))
            place = c->arg.flip & 1 ? 0 : keys.count;
#endif
#ifdef output_lower_TYPE
        if (!upper && is_real)
            output_lower_set(c, i, (output_lower_component)place);
#endif
#ifdef output_upper_TYPE
        if (upper && is_real)
            output_upper_set(c, i, (output_upper_component)place);
#endif
    }
}

INLINE void needles_find(const call_t *c, local order_t *staged)
{
    keys_t keys = keys_measure(c);
    nearby_t lower = {0}, upper = {0};
    (void)lower, (void)upper;
    for (uint round = 0; round < ROUNDS && work_index(c, round, 0) - (uint)LOCAL_ID < c->count;
         round++) {
        order_t needles[AT_ONCE];
        FOR_AT_ONCE (n)
            needles[n] =
                needle_order(c, work_index(c, round, 0) - (uint)LOCAL_ID,
                             (uint)min((int)(n * GROUP) + LOCAL_ID, round_needles(c, round) - 1));
        nearby_prepare(c, keys, staged, &lower, &upper);
#ifdef output_lower_TYPE
        bounds_find(c, keys, staged, &lower, round, needles, false);
#endif
#ifdef output_upper_TYPE
        bounds_find(c, keys, staged, &upper, round, needles, true);
#endif
    }
}

KERNEL(table)
{
    local uint flag;
    WITH_CALL(c, table_fill(c, &flag))
}

KERNEL(search)
{
    local order_t staged[1 << STAGED_BITS];
    WITH_CALL(c, needles_find(c, staged))
}
