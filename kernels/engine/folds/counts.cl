/* Counting picked items. */

#define COMMUTES 1

typedef ushort sum_t;
#define sum_identity(c) ((sum_t)0)
#define sum_combine(c, a, b) ((sum_t)((a) + (b)))

typedef ulong carry_t;
#define carry_identity(c) ((carry_t)0)
#define carry_combine(c, a, b) ((a) + (b))
#define carry_from(sum) ((carry_t)(sum))
#define carry_to_sum(carry) ((sum_t)(carry))
#define carry_split(carry, words) (words[0] = (uint)(carry), words[1] = (uint)((carry) >> 32))
#define carry_join(words) upsample(words[1], words[0])
