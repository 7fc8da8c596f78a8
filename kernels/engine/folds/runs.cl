/* Folding runs of keys: how many runs have begun, and the value of the last one so far. */
#include "core/value.cl"

#define COMMUTES 0

/* As wide as a lane, so that there is no padding. */
#if RESULT_BYTES == 8
typedef ulong run_count;
#else
typedef uint run_count;
#endif

typedef struct {
    run_count runs;
    value_t value;
} sum_t;

typedef struct {
    halves_t runs;
    wide_t value;
} carry_t;

#define RUNS(carry) halves_join((carry).runs)

INLINE sum_t sum_identity(const call_t *c)
{
    sum_t sum = {0, value_identity(c)};
    return sum;
}

INLINE sum_t sum_combine(const call_t *c, sum_t a, sum_t b)
{
    sum_t sum = {a.runs + b.runs,
                 value_choose(b.runs, b.value, value_combine(c, a.value, b.value))};
    return sum;
}

INLINE carry_t carry_from(sum_t sum)
{
    carry_t carry = {halves_of(sum.runs), wide_from(sum.value)};
    return carry;
}

INLINE sum_t carry_to_sum(carry_t carry)
{
    sum_t sum = {carry.runs.low, wide_to_value(carry.value)};
    return sum;
}

INLINE carry_t carry_identity(const call_t *c)
{
    return carry_from(sum_identity(c));
}

INLINE carry_t carry_combine(const call_t *c, carry_t a, carry_t b)
{
    carry_t carry = {halves_of(RUNS(a) + RUNS(b)),
                     wide_choose(RUNS(b), b.value, wide_combine(c, a.value, b.value))};
    return carry;
}

INLINE void carry_split(carry_t carry, uint *words)
{
    words[0] = carry.runs.low;
    words[1] = carry.runs.high;
    wide_split(carry.value, words + 2);
}

INLINE carry_t carry_join(const uint *words)
{
    carry_t carry = {{words[0], words[1]}, wide_join(words + 2)};
    return carry;
}
