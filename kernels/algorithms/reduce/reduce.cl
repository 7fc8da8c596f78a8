/* Reductions, with or without the index of the extreme.
 *
 *   Arrays      input (optional under a map), output and output_index (at least one)
 *   Build keys  those of core/value.cl and engine/tiles.cl */

#ifdef output_index_TYPE
#include "engine/folds/extremes.cl"

INLINE void finish(const call_t *c, carry_t all)
{
    output_index_set(c, 0, (output_index_component)INDEX(all));
#ifdef output_TYPE
    output_store(c, 0, value_to_output(all.value));
#endif
}
#else
#include "engine/folds/values.cl"

INLINE void finish(const call_t *c, carry_t all)
{
    output_store(c, 0, value_to_output(wide_to_value(all)));
}
#endif

#include "engine/range.cl"

#include "engine/reduce.cl"
