/* Folding indices to the least. */

#define COMMUTES 1
#define NO_INDEX ULONG_MAX

typedef ulong sum_t;
#define sum_identity(c) NO_INDEX
#define sum_combine(c, a, b) min(a, b)

typedef ulong carry_t;
#define carry_identity sum_identity
#define carry_combine sum_combine
#define carry_from(sum) (sum)
#define carry_split(carry, words) (words[0] = (uint)(carry), words[1] = (uint)((carry) >> 32))
#define carry_join(words) upsample(words[1], words[0])
