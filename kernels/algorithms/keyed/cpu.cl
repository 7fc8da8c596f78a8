/* Runs of keys on one core. The first reading notes where runs begin, and folds only the last. */
#include "engine/cpu/values.cl"
#ifndef RUNS_ARE_ROWS
#include "engine/cpu/picks.cl"
#endif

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
    wide_t before = wide_choose(begins, wide_identity(c), *running);
    *running = wide_combine(c, before, wide_from(value_load(c, i)));
    return before;
}

#if VECTORISED
/* The same for LANES items, with a bit of `begins` each; gives the inclusive values. It has no
 * branch, since where runs begin is anybody's guess. */
INLINE vector_t lanes_extend(const call_t *c, ulong i, uint begins, wide_t *running)
{
    vector_t scanned = vector_scan_runs(vector_load(c, i), begins);
    vector_t through =
        flags_since(begins, 0) ? scanned : vector_combine(vector_of(*running), scanned);
    wide_t kept = wide_choose(begins, wide_identity(c), *running);
    *running = wide_combine(c, kept, wide_from(vector_last(scanned)));
    return through;
}
#endif

#if REDUCES_RUNS
#include "algorithms/keyed/cpu_reduce.cl"
#else
#include "algorithms/keyed/cpu_scan.cl"
#endif

#include "engine/cpu/scan.cl"
