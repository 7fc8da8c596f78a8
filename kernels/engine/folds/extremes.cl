/* Folding to the first extreme value and its index. */
#include "core/value.cl"

#define COMMUTES 1
#define NO_INDEX ULONG_MAX

typedef struct {
    halves_t index;
    value_t value;
} sum_t;

#define INDEX(sum) halves_join((sum).index)

INLINE sum_t sum_of(value_t value, ulong i)
{
    sum_t sum = {halves_of(i), value};
    return sum;
}

INLINE sum_t sum_identity(const call_t *c)
{
    return sum_of(value_identity(c), NO_INDEX);
}

INLINE sum_t sum_choose(bool first, sum_t a, sum_t b)
{
    return sum_of(value_choose(first, a.value, b.value), first ? INDEX(a) : INDEX(b));
}

/* For items in order. */
INLINE sum_t sum_combine(const call_t *c, sum_t a, sum_t b)
{
    bool later_wins = BEATS(b.value.s[0], a.value.s[0]) | (a.index.high == UINT_MAX);
    return sum_choose(later_wins, b, a);
}

typedef sum_t carry_t;
#define carry_identity sum_identity
#define carry_from(sum) (sum)
#define carry_to_sum(carry) (carry)

/* For items in any order. */
INLINE carry_t carry_combine(const call_t *c, carry_t a, carry_t b)
{
    bool b_wins = INDEX(b) < INDEX(a) ? !BEATS(a.value.s[0], b.value.s[0])
                                      : BEATS(b.value.s[0], a.value.s[0]);
    return sum_choose(b_wins, b, a);
}

INLINE void carry_split(carry_t carry, uint *words)
{
    words[0] = carry.index.low;
    words[1] = carry.index.high;
    value_split(carry.value, words + 2);
}

INLINE carry_t carry_join(const uint *words)
{
    carry_t carry = {{words[0], words[1]}, value_join(words + 2)};
    return carry;
}
