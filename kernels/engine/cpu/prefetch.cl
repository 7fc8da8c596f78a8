/* Keeping a core's memory traffic flowing. A tile is read twice, the second time from the cache;
 * while it is, the next tile is fetched, so that reading and writing overlap. */

/* How many items of `bytes` each a single reading fetches ahead. */
#define ITEMS_AHEAD(bytes) (8192 / (bytes))

/* Asks for `count` items, a constant, of every array that is read per item. An index past the end
 * is harmless. */
INLINE void items_fetch(const call_t *c, ulong i, uint count)
{
#if defined(input_TYPE) && (!input_MOVED || (defined(STAGES_ITEMS) && STAGES_ITEMS))
    lines_fetch(input_address(c, i), input_step(c), count);
#endif
#ifdef mask_TYPE
    lines_fetch(mask_address(c, i), mask_step(c), count);
#endif
#ifdef keys_TYPE
    lines_fetch(keys_address(c, i), keys_step(c), count);
#endif
    (void)c, (void)i, (void)count;
}
