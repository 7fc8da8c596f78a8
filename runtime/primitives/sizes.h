/* Arithmetic on sizes. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_SIZES_H
#define CLTICK_RUNTIME_PRIMITIVES_SIZES_H

#include <stddef.h>
#include <stdint.h>

static inline size_t divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* SIZE_MAX if it is more. */
static inline size_t size_product(size_t a, size_t b)
{
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* 1 for 0. */
static inline size_t power_of_two_at_most(size_t value)
{
    return value ? (size_t)1 << (63 - __builtin_clzll(value)) : 1;
}

/* SIZE_MAX if it overflows. */
static inline size_t size_sum(size_t a, size_t b)
{
    return a + b < a ? SIZE_MAX : a + b;
}

#endif
