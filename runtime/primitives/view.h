/* A view is a cltick_array that has been checked, with its defaults filled in. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_VIEW_H
#define CLTICK_RUNTIME_PRIMITIVES_VIEW_H

#include <cltick.h>
#include <stdbool.h>
#include <stdint.h>

struct job;

enum {
    /* Items that are only moved. */
    VIEW_MAX_WIDTH = 1 << 20,
    /* Items that are compared or given to a snippet, and so held in private memory. */
    VIEW_MAX_HELD_WIDTH = 256,
};

/* As many items as there are up to the buffer's end. */
#define ITEMS_TO_END SIZE_MAX

struct view {
    const char *field;
    cl_mem buffer;
    char *host;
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
    /* As in the rule, but only for packed bytes. */
    bool filled, counted;

    /* For finding overlaps: the outermost buffer, and where `buffer` or `host` begins in it. */
    cl_mem root;
    size_t origin;
    const struct view *may_equal, *may_lie_within;
    /* Which of the job's words holds `start`. */
    size_t start_word;
};

extern const struct view view_absent;

struct array_rule {
    /* Kernels get accessors under this name: see kernels/common/array.cl. */
    const char *name;
    /* The descriptor's field, for messages. Default: `name`. */
    const char *field;
    size_t items;
    bool optional;
    bool written;
    /* Every item is written, so what the array held does not matter. */
    bool filled;
    /* Just so many of its first items are written as the job's `output_count` says. */
    bool counted;
    /* The array is only moved, so F64 needs no doubles and its width may be large. */
    bool moved;
    cl_uint types;     /* default: TYPES_NUMBER */
    cl_uint max_width; /* default: one of the limits above */
    cltick_type default_type;
    /* Gives the type and width when the array has no type. */
    const struct view *like;
    /* The type and width must be those of `like`. */
    bool must_match;
    /* An array whose items this one may share exactly (to work in place), or be a field of. */
    const struct view *may_equal, *may_lie_within;
};

/* Checks the array and passes it to the kernels. An optional array that is absent, or any array
 * once the job has failed, gives a view of type 0. An array of no items needs no buffer. */
const struct view *job_array(struct job *job, const cltick_array *array,
                             const struct array_rule *rule);

/* The number of items in the descriptor's limit `field`, or `fallback` if it was left out. */
size_t job_limit(struct job *job, const char *field, cltick_limit limit, size_t fallback);

/* An optional output of counts or indices, all of them written, which must be able to hold
 * `largest`. */
const struct view *job_index_output(struct job *job, const cltick_array *array, const char *name,
                                    size_t items, size_t largest);

/* The optional output of a selection's indices, which is `counted`. */
const struct view *job_picked_indices(struct job *job, const cltick_array *array, size_t items);

/* Fails the job if an array of counts or indices cannot hold `largest`. */
void view_must_hold(struct job *job, const struct view *view, size_t largest);

/* The optional output that says how many items the `counted` ones have. */
const struct view *job_output_count(struct job *job, const cltick_array *array);

static inline bool view_present(const struct view *view)
{
    return view->type != 0;
}

/* Whether both have the same items at the same addresses. */
bool view_equals(const struct view *a, const struct view *b);

#define NOT_A_FIELD SIZE_MAX

/* Where each item of `field` lies within the same item of `record`. */
size_t view_field_offset(const struct view *field, const struct view *record);

/* The bytes that the items touch, counted from `buffer` or `host`. */
size_t view_first_byte(const struct view *view);
size_t view_end_byte(const struct view *view);

/* A FACT_ARRAY's value: what the program's text needs to know about the array. */
union array_fact {
    cl_uint bits;
    struct {
        cl_uint type : 4, packed : 1, alignment : 5, moved : 1, width : 21;
    };
};

#endif
