/* Facts about the component types, and sets of them. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_TYPES_H
#define CLTICK_RUNTIME_PRIMITIVES_TYPES_H

#include <cltick.h>
#include <stdbool.h>

#define TYPE_SET(type) (1u << (type))
enum {
    TYPES_INDEX = TYPE_SET(CLTICK_U32) | TYPE_SET(CLTICK_U64),
    TYPES_INTEGER = TYPE_SET(CLTICK_I64 + 1) - TYPE_SET(CLTICK_U8),
    TYPES_FLOAT = TYPE_SET(CLTICK_F16) | TYPE_SET(CLTICK_F32) | TYPE_SET(CLTICK_F64),
    TYPES_NUMBER = TYPES_INTEGER | TYPES_FLOAT,
    TYPES_MASK = TYPES_INTEGER | TYPE_SET(CLTICK_BIT),
    TYPES_ANY = TYPES_NUMBER | TYPE_SET(CLTICK_BIT),
};

static inline bool type_in(cltick_type type, cl_uint set)
{
    return type <= CLTICK_BIT && (set & TYPE_SET(type));
}

struct type_info {
    const char *name;      /* as the header spells it */
    const char *stored;    /* the OpenCL C type in memory */
    const char *component; /* the OpenCL C type that snippets see */
    cl_uint bytes;         /* 0 for bits */
};

/* Indexed by cltick_type. */
extern const struct type_info type_info[CLTICK_BIT + 1];

/* One of the sets above, in words. */
const char *types_describe(cl_uint set);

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

/* The largest power of two that is at most `value`; 1 for 0. */
static inline size_t power_of_two_below(size_t value)
{
    return value ? (size_t)1 << (63 - __builtin_clzll(value)) : 1;
}

#endif
