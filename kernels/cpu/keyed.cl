/* Runs of keys on one core. The first reading notes where runs begin, and folds only the last. */
#include "cpu/values.cl"
#include "cpu/picks.cl"

typedef picks_t notes_t;

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end)
{
    tile_pick(c, notes, begin, end);
    ulong last_run = begin;
    if (notes->count) {
        ulong w = (end - begin - 1) / 64;
        while (!notes->words[w])
            w--;
        last_run += w * 64 + 63 - clz(notes->words[w]);
    }
    carry_t carry = {halves_of(notes->count), values_fold(c, last_run, end)};
    return carry;
}

INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end)
{
    notes_t notes;
    return tile_fold(c, &notes, begin, end);
}

/* Takes item i into `running`, and gives what its run held before. */
INLINE wide_t item_extend(const call_t *c, ulong i, bool begins, wide_t *running)
{
    wide_t before = wide_choose(begins, wide_identity(), *running);
    *running = wide_combine(before, wide_from(value_load(c, i)));
    return before;
}

#if VECTORISED
/* The same for LANES items, with a bit of `begins` each; gives the inclusive values. It has no
 * branch, since where runs begin is anybody's guess. */
INLINE vector_t lanes_extend(const call_t *c, ulong i, uint begins, wide_t *running)
{
    flags_t begun = flags_of(begins);
    vector_t scanned = vector_scan_runs(vector_load(c, i), &begun);
    vector_t through = begun ? scanned : vector_combine(vector_of(*running), scanned);
    wide_t kept = wide_choose(begins, wide_identity(), *running);
    *running = wide_combine(kept, wide_from(vector_last(scanned)));
    return through;
}
#endif

#if REDUCES_RUNS

/* Closes the run before each one that begins among up to 64 items from `first` on. */
INLINE carry_t word_write(const call_t *c, ulong first, uint count, ulong begins, carry_t carry)
{
#ifdef SUMS_ONES
    lane_t began = 0 - carry.value.s[0];
#else
    /* Entry j is the value of the run that item j - 1 belongs to, through that item. */
    output_item through[65];
    through[0] = value_to_output(wide_to_value(carry.value));
    uint k = 0;
#if VECTORISED
    for (; k + LANES <= count; k += LANES)
        *(private loose_vector *)&through[k + 1] =
            lanes_extend(c, first + k, (ushort)(begins >> k), &carry.value);
#endif
    for (; k < count; k++) {
        item_extend(c, first + k, begins >> k & 1, &carry.value);
        through[k + 1] = value_to_output(wide_to_value(carry.value));
    }
#endif
    ulong run = RUNS(carry);
    FOR_BITS (j, begins) {
#ifdef SUMS_ONES
        output_item closed = {{(lane_t)j - began}};
        began = (lane_t)j;
#else
        output_item closed = through[j];
#endif
        if (run - 1 < c->word.capacity)
            output_store(c, run - 1, closed);
#ifdef output_keys_TYPE
        if (run < c->word.capacity)
            COPY_ITEM(c, output_keys, run, keys, first + j);
#endif
        run++;
    }
    carry.runs = halves_of(run);
#ifdef SUMS_ONES
    carry.value.s[0] = count - began;
#endif
    return carry;
}

#else
#include "cpu/results.cl"

INLINE carry_t word_write(const call_t *c, ulong first, uint count, ulong begins, carry_t carry)
{
    uint k = 0;
#if VECTORISED
    bool streaming = results_stream(c, first);
    for (; k + LANES <= count; k += LANES) {
        vector_t before = vector_of(carry.value);
        vector_t results = lanes_extend(c, first + k, (ushort)(begins >> k), &carry.value);
        if (c->word.exclusive)
            results = flags_of((ushort)(begins >> k)) ? VECTOR_IDENTITY
                                                      : vector_shift_in(before, results);
        vector_store(c, first + k, results, streaming);
    }
#endif
    for (; k < count; k++) {
        wide_t before = item_extend(c, first + k, begins >> k & 1, &carry.value);
        output_store(
            c, first + k,
            value_to_output(wide_to_value(wide_choose(c->word.exclusive, before, carry.value))));
    }
    return carry;
}

#endif

INLINE carry_t tile_write(const call_t *c, const notes_t *notes, ulong begin, ulong end,
                          ulong ahead, carry_t carry, carry_t all)
{
    (void)all;
    for (ulong i = begin; i < end; i += 64) {
        items_fetch(c, i + ahead, 64);
        carry = word_write(c, i, (uint)min(end - i, 64UL), notes->words[(i - begin) / 64], carry);
    }
    return carry;
}

#include "cpu/engine.cl"
