/* Facts about the component types, and sets of them. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_TYPES_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_TYPES_H

#include <cltick.h>
#include <stdbool.h>

#define TYPE_SET(type) (1u << (type))
enum {
    TYPES_INDEX =
        TYPE_SET(CLTICK_U32) | TYPE_SET(CLTICK_I32) | TYPE_SET(CLTICK_U64) | TYPE_SET(CLTICK_I64),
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

static inline bool type_is_signed_integer(cltick_type type)
{
    return type == CLTICK_I8 || type == CLTICK_I16 || type == CLTICK_I32 || type == CLTICK_I64;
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

#endif
