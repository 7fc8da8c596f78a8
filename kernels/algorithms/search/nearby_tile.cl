/* A group holds the keys from its first needle's place through its last one's, if they fit. */
#include "core/hunt.cl"

/* Orders from `least` through `most` have their places among the `size` keys from `first` on. */
typedef struct {
    order_t least, most;
    place_t first, size;
} nearby_t;

#define IS_STAGED(size) ((size) < 1 << STAGED_BITS)
#define nearby_note(nearby, quest) (void)0

INLINE place_t bucket_start(const call_t *c, keys_t keys, order_t order, uint further)
{
    return TABLE(c)[((clamp(order, keys.least, keys.most) - keys.least) >> keys.shift) + further];
}

/* For the whole group. A wrong answer costs only time. */
INLINE bool needles_seem_sorted(const call_t *c, local uint *flag)
{
    ulong apart = c->count / (GROUP + 1), i = apart * (uint)LOCAL_ID;
    if (LOCAL_ID == 0)
        *flag = c->arg.may_follow_needles && apart;
    group_barrier();
    if (c->arg.may_follow_needles && apart) {
        order_t own = needle_order(c, i, 0), next = needle_order(c, i + 1, 0);
        order_t far = needle_order(c, i + apart, 0);
        if (next < own || far < next)
            atomic_and(flag, 0);
    }
    group_barrier();
    return *flag;
}

/* The least or the most order that the group seeks, if its needles rise or fall. */
INLINE order_t needles_end(const call_t *c, ulong group, bool is_most)
{
    ulong begin = group * c->arg.group_needles;
    order_t a = needle_order(c, begin, 0);
    order_t b = needle_order(c, min(begin + c->arg.group_needles, c->count) - 1, 0);
    return is_most ? add_sat(max(a, b), (order_t)1) : min(a, b);
}

/* For the whole launch. If the needles seem sorted, it fills the table with the places of each
 * group's least and most order, and gives true. */
INLINE bool table_follow_needles(const call_t *c, keys_t keys, local uint *flag)
{
    bool follows = needles_seem_sorted(c, flag);
    ulong entries = follows ? 2 * DIVIDE_UP(c->count, c->arg.group_needles) : 0;
    if (get_global_id(0) == 0)
        TABLE(c)[-1] = follows;
    for (ulong entry = get_global_id(0); entry < entries; entry += get_global_size(0)) {
        order_t order = needles_end(c, entry / 2, entry % 2);
        hunt_t hunt = {0, keys.count, (float)sub_sat(order, keys.least),
                       (float)sub_sat(keys.most, order)};
        HUNT(hunt, place, order_at(c, (place_t)place), <, order)
        TABLE(c)[entry] = (place_t)hunt.low;
    }
    return follows;
}

/* Asks the cache for a later group's needles and keys. */
INLINE void nearby_prefetch(const call_t *c)
{
#if PREFETCHES && input_PACKED
    enum { NEEDLES = AT_ONCE * GROUP };
    ulong group = GROUP_ID + (uint)c->arg.ahead / NEEDLES;
    if (LOCAL_ID != GROUP - 1 || REAL_QUESTS(c) < AT_ONCE || (group + 1) * NEEDLES > c->count ||
        !TABLE_FOLLOWS_NEEDLES(c))
        return;
#ifdef needles_TYPE
    if (needles_PACKED)
        range_prefetch(needles_address(c, group * NEEDLES), NEEDLES * input_BYTES);
#endif
    place_t first = TABLE(c)[2 * group], size = TABLE(c)[2 * group + 1] - first;
    if (IS_STAGED(size))
        range_prefetch(input_address(c, first), (uint)size * input_BYTES);
#else
    (void)c;
#endif
}

INLINE void nearby_prepare(const call_t *c, keys_t keys, local order_t *staged, nearby_t *lower,
                           nearby_t *upper)
{
    enum { TURNS = (1 << STAGED_BITS) / GROUP };
    order_t least = needles_end(c, GROUP_ID, false), most = needles_end(c, GROUP_ID, true);
    place_t first = 0, end = keys.count;
    /* These loads need not wait to learn whether they are wanted. */
    if (c->arg.may_follow_needles)
        first = TABLE(c)[2 * (ulong)GROUP_ID], end = TABLE(c)[2 * (ulong)GROUP_ID + 1];
    if (c->arg.bucket_bits && !TABLE_FOLLOWS_NEEDLES(c))
        first = bucket_start(c, keys, least, 0), end = bucket_start(c, keys, most, 1);
    place_t size = max(end, first) - first;
    if (IS_STAGED(size)) {
        const global uchar *from = input_address(c, (ulong)first + (uint)LOCAL_ID);
        int left = (int)size - LOCAL_ID;
        bits_t loaded[TURNS];
        FOR_HELD (int n = 0; n < TURNS; n++)
            loaded[n] =
                n * GROUP < left ? *(const global bits_t *)(from + n * GROUP * input_step(c)) : 0;
        FOR_HELD (int n = 0; n < TURNS; n++)
            staged[n * GROUP + LOCAL_ID] = n * GROUP < left ? key_order(c, loaded[n]) : ~(order_t)0;
    }
    group_barrier();
    nearby_prefetch(c);
    lower->least = upper->least = size == keys.count ? 0 : least;
    lower->most = upper->most = size == keys.count ? ~(order_t)0 : most;
    lower->first = upper->first = first;
    lower->size = upper->size = size;
}

/* Counting in bytes saves an instruction for each step. */
#define ORDER_NEARBY(at, beyond)                                                                   \
    *(local const order_t *)((local const uchar *)staged + (at) + (beyond))

INLINE bool nearby_find(const call_t *c, keys_t keys, local const order_t *staged,
                        const nearby_t *nearby, quest_t *quests)
{
    (void)c, (void)keys;
    bool are_near = true;
    FOR_AT_ONCE (n)
        are_near &= (quests[n].order >= nearby->least) & (quests[n].order <= nearby->most);
    if (are_near && IS_STAGED(nearby->size)) {
        QUESTS_BISECT_NEARBY(quests, nearby->first, STAGED_BITS, (uint)sizeof(order_t),
                             ORDER_NEARBY)
        return true;
    }
    FOR_AT_ONCE (n) {
        quests[n].low = are_near ? nearby->first : quests[n].low;
        quests[n].high = are_near ? nearby->first + nearby->size : quests[n].high;
    }
    return false;
}
