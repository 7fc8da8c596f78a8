/* A view is a cltick_array that has been checked, with its defaults filled in. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_VIEW_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_VIEW_H

#include "runtime/primitives/job/memory.h"

#include <stdbool.h>
#include <stdint.h>

struct view {
    const char *field;
    /* What the caller gave, and what the kernels get: that, or a copy of it. */
    struct memory memory, bound;
    cltick_type type; /* 0 when the array is absent */
    size_t width;
    size_t items;
    size_t item_bytes; /* 0 for bits */
    size_t start;      /* where item 0 is: in bytes, but in bits for bits */
    size_t stride;     /* in bytes */
    /* The widest access, up to 16 bytes, that every item's start and size allow. */
    size_t alignment;
    bool packed;
    bool written;
    /* As in struct array_rule, but false for an array that has gaps. */
    bool filled, counted;
    /* The kernels read this output, but its buffer forbids that. */
    bool needs_copy;

    /* For finding overlaps: the outermost buffer, and where `memory` begins in it. */
    cl_mem root;
    size_t origin;
    const struct view *may_equal, *may_lie_within;
    /* Which of the job's arguments holds `start`. */
    size_t start_argument;
};

extern const struct view view_absent;

static inline bool view_present(const struct view *view)
{
    return view->type != 0;
}

/* Whether both have the same items at the same addresses. */
bool view_equals(const struct view *a, const struct view *b);

#define NOT_A_FIELD SIZE_MAX

/* Where each item of `field` lies within the same item of `record`. */
size_t view_field_offset(const struct view *field, const struct view *record);

/* The bytes that the items touch, counted from the start of `memory`. */
size_t view_first_byte(const struct view *view);
size_t view_end_byte(const struct view *view);

#endif
