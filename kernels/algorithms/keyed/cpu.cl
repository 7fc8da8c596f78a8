/* Runs of keys on one core. */
#include "engine/cpu/values.cl"
#ifndef RUNS_ARE_ROWS
#include "engine/cpu/picks.cl"
#endif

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
