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

/* On groups, a scan asks only whether any run has begun, which takes one word unless that leaves
 * padding. */
#define RUN_WORDS (REDUCES_RUNS || CPU_ENGINE || WIDENS || RESULT_BYTES == 8 ? 2 : 1)
#if RUN_WORDS == 2
typedef halves_t runs_t;
#define runs_of halves_of
#define RUNS(carry) halves_join((carry).runs)
#else
typedef struct {
    uint low;
} runs_t;
#define runs_of(count) ((runs_t){(count) != 0})
#define RUNS(carry) (carry).runs.low
#endif

typedef struct {
    runs_t runs;
    wide_t value;
} carry_t;

#if !REDUCES_RUNS && !CPU_ENGINE
/* Folding it behind any other carry gives just the same results. */
#define carry_forgets(carry) (RUNS(carry) != 0)
#endif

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
    carry_t carry = {runs_of(sum.runs), wide_from(sum.value)};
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
    carry_t carry = {runs_of(RUNS(a) + RUNS(b)),
                     wide_choose(RUNS(b), b.value, wide_combine(c, a.value, b.value))};
    return carry;
}

INLINE void carry_split(carry_t carry, uint *words)
{
    words[0] = carry.runs.low;
    words[1] = (uint)((ulong)RUNS(carry) >> 32);
    wide_split(carry.value, words + RUN_WORDS);
}

INLINE carry_t carry_join(const uint *words)
{
    carry_t carry = {runs_of(upsample(RUN_WORDS > 1 ? words[1] : 0, words[0])),
                     wide_join(words + RUN_WORDS)};
    return carry;
}
