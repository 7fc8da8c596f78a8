/* While a group waits for its prefix it loads nothing, and memory idles. So each tile asks the L2
 * cache for a later one, word.ahead items on, where the device has an instruction for that. */

#ifdef FETCHES_AHEAD

#define FETCH(array)                                                                               \
    if (array##_PACKED)                                                                            \
    __asm__ volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(                           \
                         (ulong)array##_address(c, later) & ~15UL),                                \
                     "r"((array##_BYTES ? TILE * array##_BYTES : TILE / 8) & ~15))

INLINE void tile_fetch_ahead(const call_t *c, long first)
{
    ulong later = (ulong)first + c->word.ahead;
    if (LOCAL_ID != 0 || later + TILE > c->count)
        return;
#if defined(input_TYPE) && ROW_HAS_INPUT
    FETCH(input);
#endif
#ifdef keys_TYPE
    FETCH(keys);
#endif
#ifdef mask_TYPE
    FETCH(mask);
#endif
}

#else
#define tile_fetch_ahead(c, first) (void)0
#endif
