/* Folding plain values.
 *
 * Each file in this folder gives the engines an operator on two types: sum_t within a tile, and
 * carry_t between tiles, which can be split into 32-bit words. COMMUTES says whether items may be
 * folded in any order. */
#include "core/value.cl"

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
#define carry_split wide_split
#define carry_join wide_join
