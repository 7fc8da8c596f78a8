/* Scans and reductions over runs of equal keys. */
#include "common/fold_runs.cl"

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
    if (RUNS(all) - 1 < c->word.capacity)
        run_store_value(c, RUNS(all) - 1, wide_to_value(all.value));
#endif
#ifdef output_count_TYPE
    output_count_set(c, 0, (output_count_component)RUNS(all));
#endif
    (void)c;
    (void)all;
}

#if CLASS_CPU
#include "cpu/keyed.cl"
#else
#include "tile/keyed.cl"
#endif
#if !CHAINED
#include "common/passes.cl"
#endif
