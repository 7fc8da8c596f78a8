/* The part of a plan that scans and reductions share: an input, a map and an operator. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_ARITHMETIC_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_ARITHMETIC_H

#include "runtime/primitives/job/arrays.h"
#include "runtime/primitives/job/snippets.h"

/* The fields of these names in a descriptor. */
struct arithmetic {
    cltick_op op;
    const cltick_custom_op *custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    const char *statement;
    /* The statement sees `before` and `after`. */
    bool has_prefixes;
    /* In place of a map, each item counts 1 if it is picked: see kernels/core/pick.cl. */
    bool counts_picks;
    const char *predicate;
};

#define ARITHMETIC_OF(desc)                                                                        \
    (&(struct arithmetic){.op = (desc)->op,                                                        \
                          .custom_op = &(desc)->custom_op,                                         \
                          .map = (desc)->map,                                                      \
                          .preamble = (desc)->preamble,                                            \
                          .operands = (desc)->operands,                                            \
                          .operand_count = (desc)->operand_count,                                  \
                          .build = (desc)->build})

/* Upper bounds for the kernels' value_t and wide_t. */
struct value_sizes {
    size_t value, wide;
};

/* The array `input`, which is optional under a map. */
const struct view *arithmetic_input(struct job *job, const cltick_array *array, const char *map,
                                    size_t items);

/* The array `output`. `rule` need only say what differs between primitives. */
const struct view *arithmetic_output(struct job *job, const cltick_array *array,
                                     const struct view *input, struct array_rule rule);

/* Fails the job unless items of `input` may become those of `result` without a map. */
void arithmetic_check_conversion(struct job *job, const struct view *input,
                                 const struct view *result);

/* Checks the operator and the map against the types, for kernels/core/value.cl. `result` has the
 * type in which the arithmetic is done. */
struct value_sizes arithmetic_plan(struct job *job, const struct arithmetic *arithmetic,
                                   const struct view *input, const struct view *result);

/* The same for a reduction, whose `output` may be absent if the `index` of its extreme is not. A
 * map then still has the type that the caller `declared` for it. */
struct value_sizes arithmetic_plan_reduction(struct job *job, const struct arithmetic *arithmetic,
                                             const struct view *input, const struct view *output,
                                             const cltick_array *declared,
                                             const struct view *index);

#endif
