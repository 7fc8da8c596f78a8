#ifndef CLTICK_RUNTIME_DIVISOR_H
#define CLTICK_RUNTIME_DIVISOR_H

#include <stdint.h>

/* The greatest common divisor. 0 counts as a multiple of everything. */
static inline uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

#endif
