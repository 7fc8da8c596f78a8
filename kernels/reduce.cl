/* Reductions, with or without the index of the extreme. */

#ifdef output_index_TYPE
#include "common/fold_extremes.cl"

INLINE void finish(const call_t *c, carry_t all)
{
    output_index_set(c, 0, (output_index_component)INDEX(all));
#ifdef output_TYPE
    output_store(c, 0, value_to_output(all.value));
#endif
}
#else
#include "common/fold_values.cl"

INLINE void finish(const call_t *c, carry_t all)
{
    output_store(c, 0, value_to_output(wide_to_value(all)));
}
#endif

#include "common/fold_range.cl"

#include "common/passes.cl"
