/* Keeping a core's memory traffic flowing. A tile is read twice, the second time from the cache;
 * while it is, the next tile is fetched, so that reading and writing overlap. */

/* How many items of `bytes` each a single reading fetches ahead. */
#define ITEMS_AHEAD(bytes) (8192 / (bytes))

/* Asks for `count` items, a constant, of every array that is read per item. An index past the end
 * is harmless. */
INLINE void items_request(const call_t *c, ulong i, uint count, bool passing)
{
#if defined(input_TYPE) && (!input_MOVED || (defined(STAGES_ITEMS) && STAGES_ITEMS))
    lines_request(input_address(c, i), input_step(c), count, passing);
#endif
#ifdef mask_TYPE
    lines_request(mask_address(c, i), mask_step(c), count, passing);
#endif
#ifdef keys_TYPE
    lines_request(keys_address(c, i), keys_step(c), count, passing);
#endif
    (void)c, (void)i, (void)count, (void)passing;
}

#define items_fetch(c, i, count) items_request(c, i, count, false)
