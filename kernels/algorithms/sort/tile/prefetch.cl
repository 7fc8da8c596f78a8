/* Asking the cache for items that lie side by side, where the device can. */

INLINE void keys_prefetch(const side_t *side, ulong first, uint items)
{
#if PREFETCHES
    if (LOCAL_ID == 0 && side->key_step == input_BYTES)
        range_prefetch(side->keys + first * input_BYTES, items * input_BYTES);
#else
    (void)side, (void)first, (void)items;
#endif
}

INLINE void payloads_prefetch(const side_t *side, ulong first, uint items)
{
#if PREFETCHES && PAYLOAD_BYTES
    if (LOCAL_ID == 0 && side->payload_step == PAYLOAD_BYTES &&
        (side->name != SIDE_INPUT || !CARRIES_INDICES))
        range_prefetch(side->payloads + first * PAYLOAD_BYTES, items * PAYLOAD_BYTES);
#else
    (void)side, (void)first, (void)items;
#endif
}
