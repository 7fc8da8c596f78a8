/* The fold of a reduction over rows, and writing a row's result.
 *
 *   Arrays  input (optional under a map), output and output_index (at least one) */
#include "core/rows.cl"

#ifdef output_index_TYPE
#include "engine/folds/extremes.cl"
#else
#include "engine/folds/values.cl"
#endif

/* The fold knew the row's first item by the index `first`. */
INLINE void row_result_store(const call_t *c, ulong row, carry_t carry, ulong first)
{
#ifdef output_index_TYPE
    ulong index = INDEX(carry) == NO_INDEX ? NO_INDEX : INDEX(carry) - first;
    output_index_set(c, row, (output_index_component)index);
#ifdef output_TYPE
    output_store(c, row, value_to_output(carry.value));
#endif
#else
    (void)first;
    output_store(c, row, value_to_output(wide_to_value(carry)));
#endif
}
