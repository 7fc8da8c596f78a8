/* Runs of keys on one core. The first reading notes where runs begin, and folds only the last. */
#include "cpu/core.cl"
#include "cpu/picks.cl"

typedef picks_t notes_t;

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end)
{
    tile_pick(c, notes, begin, end);
    carry_t carry = {halves_of(notes->count), wide_identity()};
    ulong i = begin;
    if (notes->count) {
        ulong w = (end - begin - 1) / 64;
        while (!notes->words[w])
            w--;
        i += w * 64 + 63 - clz(notes->words[w]);
    }
    for (; i < end; i++)
        carry.value = wide_combine(carry.value, wide_from(value_load(c, i)));
    return carry;
}

INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end)
{
    notes_t notes;
    return tile_fold(c, &notes, begin, end);
}

/* Chooses without a branch, since where runs begin is anybody's guess. */
INLINE wide_t wide_unless(wide_t wide, ulong begins)
{
    typedef union {
        wide_t wide;
        uchar bytes[sizeof(wide_t)];
        uint words[DIVIDE_UP(sizeof(wide_t), 4)];
        ulong longs[DIVIDE_UP(sizeof(wide_t), 8)];
    } bits_t;
    bits_t kept = {wide}, fresh = {wide_identity()};
    ulong keep = begins - 1;
#define BLEND(parts, type)                                                                         \
    FOR_UNROLLED (uint w = 0; w < sizeof(wide_t) / sizeof(type); w++)                              \
    kept.parts[w] = (type)((kept.parts[w] & keep) | (fresh.parts[w] & ~keep))
    if (sizeof(wide_t) % 8 == 0)
        BLEND(longs, ulong);
    else if (sizeof(wide_t) % 4 == 0)
        BLEND(words, uint);
    else
        BLEND(bytes, uchar);
    return kept.wide;
}

#if REDUCES_RUNS

/* Closes the run before each one that begins among up to 64 items from `first` on. */
INLINE carry_t word_write(const call_t *c, ulong first, uint count, ulong begins, carry_t carry)
{
#ifdef SUMS_ONES
    lane_t began = 0 - carry.value.s[0];
#else
    wide_t before[64];
    ulong bits = begins;
    for (uint j = 0; j < count; j++, bits >>= 1) {
        before[j] = carry.value;
        carry.value =
            wide_combine(wide_unless(carry.value, bits & 1), wide_from(value_load(c, first + j)));
    }
#endif
    ulong run = RUNS(carry);
    FOR_BITS (j, begins) {
#ifdef SUMS_ONES
        value_t closed = {{(lane_t)j - began}};
        began = (lane_t)j;
#else
        value_t closed = wide_to_value(before[j]);
#endif
        if (run - 1 < c->word.capacity)
            run_store_value(c, run - 1, closed);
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

INLINE carry_t word_write(const call_t *c, ulong first, uint count, ulong begins, carry_t carry)
{
    for (uint j = 0; j < count; j++, begins >>= 1) {
        wide_t before = wide_unless(carry.value, begins & 1);
        carry.value = wide_combine(before, wide_from(value_load(c, first + j)));
        output_store(
            c, first + j,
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
