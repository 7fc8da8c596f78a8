/* A group holds the buckets from its first needle's through its last one's, if they fit. */

/* It holds the places of the orders from `least` through `most`, and they begin at `first`. */
typedef struct {
    order_t least, most;
    place_t first, holds;
} nearby_t;

#define nearby_note(nearby, quest) (void)0

INLINE place_t bucket_start(const call_t *c, keys_t keys, order_t order, uint further)
{
    return TABLE(c)[((clamp(order, keys.least, keys.most) - keys.least) >> keys.shift) + further];
}

INLINE void nearby_prepare(const call_t *c, keys_t keys, local order_t *staged, nearby_t *lower,
                           nearby_t *upper)
{
    ulong begin = (ulong)GROUP_ID * (AT_ONCE * GROUP);
    order_t a = needle_order(c, begin),
            b = needle_order(c, min(begin + AT_ONCE * GROUP, c->count) - 1);
    order_t least = min(a, b), most = add_sat(max(a, b), (order_t)1);
    place_t first = 0, size = keys.count;
    if (keys.count && c->arg.bucket_bits) {
        first = bucket_start(c, keys, least, 0);
        size = max(bucket_start(c, keys, most, 1), first) - first;
    }
    bool holds = size < 1 << STAGED_BITS;
    if (holds) {
        FOR_HELD (uint n = 0; n < (1 << STAGED_BITS) / GROUP; n++) {
            uint k = n * GROUP + (uint)LOCAL_ID;
            staged[k] = k < size ? order_at(c, first + k) : ~(order_t)0;
        }
    }
    group_barrier();
    lower->least = upper->least = least;
    lower->most = upper->most = most;
    lower->first = upper->first = first;
    lower->holds = upper->holds = holds;
}

INLINE bool nearby_find(const call_t *c, keys_t keys, local const order_t *staged,
                        const nearby_t *nearby, quest_t *quests)
{
    (void)c, (void)keys;
    bool are_near = nearby->holds;
    FOR_AT_ONCE (n)
        are_near &= (quests[n].order >= nearby->least) & (quests[n].order <= nearby->most);
#define ORDER_NEARBY(k) staged[k]
    if (are_near)
        QUESTS_BISECT_NEARBY(quests, nearby->first, STAGED_BITS, ORDER_NEARBY)
    return are_near;
}
