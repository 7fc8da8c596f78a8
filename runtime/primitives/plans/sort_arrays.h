/* The arrays that all the sorts and top-k have in common. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_SORT_ARRAYS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_SORT_ARRAYS_H

#include "runtime/primitives/plans/rows.h"

/* The fields of these names in a descriptor. */
struct sort_fields {
    const cltick_array *input, *output, *values_input, *values_output, *output_indices;
    /* The descriptor has a `map`, a `less`, or columns. */
    bool mapped, compared, has_columns;
};

#define SORT_FIELDS_OF(desc)                                                                       \
    &(desc)->input, &(desc)->output, &(desc)->values_input, &(desc)->values_output,                \
        .output_indices = &(desc)->output_indices

struct sort_arrays {
    const struct view *input, *output, *values_input, *values_output, *indices;
    bool has_values;
    /* Where the keys lie in the values, or NOT_A_FIELD. */
    size_t key_offset;
    /* The keys have an output other than their place in the values. */
    bool has_output;
};

/* Positions have 32 bits, with room for a last tile. */
#define SORT_MAX_ITEMS ((size_t)CL_UINT_MAX - 0xffff)

/* A whole array, as the one row of kernels/algorithms/sort/rows.cl. */
struct rows sort_whole_array(size_t items);

/* The inputs lie in the rows `read`, and the outputs in `written`. If both are the same, the
 * kernels work in the outputs, and may do so in place. */
struct sort_arrays sort_take_arrays(struct job *job, const struct sort_fields *fields,
                                    struct rows *read, struct rows *written);

#endif
