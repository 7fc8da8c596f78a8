#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

/* A value and its 64-bit index. */
enum { EXTREME_BYTES = 16 };

static void check_extreme(struct job *job, const cltick_reduce_desc *desc,
                          const struct view *result)
{
    if (desc->op != CLTICK_MIN && desc->op != CLTICK_MAX)
        job_fail(job, CL_INVALID_VALUE, "output_index: needs op to be CLTICK_MIN or CLTICK_MAX");
    else if (!type_in(result->type, TYPES_NUMBER))
        job_fail(job, CL_INVALID_MEM_OBJECT, "output: is needed to give the arithmetic a type");
    else if (result->width != 1)
        job_fail(job, CL_INVALID_VALUE, "output_index: needs a width of 1, but that of %s is %zu",
                 result->field, result->width);
}

void plan_Reduce(struct job *job, const cltick_reduce_desc *desc)
{
    job_begin(job, desc, "reduce");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    const struct view *input = arithmetic_input(job, &desc->input, desc->map, desc->count);
    bool indexed =
        view_present(job_index_output(job, &desc->output_index, "output_index", 1, desc->count));
    const struct view *output =
        arithmetic_output(job, &desc->output, input,
                          (struct array_rule){.items = 1, .optional = indexed, .filled = true});
    const struct view *result = view_present(output) ? output : input;
    if (indexed)
        check_extreme(job, desc, result);
    struct value_sizes sizes = arithmetic_plan(job, ARITHMETIC_OF(desc), input, result);

    job_source(job, "algorithms/reduce/reduce.cl");
    fold_plan(job, &(struct fold){.algorithm = ALGORITHM_reduce,
                                  .mode = FOLD_TOTAL,
                                  .label = "reduce",
                                  .read = {input},
                                  .sum_bytes = indexed ? EXTREME_BYTES : sizes.value,
                                  .carry_bytes = indexed ? EXTREME_BYTES : sizes.wide});
}
