/* Folding plain values.
 *
 * Each fold_*.cl file gives the sweep its operator on two types: sum_t within a tile, and carry_t
 * between tiles. COMMUTES says whether items may be folded in any order. */
#include "common/value.cl"

#define COMMUTES (OP != OP_CUSTOM)

typedef value_t sum_t;
#define sum_identity value_identity
#define sum_combine value_combine
#define sum_of(value, i) (value)

typedef wide_t carry_t;
#define carry_identity wide_identity
#define carry_combine wide_combine
#define carry_from wide_from
#define carry_to_sum wide_to_value
