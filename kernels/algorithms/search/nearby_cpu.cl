/* A core goes on from where its last quest ended. */

#define NEARBY_BITS 6

typedef quest_t nearby_t;

#define table_follow_needles(c, keys, flag) ((void)(flag), false)
#define nearby_prepare(c, keys, staged, lower, upper) (void)0
#define nearby_note(nearby, quest) (*(nearby) = (quest))

INLINE bool nearby_find(const call_t *c, keys_t keys, local const order_t *staged,
                        const nearby_t *last, quest_t *quests)
{
    (void)staged;
    if (keys.count - last->low < 1 << NEARBY_BITS)
        return false;
#define ORDER_NEARBY(at, beyond) order_at(c, last->low + (at) + (beyond))
    order_t most = ORDER_NEARBY(0, (1 << NEARBY_BITS) - 1);
    bool are_near = true;
    FOR_AT_ONCE (n)
        are_near &= (quests[n].order >= last->order) & (quests[n].order <= most);
    if (are_near)
        QUESTS_BISECT_NEARBY(quests, last->low, NEARBY_BITS, 1u, ORDER_NEARBY)
    return are_near;
}
