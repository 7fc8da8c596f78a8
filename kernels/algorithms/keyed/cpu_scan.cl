/* A scan by key on one core. The first reading notes where runs begin, and folds only the last. */
#include "engine/cpu/results.cl"

typedef picks_t notes_t;

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, route_t *route, ulong begin, ulong end)
{
    (void)route;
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
    return tile_fold(c, &notes, 0, begin, end);
}

#if VECTORISED
/* The results of LANES items. */
INLINE vector_t lanes_results(const call_t *c, ulong i, uint begins, wide_t *running)
{
    vector_t before = vector_of(*running), results = lanes_extend(c, i, begins, running);
    if (!c->arg.exclusive)
        return results;
    return flags_of(begins) ? VECTOR_IDENTITY : vector_shift_in(before, results);
}
#endif

INLINE carry_t word_write(const call_t *c, ulong first, uint count, ulong begins, carry_t carry)
{
#if VECTORISED
    if (count == 64) {
        vector_t results[64 / LANES];
        /* With no bits, the compiler makes a plain scan of it. */
        if (!begins) {
            FOR_UNROLLED (uint n = 0; n < 64; n += LANES)
                results[n / LANES] = lanes_results(c, first + n, 0, &carry.value);
        } else {
            FOR_UNROLLED (uint n = 0; n < 64; n += LANES)
                results[n / LANES] =
                    lanes_results(c, first + n, (ushort)(begins >> n), &carry.value);
        }
        bool streaming = results_stream(c, first);
        FOR_UNROLLED (uint n = 0; n < 64; n += LANES)
            vector_store(c, first + n, results[n / LANES], streaming);
        return carry;
    }
#endif
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint k = 0; k < count; k++) {
        wide_t before = item_extend(c, first + k, begins >> k & 1, &carry.value);
        output_store(
            c, first + k,
            value_to_output(wide_to_value(wide_choose(c->arg.exclusive, before, carry.value))));
    }
    return carry;
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t carry, carry_t all)
{
    (void)all;
    for (ulong i = begin; i < end; i += 64) {
#ifdef RUNS_ARE_ROWS
        items_fetch(c, i + ahead, 64);
#else
        items_fetch(c, (begin + i) / 2 + ahead, 32);
#endif
        carry = word_write(c, i, (uint)min(end - i, 64UL), notes->words[(i - begin) / 64], carry);
    }
    return carry;
}
