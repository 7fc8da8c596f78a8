/* Folding to the first extreme value and its index. */
#include "common/value.cl"

#define COMMUTES 1
#define NO_INDEX ULONG_MAX

typedef struct {
    unpadded_ulong index;
    value_t value;
} sum_t;

INLINE sum_t sum_of(value_t value, ulong i)
{
    sum_t sum = {i, value};
    return sum;
}

INLINE sum_t sum_identity(void)
{
    return sum_of(value_identity(), NO_INDEX);
}

INLINE sum_t sum_choose(bool first, sum_t a, sum_t b)
{
    return sum_of(value_choose(first, a.value, b.value), first ? a.index : b.index);
}

/* For items in order. */
INLINE sum_t sum_combine(sum_t a, sum_t b)
{
    bool later_wins = BEATS(b.value.s[0], a.value.s[0]) | (a.index == NO_INDEX);
    return sum_choose(later_wins, b, a);
}

typedef sum_t carry_t;
#define carry_identity sum_identity
#define carry_from(sum) (sum)
#define carry_to_sum(carry) (carry)

/* For items in any order. */
INLINE carry_t carry_combine(carry_t a, carry_t b)
{
    bool b_wins =
        b.index < a.index ? !BEATS(a.value.s[0], b.value.s[0]) : BEATS(b.value.s[0], a.value.s[0]);
    return sum_choose(b_wins, b, a);
}
