#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

void plan_Scan(struct job *job, const cltick_scan_desc *desc)
{
    job_begin(job, desc, "scan");
    const struct view *input = arithmetic_input(job, &desc->input, desc->map, desc->count);
    const struct view *output = arithmetic_output(
        job, &desc->output, input,
        (struct array_rule){.items = desc->count, .filled = true, .may_equal = input});
    job_array(job, &desc->total,
              &(struct array_rule){.name = "total",
                                   .items = 1,
                                   .optional = true,
                                   .written = true,
                                   .like = output,
                                   .must_match = true});
    struct value_sizes sizes = arithmetic_plan(job, ARITHMETIC_OF(desc), input, output);
    if (job->status)
        return;

    job_argument(job, "exclusive", desc->exclusive != CL_FALSE);
    job_argument(job, "has_initial", desc->initial != NULL);
    job_argument_bytes(job, "initial", desc->initial, output->item_bytes);
    job_source(job, "algorithms/scan/scan.cl");
    fold_plan(job, &(struct fold){.algorithm = sizes.value > sizeof(cl_ulong) ? ALGORITHM_scan_wide
                                               : output->item_bytes < sizeof(cl_uint)
                                                   ? ALGORITHM_scan_narrow
                                                   : ALGORITHM_scan,
                                  .mode = FOLD_SCAN,
                                  .label = "scan",
                                  .read = {input},
                                  .written = output,
                                  .sum_bytes = sizes.value,
                                  .carry_bytes = sizes.wide});
}
