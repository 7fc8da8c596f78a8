/* A tile on a group. Its keys go to local memory, those of `input` first. Each work-item merges a
 * stretch of EACH, and the results pass through local memory again, so that writing coalesces. */
#include "collective/prelude.cl"

#define EACH (TILE / GROUP)
#define FOR_EACH(n) FOR_UNROLLED (uint n = 0; n < EACH; n++)
#define SPLITS(c) ((global ulong *)WORK(c, splits))

typedef struct {
    /* A stretch may look at places behind the tile's last. */
    bits_t keys[TILE + EACH + 1];
#if TRACKS_SOURCES
    ushort sources[TILE];
#endif
} shared_t;

INLINE void splits_find(const call_t *c)
{
    ulong tile = (ulong)GROUP_ID * SPLITTERS + (uint)LOCAL_ID, total = c->count + others(c);
    if (LOCAL_ID < SPLITTERS && tile * TILE < total + TILE)
        SPLITS(c)[tile] = split_find(c, min(tile * TILE, total));
}

/* The tile has `size` keys, of which `own` are from `input`. */
INLINE void stretch_merge(const call_t *c, local shared_t *shared, uint own, uint size)
{
    uint place = min((uint)LOCAL_ID * EACH, size);
    uint i = place - min(place, size - own);
    for (uint high = min(place, own); i < high;) {
        uint middle = (i + high) / 2;
        if (overtakes(c, shared->keys[own + place - 1 - middle], shared->keys[middle]))
            high = middle;
        else
            i = middle + 1;
    }
    uint j = own + place - i;
    bits_t key = shared->keys[i], other = shared->keys[j], merged[EACH];
    FOR_EACH (n) {
        bool is_other = (i >= own) | ((j < size) & overtakes(c, other, key));
        merged[n] = is_other ? other : key;
        uint source = is_other ? j : i;
#if TRACKS_SOURCES
        shared->sources[(uint)LOCAL_ID * EACH + n] = (ushort)source;
#endif
        bits_t next = shared->keys[source + 1];
        i += !is_other;
        j += is_other;
        key = is_other ? key : next;
        other = is_other ? next : other;
    }
    group_barrier();
    FOR_EACH (n)
        shared->keys[(uint)LOCAL_ID * EACH + n] = merged[n];
}

/* Asks the cache for the keys of a later tile. */
INLINE void tile_prefetch(const call_t *c)
{
#if PREFETCHES && input_PACKED && other_input_PACKED
    ulong tile = MAIN_GROUP_ID(c) + (uint)c->arg.ahead / TILE;
    if (LOCAL_ID != GROUP - 1 || (tile + 1) * TILE > c->count + others(c))
        return;
    ulong first = SPLITS(c)[tile], own = SPLITS(c)[tile + 1] - first;
    if (own <= TILE) {
        range_prefetch(input_address(c, first), (uint)own * input_BYTES);
        range_prefetch(other_input_address(c, tile * TILE - first),
                       (TILE - (uint)own) * input_BYTES);
    }
#else
    (void)c;
#endif
}

INLINE void tile_merge(const call_t *c, local shared_t *shared, ulong begin, uint size)
{
    ulong first = 0, end = c->count;
    if (get_num_groups(0) > 1)
        first = SPLITS(c)[MAIN_GROUP_ID(c)], end = SPLITS(c)[MAIN_GROUP_ID(c) + 1];
    ulong first_other = begin - first;
    /* The limits matter only for keys that are not in order. */
    uint own = (uint)clamp(max(end, first) - first,
                           size - min((ulong)size, others(c) - first_other), (ulong)size);
    const global uchar *from = input_address(c, first);
    const global uchar *from_other = other_input_address(c, first_other - own);
    bits_t held[EACH];
    FOR_EACH (n) {
        uint k = min(n * GROUP + (uint)LOCAL_ID, size - 1);
        held[n] = *(const global bits_t *)(k < own ? from + k * input_step(c)
                                                   : from_other + k * other_input_step(c));
    }
    tile_prefetch(c);
    FOR_EACH (n)
        shared->keys[n * GROUP + (uint)LOCAL_ID] = held[n];
    group_barrier();
    stretch_merge(c, shared, own, size);
    group_barrier();
    FOR_EACH (n) {
        uint k = n * GROUP + (uint)LOCAL_ID;
        if (k >= size)
            continue;
        key_write(c, begin + k, shared->keys[k]);
#if TRACKS_SOURCES
        uint source = shared->sources[k];
        source_follow(c, begin + k, source >= own,
                      (source >= own ? first_other - own : first) + source);
#endif
    }
}

INLINE void group_merge(const call_t *c, local shared_t *shared)
{
    if (JOINS_PRELUDE)
        prelude_await(c);
    ulong begin = (ulong)MAIN_GROUP_ID(c) * TILE, total = c->count + others(c);
    if (begin < total)
        tile_merge(c, shared, begin, (uint)min(total - begin, (ulong)TILE));
}

#if !JOINS_PRELUDE
KERNEL(splits)
{
    WITH_CALL(c, splits_find(c));
}
#endif

KERNEL(merge)
{
    local shared_t shared;
    WITH_CALL(c, {
        count_write(c);
        AFTER_PRELUDE(c, splits_find(c), group_merge(c, &shared));
    })
}
