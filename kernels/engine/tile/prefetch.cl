/* While a group waits for its prefix it loads nothing, and memory idles. So each tile asks the L2
 * cache for a later one, arg.ahead items on, where the device has an instruction for that. */

#if PREFETCHES

#define PREFETCH(array)                                                                            \
    if (array##_PACKED)                                                                            \
    range_prefetch(array##_address(c, later), array##_BYTES ? TILE *array##_BYTES : TILE / 8)

INLINE void tile_prefetch(const call_t *c, long first)
{
    ulong later = (ulong)first + c->arg.ahead;
    if (LOCAL_ID != 0 || later + TILE > c->count)
        return;
#if defined(input_TYPE) && ROW_HAS_INPUT
    PREFETCH(input);
#endif
#ifdef keys_TYPE
    PREFETCH(keys);
#endif
#ifdef mask_TYPE
    PREFETCH(mask);
#endif
}

#else
#define tile_prefetch(c, first) (void)0
#endif
