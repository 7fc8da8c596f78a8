/* A descriptor's arrays: checking them, and passing them to a job's kernels. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_ARRAYS_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_ARRAYS_H

#include "runtime/primitives/job/job.h"

enum {
    /* Items that are only moved. */
    VIEW_MAX_WIDTH = 1 << 20,
    /* Items that are compared or given to a snippet, and so held in private memory. */
    VIEW_MAX_HELD_WIDTH = 256,
};

/* As many items as there are up to the buffer's end. */
#define ITEMS_TO_END SIZE_MAX

/* Takes the fields that every descriptor has. */
#define job_begin(job, desc, name)                                                                 \
    (job_reserved(job, NULL, (desc)->reserved, sizeof(desc)->reserved),                            \
     job_cover(job, (desc)->count, &(desc)->device_count, (desc)->label ? (desc)->label : (name)))

void job_cover(struct job *job, size_t count, const cltick_array *device_count, const char *label);

struct array_rule {
    /* Kernels get accessors under this name: see kernels/core/array.cl. */
    const char *name;
    /* The descriptor's field, for messages. Default: `name`. */
    const char *field;
    size_t items;
    bool optional;
    bool written;
    /* The kernels also read what they write. */
    bool read_back;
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

/* The part of a rule that all arrays of counts, indices and offsets share. */
#define RULE_OF_INDICES .types = TYPES_INDEX, .default_type = CLTICK_U32, .max_width = 1

static inline bool array_given(const cltick_array *array)
{
    return array->buffer || array->host || array->pointer;
}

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

/* A packed array in the call's scratch, for job_array and for the descriptors of its parts. */
cltick_array job_temporary(struct job *job, cltick_type type, size_t width, size_t items);

#endif
