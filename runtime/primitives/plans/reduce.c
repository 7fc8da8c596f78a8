#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

void plan_Reduce(struct job *job, const cltick_reduce_desc *desc)
{
    job_begin(job, desc, "reduce");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    const struct view *input = arithmetic_input(job, &desc->input, desc->map, desc->count);
    const struct view *index =
        job_index_output(job, &desc->output_index, "output_index", 1, desc->count);
    const struct view *output = arithmetic_output(
        job, &desc->output, input,
        (struct array_rule){.items = 1, .optional = view_present(index), .filled = true});
    struct value_sizes sizes =
        arithmetic_plan_reduction(job, ARITHMETIC_OF(desc), input, output, &desc->output, index);

    job_source(job, "algorithms/reduce/reduce.cl");
    fold_plan(job, &(struct fold){.algorithm = ALGORITHM_reduce,
                                  .mode = FOLD_TOTAL,
                                  .label = "reduce",
                                  .read = {input},
                                  .sum_bytes = sizes.value,
                                  .carry_bytes = sizes.wide});
}
