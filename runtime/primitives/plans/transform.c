#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

void plan_Transform(struct job *job, const cltick_transform_desc *desc)
{
    job_begin(job, desc, "transform");
    bool stores = desc->map || !desc->statement || array_given(&desc->output);
    const struct view *input =
        arithmetic_input(job, &desc->input, stores ? desc->map : desc->statement, desc->count);
    const struct view *output = NULL;
    if (stores) {
        output = arithmetic_output(
            job, &desc->output, input,
            (struct array_rule){.items = desc->count, .filled = true, .may_equal = input});
        arithmetic_plan(job,
                        &(struct arithmetic){.custom_op = &(cltick_custom_op){0},
                                             .map = desc->map,
                                             .preamble = desc->preamble,
                                             .operands = desc->operands,
                                             .operand_count = desc->operand_count,
                                             .build = desc->build,
                                             .statement = desc->statement},
                        input, output);
    } else {
        job_snippets(
            job,
            &(struct snippets){
                .text =
                    {[SNIPPET_PREAMBLE] = desc->preamble, [SNIPPET_STATEMENT] = desc->statement},
                .operands = desc->operands,
                .operand_count = desc->operand_count,
                .item = {input->type, input->width},
                .build = desc->build});
    }
    if (job->status)
        return;

    /* Without arrays, packs are sized as for 4-byte items, which operands are likeliest to have. */
    const struct view *widest = output ? output : &(struct view){.item_bytes = sizeof(cl_uint)};
    struct tiling tiling = tiling_choose(
        job, &(struct fold){.algorithm = ALGORITHM_mask, .read = {input}, .written = widest});
    size_t tiles = tiling_count(job, &tiling, tiling.items);
    job_source(job, "algorithms/transform/transform.cl");
    job_step(job, (struct job_step){"transform", "transform", looping_groups(job, &tiling, tiles),
                                    tiling.shape.group, 0});
}
