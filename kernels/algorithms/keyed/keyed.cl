/* Scans and reductions over runs of equal keys.
 *
 *   Arrays      keys, input (optional), output; for a reduction, output_keys and output_count
 *               (optional)
 *   Arguments   for a scan, exclusive; for a reduction, capacity, and on the CPU engine those of
 *               engine/cpu/write_buffer.cl
 *   Build keys  those of core/value.cl and engine/tiles.cl, and:
 *     REDUCES_RUNS  There is one result for each run, not for each item.
 *     STAGES_KEYS   A key is one access wide, and is gathered before it is written.
 *     SUMS_ONES     The results are the runs' lengths. */
#include "engine/folds/runs.cl"

#if REDUCES_RUNS
INLINE void run_store_value(const call_t *c, ulong run, value_t value)
{
    output_store(c, run, value_to_output(value));
}
#endif

/* A run's value is written when the next run begins, which leaves the last one for here. */
INLINE void finish(const call_t *c, carry_t all)
{
#if REDUCES_RUNS
    if (RUNS(all) - 1 < c->arg.capacity)
        run_store_value(c, RUNS(all) - 1, wide_to_value(all.value));
#endif
#ifdef output_count_TYPE
    output_count_set(c, 0, (output_count_component)RUNS(all));
#endif
    (void)c;
    (void)all;
}

#if CPU_ENGINE
#include "algorithms/keyed/cpu.cl"
#else
#include "algorithms/keyed/tile.cl"
#endif
