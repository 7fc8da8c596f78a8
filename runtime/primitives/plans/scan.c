#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

void plan_Scan(struct job *job, const cltick_scan_desc *desc)
{
    job_begin(job, desc, "scan");
    const struct view *input = arithmetic_input(job, &desc->input, desc->map, desc->count);
    /* An array of no items still has a type. */
    bool stores = !desc->statement || array_given(&desc->output);
    const struct view *output = arithmetic_output(
        job, &desc->output, input,
        (struct array_rule){.items = stores ? desc->count : 0, .filled = true, .may_equal = input});
    job_array(job, &desc->total,
              &(struct array_rule){.name = "total",
                                   .items = 1,
                                   .optional = true,
                                   .written = true,
                                   .like = output,
                                   .must_match = true});
    struct arithmetic arithmetic = *ARITHMETIC_OF(desc);
    arithmetic.statement = desc->statement;
    arithmetic.has_prefixes = desc->statement;
    struct value_sizes sizes = arithmetic_plan(job, &arithmetic, input, output);
    if (job->status)
        return;

    job_define(job, "STORES", stores);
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
                                  .written = stores ? output : NULL,
                                  .sum_bytes = sizes.value,
                                  .carry_bytes = sizes.wide});
}
