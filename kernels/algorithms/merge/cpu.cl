/* A tile on one core. Each step of a merge waits for the one before, so it runs several. */

#define STREAMS 4

/* Takes the next key, when both arrays have one left. `taken` counts those from `input`. */
INLINE void stream_step(const call_t *c, ulong place, ulong *taken)
{
    bits_t key = KEY_OF(c, input, *taken), other = KEY_OF(c, other_input, place - *taken);
    bool is_other = overtakes(c, other, key);
    key_write(c, place, is_other ? other : key);
    source_follow(c, place, is_other, is_other ? place - *taken : *taken);
    *taken += !is_other;
}

INLINE void stream_finish(const call_t *c, ulong place, ulong end, ulong taken)
{
    for (ulong other_count = others(c);
         place < end && taken < c->count && place - taken < other_count;)
        stream_step(c, place++, &taken);
    for (; place < end && taken < c->count; place++, taken++) {
        key_write(c, place, KEY_OF(c, input, taken));
        source_follow(c, place, false, taken);
    }
    for (; place < end; place++) {
        key_write(c, place, KEY_OF(c, other_input, place - taken));
        source_follow(c, place, true, place - taken);
    }
}

INLINE void tile_merge(const call_t *c)
{
    count_write(c);
    ulong other_count = others(c), total = c->count + other_count;
    ulong begin = min((ulong)GROUP_ID * TILE, total), end = min(begin + TILE, total);
    /* Streams a power of two apart would evict each other from the cache. */
    ulong each = (end - begin) / STREAMS - (end - begin) / 256, together = each, taken[STREAMS];
    FOR_UNROLLED (uint s = 0; s < STREAMS; s++) {
        ulong place = begin + s * each;
        taken[s] = split_find(c, place);
        together = min(together, min(c->count - taken[s], other_count - (place - taken[s])));
    }
    for (ulong place = begin; place < begin + together; place++) {
        FOR_UNROLLED (uint s = 0; s < STREAMS; s++)
            stream_step(c, place + s * each, &taken[s]);
    }
    FOR_UNROLLED (uint s = 0; s < STREAMS; s++)
        stream_finish(c, begin + s * each + together,
                      s + 1 < STREAMS ? begin + (s + 1) * each : end, taken[s]);
}

KERNEL(merge)
{
    WITH_CALL(c, tile_merge(c))
}
