/* The second reading of a reduction by key. The tile's runs that fit the outputs end at `limit`. */
#include "engine/cpu/compress.cl"

#ifdef output_keys_TYPE
/* Writes the key of each run that begins among up to 64 items from `first` on. */
INLINE void word_write_keys(const call_t *c, ulong first, ulong begins, ulong run, ulong limit)
{
#if IS_COMPRESSIBLE(keys) && IS_COMPRESSIBLE(output_keys)
    typedef UNSIGNED(keys_BYTES) key_t;
    if (compress_pays_at(begins, keys_BYTES, run, limit)) {
        WORD_COMPRESS((global key_t *)output_keys_address(c, run),
                      (const global key_t *)keys_address(c, first), begins)
        return;
    }
#endif
    FOR_BITS (j, begins) {
        if (run >= limit)
            break;
        COPY_ITEM(c, output_keys, run++, keys, first + j);
    }
}
#else
#define word_write_keys(c, first, begins, run, limit) (void)0
#endif

#if SUMS_ONES

/* Closes the run before each one that begins among `count` items from `first` on. */
INLINE void word_close_runs(const call_t *c, ulong first, uint count, ulong begins, ulong run,
                            ulong limit, wide_t *running)
{
    (void)first, (void)limit;
    lane_t began = 0 - running->s[0];
    FOR_BITS (j, begins) {
        if (run - 1 < c->arg.capacity)
            output_set(c, run - 1, (lane_t)j - began);
        began = (lane_t)j;
        run++;
    }
    running->s[0] = count - began;
}

#else

/* Entry j becomes the value of the run that item j - 1 belongs to, through that item. */
INLINE void word_extend(const call_t *c, output_item *through, ulong first, uint count,
                        ulong begins, wide_t *running)
{
    through[0] = value_to_output(wide_to_value(*running));
    uint k = 0;
#if VECTORISED
    if (count == 64 && !begins) {
        *running = wide_combine(c, *running, chunks_fold(c, first, first + 64, LANES, 64));
        return;
    }
    for (; k + LANES <= count; k += LANES)
        *(private loose_vector *)&through[k + 1] =
            lanes_extend(c, first + k, (ushort)(begins >> k), running);
#endif
#pragma clang loop vectorize(disable) unroll(disable)
    for (; k < count; k++) {
        item_extend(c, first + k, begins >> k & 1, running);
        through[k + 1] = value_to_output(wide_to_value(*running));
    }
}

INLINE void word_close_runs(const call_t *c, ulong first, uint count, ulong begins, ulong run,
                            ulong limit, wide_t *running)
{
    output_item through[65];
    word_extend(c, through, first, count, begins, running);
#if IS_COMPRESSIBLE(output) && output_TYPE != TYPE_F16
    if (run && compress_pays_at(begins, output_BYTES, run, limit)) {
        /* Reading the entries as they were written, from the second on, is quicker. */
        global output_item *to = (global output_item *)output_address(c, run - 1);
        *to = through[0];
        WORD_COMPRESS(to + begins % 2, through + 1, begins / 2)
        return;
    }
#endif
    (void)limit;
    FOR_BITS (j, begins) {
        if (run - 1 < c->arg.capacity)
            output_store(c, run - 1, through[j]);
        run++;
    }
}

#endif

/* Keys and values are written one after the other, since in turns they can evict each other from
 * the cache. Each loop fetches a quarter of the next tile. */
INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t carry, carry_t all)
{
    (void)all;
    ulong limit = min(RUNS(carry) + notes->count, c->arg.capacity), run = RUNS(carry);
    for (ulong k = 0; k < end - begin; k += 64) {
        items_fetch(c, begin + ahead + k / 4, 16);
        word_write_keys(c, begin + k, notes->words[k / 64], run, limit);
        run += pick_count(notes->words[k / 64]);
    }
    run = RUNS(carry);
    for (ulong k = 0; k < end - begin; k += 64) {
        items_fetch(c, begin + ahead + (TILE + k) / 4, 16);
        word_close_runs(c, begin + k, (uint)min(end - begin - k, 64UL), notes->words[k / 64], run,
                        limit, &carry.value);
        run += pick_count(notes->words[k / 64]);
    }
    carry.runs = halves_of(run);
    return carry;
}
