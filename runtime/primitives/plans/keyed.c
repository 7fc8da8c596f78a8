/* The primitives that work on runs of equal keys. */
#include "runtime/primitives/plans/keyed.h"

#include "runtime/primitives/plans/plans.h"

static const char keyed_source[] = "algorithms/keyed/keyed.cl";

static const struct view *take_keys(struct job *job, const cltick_array *array, const char *field)
{
    return job_array(job, array,
                     &(struct array_rule){.name = "keys", .field = field, .items = job->count});
}

/* The sums also count the runs that have begun. */
static void keyed_plan(struct job *job, const char *source, struct fold fold,
                       struct value_sizes sizes)
{
    fold.mode = FOLD_SCAN;
    fold.sum_bytes = sizes.value + (sizes.value % 8 ? 4 : 8);
    fold.carry_bytes = divide_up(sizes.wide, 8) * 8 + 8;
    job_define(job, "SUMS_ONES", fold.algorithm == ALGORITHM_run_length);
    job_source(job, source);
    fold_plan(job, &fold);
}

void keyed_scan_plan(struct job *job, const char *source, struct fold fold,
                     struct value_sizes sizes)
{
    job_define(job, "REDUCES_RUNS", 0);
    job_define(job, "STAGES_KEYS", 0);
    keyed_plan(job, source, fold, sizes);
}

void plan_ScanByKey(struct job *job, const cltick_scan_by_key_desc *desc)
{
    job_begin(job, desc, "scan by key");
    const struct view *keys = take_keys(job, &desc->keys, "keys");
    const struct view *input = arithmetic_input(job, &desc->input, desc->map, desc->count);
    const struct view *output = arithmetic_output(
        job, &desc->output, input,
        (struct array_rule){.items = desc->count, .filled = true, .may_equal = input});
    struct value_sizes sizes = arithmetic_plan(job, ARITHMETIC_OF(desc), input, output);
    job_argument(job, "exclusive", desc->exclusive != CL_FALSE);
    keyed_scan_plan(job, keyed_source,
                    (struct fold){.algorithm = ALGORITHM_scan_by_key,
                                  .label = "scan by key",
                                  .read = {keys, input},
                                  .written = output},
                    sizes);
}

struct run_outputs {
    size_t capacity;
    const struct view *keys;
};

/* Takes what reduce-by-key and run-length share. */
static struct run_outputs take_run_outputs(struct job *job, const struct view *keys,
                                           const cltick_array *output_keys, const char *field,
                                           const cltick_array *output_count, cltick_limit limit)
{
    size_t capacity = size_min(job_limit(job, "output_limit", limit, job->count), job->count);
    const struct view *output = job_array(job, output_keys,
                                          &(struct array_rule){.name = "output_keys",
                                                               .field = field,
                                                               .items = capacity,
                                                               .optional = true,
                                                               .written = true,
                                                               .counted = true,
                                                               .like = keys,
                                                               .must_match = true});
    job_output_count(job, output_count);
    job_define(job, "REDUCES_RUNS", 1);
    job_argument(job, "capacity", capacity);
    return (struct run_outputs){capacity, output};
}

void plan_ReduceByKey(struct job *job, const cltick_reduce_by_key_desc *desc)
{
    job_begin(job, desc, "reduce by key");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    const struct view *keys = take_keys(job, &desc->keys, "keys");
    const struct view *input = arithmetic_input(job, &desc->input, desc->map, desc->count);
    struct run_outputs runs = take_run_outputs(job, keys, &desc->output_keys, "output_keys",
                                               &desc->output_count, desc->output_limit);
    const struct view *output = arithmetic_output(
        job, &desc->output, input, (struct array_rule){.items = runs.capacity, .counted = true});
    struct value_sizes sizes = arithmetic_plan(job, ARITHMETIC_OF(desc), input, output);
    bool stages_keys = view_present(runs.keys) && runs.keys->alignment == keys->item_bytes;
    size_t key_stage_bytes = stages_keys               ? keys->item_bytes
                             : view_present(runs.keys) ? sizeof(cl_ushort)
                                                       : 0;
    job_define(job, "STAGES_KEYS", stages_keys);
    keyed_plan(job, keyed_source,
               (struct fold){.algorithm = ALGORITHM_reduce_by_key,
                             .label = "reduce by key",
                             .read = {keys, input},
                             .stage_bytes = key_stage_bytes + sizes.value,
                             .write_buffers = 1U + (runs.keys->item_bytes != 0),
                             .buffered_bytes = size_max(runs.keys->item_bytes, sizes.value)},
               sizes);
}

/* A run's length is the sum of a one for each of its keys. */
void plan_RunLength(struct job *job, const cltick_run_length_desc *desc)
{
    const cltick_array *lengths = &desc->output_lengths;
    if (!array_given(lengths) && desc->count) {
        job_reserved(job, NULL, desc->reserved, sizeof desc->reserved);
        job_reserved(job, "output_lengths", lengths->reserved, sizeof lengths->reserved);
        plan_Unique(job, &(cltick_unique_desc){.count = desc->count,
                                               .device_count = desc->device_count,
                                               .label = desc->label ? desc->label : "run length",
                                               .input = desc->input,
                                               .output = desc->output,
                                               .output_count = desc->output_count,
                                               .output_limit = desc->output_limit});
        return;
    }
    job_begin(job, desc, "run length");
    const struct view *keys = take_keys(job, &desc->input, "input");
    struct run_outputs runs = take_run_outputs(job, keys, &desc->output, "output",
                                               &desc->output_count, desc->output_limit);
    const struct view *output = job_array(job, lengths,
                                          &(struct array_rule){.name = "output",
                                                               .field = "output_lengths",
                                                               .items = runs.capacity,
                                                               .written = true,
                                                               .counted = true,
                                                               RULE_OF_INDICES});
    view_must_hold(job, output, desc->count);
    struct value_sizes sizes =
        arithmetic_plan(job, &(struct arithmetic){.custom_op = &(cltick_custom_op){0}, .map = "1"},
                        &view_absent, output);
    /* Reading the runs' keys again is quicker than holding every key. */
    job_define(job, "STAGES_KEYS", 0);
    keyed_plan(job, keyed_source,
               (struct fold){.algorithm = ALGORITHM_run_length,
                             .label = "run length",
                             .read = {keys},
                             .stage_bytes = sizeof(cl_ushort),
                             .write_buffers = 1U + (runs.keys->item_bytes != 0),
                             .buffered_bytes = size_max(runs.keys->item_bytes, sizes.value)},
               sizes);
}
