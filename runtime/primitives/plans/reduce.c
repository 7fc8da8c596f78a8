#include "runtime/primitives/arithmetic.h"
#include "runtime/primitives/plans.h"
#include "runtime/primitives/sweep.h"

/* A value and its 64-bit index. */
enum { EXTREME_BYTES = 16 };

/* For segments: the table's groups are this many times what a device runs at once, and a long share
 * is this many least ones. */
enum { WAVES = 4, LONG_SHARE = 16 };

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

    job_source(job, "reduce.cl");
    sweep_plan(job, &(struct sweep){.algorithm = ALGORITHM_reduce,
                                    .mode = SWEEP_FOLD,
                                    .label = "reduce",
                                    .read = {input},
                                    .sum_bytes = indexed ? EXTREME_BYTES : sizes.value,
                                    .carry_bytes = indexed ? EXTREME_BYTES : sizes.wide});
}

void plan_SegmentedReduce(struct job *job, const cltick_segmented_reduce_desc *desc)
{
    job_begin(job, desc, "segmented reduce");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    /* With no segments, nothing is read and no array needs a buffer. */
    size_t items = desc->input_count ? desc->input_count : desc->count ? ITEMS_TO_END : 0;
    const struct view *input = arithmetic_input(job, &desc->input, desc->map, items);
    job_array(job, &desc->offsets,
              &(struct array_rule){.name = "offsets",
                                   .items = desc->count + (desc->count != 0),
                                   .types = TYPES_INDEX,
                                   .default_type = CLTICK_U32,
                                   .max_width = 1});
    const struct view *output = arithmetic_output(
        job, &desc->output, input, (struct array_rule){.items = desc->count, .filled = true});
    struct value_sizes sizes = arithmetic_plan(job, ARITHMETIC_OF(desc), input, output);
    if (view_present(input))
        items = input->items;
    if (items > JOB_MAX_COUNT)
        job_fail(job, CL_INVALID_VALUE, "input_count: must be given, and at most 2^40");
    if (job->status)
        return;

    struct sweep sweep = {.algorithm = ALGORITHM_segments,
                          .read = {input},
                          .sum_bytes = sizes.value,
                          .carry_bytes = sizes.wide};
    struct tiling tiling = sweep_tile(job, &sweep);
    size_t least_share = size_max(tiling.shape.extra, 1) * 256;
    size_t shares = size_max(divide_up(items + desc->count, least_share), 1);
    /* Every group begins with a search, so more than run at once pay only for long shares. */
    size_t at_once = divide_up(job->device->units * tiling.shape.per_unit, WAVES);
    if (job->device->profile != PROFILE_EMULATED)
        shares = size_min(shares, size_max(at_once, shares / LONG_SHARE));
    size_t groups = sweep_looping_groups(job, &tiling, shares);
    /* Each group may leave its parts of two segments. */
    sweep_partials(job, &sweep, groups > 1 ? 2 * groups : 0);
    job_word(job, "input_count", items);
    job_word(job, "least_share", least_share);
    job_word(job, "groups", groups);
    job_source(job, "segmented_reduce.cl");
    job_step(job, (struct job_step){"segments", "segments", groups, tiling.shape.group, 0});
    if (groups > 1 && job->device->profile != PROFILE_NVIDIA)
        job_step(job, (struct job_step){"join", "join", groups, tiling.shape.group, 0});
}
