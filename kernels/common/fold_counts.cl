/* Counting picked items. */

#define COMMUTES 1

typedef ushort sum_t;
#define sum_identity() ((sum_t)0)
#define sum_combine(a, b) ((sum_t)((a) + (b)))

typedef ulong carry_t;
#define carry_identity() ((carry_t)0)
#define carry_combine(a, b) ((a) + (b))
#define carry_from(sum) ((carry_t)(sum))
#define carry_to_sum(carry) ((sum_t)(carry))
