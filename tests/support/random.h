/* Seeded random numbers (SplitMix64), so that every failure can be replayed. */
#ifndef CLTICK_TESTS_SUPPORT_RANDOM_H
#define CLTICK_TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint64_t random_bits(struct random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Gives 0 for a limit of 0. */
static inline size_t random_below(struct random *random, size_t limit)
{
    return limit ? (size_t)(random_bits(random) % limit) : 0;
}

static inline bool random_one_in(struct random *random, size_t odds)
{
    return random_below(random, odds) == 0;
}

#endif
