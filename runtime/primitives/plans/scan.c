#include "runtime/primitives/plans/scan.h"

#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

static void scan_plan(struct job *job, const cltick_scan_desc *desc, struct arithmetic arithmetic)
{
    const struct view *input = arithmetic_input(
        job, &desc->input, arithmetic.counts_picks ? desc->statement : desc->map, desc->count);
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

void plan_Scan(struct job *job, const cltick_scan_desc *desc)
{
    job_begin(job, desc, "scan");
    scan_plan(job, desc, *ARITHMETIC_OF(desc));
}

void plan_selection_statement(struct job *job, const void *desc)
{
    const cltick_compact_desc *selection = desc;
    cltick_scan_desc scan = {.count = selection->count,
                             .input = selection->input,
                             .output.type = CLTICK_U64,
                             .statement = selection->statement,
                             .preamble = selection->preamble,
                             .operands = selection->operands,
                             .operand_count = selection->operand_count,
                             .build = selection->build};
    job_cover(job, selection->count, &selection->device_count, "statement");
    job_array(job, &selection->mask,
              &(struct array_rule){
                  .name = "mask", .items = scan.count, .optional = true, .types = TYPES_MASK});
    struct arithmetic arithmetic = *ARITHMETIC_OF(&scan);
    arithmetic.counts_picks = true;
    arithmetic.predicate = selection->predicate;
    job_source(job, "algorithms/scan/picks.cl");
    scan_plan(job, &scan, arithmetic);
}
