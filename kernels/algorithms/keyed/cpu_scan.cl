/* A scan by key on one core. The first reading notes where runs begin, and folds only the last. */
#include "engine/cpu/results.cl"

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

INLINE carry_t word_write(const call_t *c, ulong first, uint count, ulong begins, carry_t carry)
{
    uint k = 0;
#if VECTORISED
    bool streaming = results_stream(c, first);
    for (; k + LANES <= count; k += LANES) {
        vector_t before = vector_of(carry.value);
        vector_t results = lanes_extend(c, first + k, (ushort)(begins >> k), &carry.value);
        if (c->arg.exclusive)
            results = flags_of((ushort)(begins >> k)) ? VECTOR_IDENTITY
                                                      : vector_shift_in(before, results);
        vector_store(c, first + k, results, streaming);
    }
#endif
    for (; k < count; k++) {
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
        items_fetch(c, (begin + i) / 2 + ahead, 32);
        carry = word_write(c, i, (uint)min(end - i, 64UL), notes->words[(i - begin) / 64], carry);
    }
    return carry;
}
