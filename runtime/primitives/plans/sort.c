/* The sort's arrays, what its passes carry, and where. kernels/sort/items.cl is the other half. */
#include "runtime/primitives/plans/sort.h"

#include "runtime/primitives/plans.h"
#include "runtime/primitives/plans/gather.h"

enum {
    /* Wider values follow their indices afterwards. */
    MAX_LOAD_BYTES = 16,
    /* The most bytes of those that the one launch of a small sort moves. */
    MAX_SMALL_VALUE_BYTES = 1 << 18,
    REGION_ALIGNMENT = 128,
    /* Keys and loads a large power of two apart would evict each other from a CPU's first cache. */
    LARGE_REGION_BYTES = 1 << 22,
    REGION_GAP = 81 * REGION_ALIGNMENT,
};

/* Positions have 32 bits, with room for a last tile. */
static const size_t max_count = CL_UINT_MAX - 0xffff;

struct arrays {
    const struct view *input, *output, *values_input, *values_output, *indices;
    bool has_values;
    /* Where the keys lie in the values, or NOT_A_FIELD. */
    size_t key_offset;
    /* The keys have an output other than their place in the values. */
    bool has_output;
};

/* Lets the keys share memory with the records that they are part of. */
static void find_keys_in_values(struct job *job, struct arrays *arrays)
{
    arrays->key_offset = view_field_offset(arrays->input, arrays->values_input);
    if (arrays->key_offset == NOT_A_FIELD)
        return;
    job->views[arrays->input - job->views].may_lie_within = arrays->values_output;
    if (arrays->has_output &&
        view_field_offset(arrays->output, arrays->values_output) == arrays->key_offset) {
        job->views[arrays->output - job->views].items = 0;
        arrays->has_output = false;
    }
}

static struct arrays take_arrays(struct job *job, const cltick_sort_desc *desc)
{
    struct arrays arrays = {.key_offset = NOT_A_FIELD};
    /* Keys are compared by their bits, so doubles need no cl_khr_fp64. */
    arrays.input = job_array(
        job, &desc->input,
        &(struct array_rule){.name = "input", .items = desc->count, .moved = true, .max_width = 1});
    struct array_rule output = {.name = "output",
                                .items = desc->count,
                                .optional = true,
                                .written = true,
                                .filled = true,
                                .moved = true,
                                .like = arrays.input,
                                .must_match = true,
                                .may_equal = arrays.input};
    arrays.output = job_array(job, &desc->output, &output);

    bool wants_values = desc->values_output.buffer || desc->values_output.host;
    arrays.values_input = job_array(job, &desc->values_input,
                                    &(struct array_rule){.name = "values_input",
                                                         .items = desc->count,
                                                         .optional = !wants_values || !desc->count,
                                                         .moved = true});
    output.name = "values_output";
    output.like = output.may_equal = arrays.values_input;
    arrays.values_output = job_array(job, &desc->values_output, &output);
    arrays.indices = job_index_output(job, &desc->output_indices, "output_indices", desc->count,
                                      desc->count - (desc->count != 0));

    arrays.has_output = view_present(arrays.output);
    arrays.has_values = view_present(arrays.values_input) && view_present(arrays.values_output);
    if (desc->count && !arrays.has_output && !arrays.has_values && !view_present(arrays.indices))
        job_fail(job, CL_INVALID_VALUE,
                 "output, values_output, output_indices: give at least one of them");
    if (arrays.has_values)
        find_keys_in_values(job, &arrays);
    return arrays;
}

void sort_region(struct job *job, struct sort *sort, const char *name, size_t bytes)
{
    job_word(job, name, sort->work_bytes);
    if (bytes >= LARGE_REGION_BYTES)
        bytes += REGION_GAP;
    sort->work_bytes += divide_up(bytes, REGION_ALIGNMENT) * REGION_ALIGNMENT;
    job_work(job, sort->work_bytes);
}

static void describe_order(struct job *job, const struct view *keys, bool descending)
{
    cl_ulong sign = (cl_ulong)1 << (8 * keys->item_bytes - 1);
    bool is_signed = type_in(keys->type, TYPES_INTEGER) && (keys->type - CLTICK_U8) % 2;
    job_define(job, "KEY_IS_FLOAT", type_in(keys->type, TYPES_FLOAT));
    job_word(job, "flip", (is_signed ? sign : 0) ^ (descending ? sign - 1 + sign : 0));
}

/* In place, wide values pass through the memory that the passes no longer need. */
static void plan_wide_values(struct job *job, const struct sort *sort, const struct arrays *arrays,
                             size_t free_from, size_t parts)
{
    size_t units = move_units(arrays->values_input, arrays->values_output);
    size_t part_units = divide_up(units, parts);
    bool in_place = view_equals(arrays->values_input, arrays->values_output);
    job_word(job, "values_in_place", in_place);
    if (in_place)
        job_work(job,
                 free_from + job->count * part_units * (arrays->values_input->item_bytes / units));

    struct job_step step = move_plan(job, part_units);
    step.label = "values";
    step.kernel = "values";
    for (; job->count > sort->small_items && step.pass < 2 * parts; step.pass += in_place ? 1 : 2)
        job_step(job, step);
}

void plan_Sort(struct job *job, const cltick_sort_desc *desc)
{
    job_begin(job, desc, "sort");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    if (desc->count > max_count)
        job_fail(job, CL_INVALID_VALUE, "count: %zu is over the sort's limit of %zu", desc->count,
                 max_count);
    struct arrays arrays = take_arrays(job, desc);
    if (job->status)
        return;

    size_t key_bytes = arrays.input->item_bytes;
    size_t value_bytes = arrays.has_values ? arrays.values_input->item_bytes : 0;
    /* Scratch is at most two copies of each key, value and index, and some tables. */
    if (size_product(job->count, 3 * (key_bytes + value_bytes + sizeof(cl_uint))) == SIZE_MAX)
        job_fail(job, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                 "count: %zu items need more scratch than this host can address", job->count);
    bool has_indices = view_present(arrays.indices);
    bool carries_indices = has_indices || value_bytes > MAX_LOAD_BYTES;
    bool carries_values = arrays.has_values && !carries_indices;
    bool keys_in_values = carries_values && !arrays.has_output && arrays.key_offset != NOT_A_FIELD;
    /* A copy of the values would be too much beside indices that are wider than the keys. */
    size_t value_parts = !arrays.has_values || carries_values          ? 0
                         : key_bytes < sizeof(cl_uint) && !has_indices ? 2
                                                                       : 1;
    struct sort sort = {
        .input = arrays.input,
        .load_bytes = carries_indices ? sizeof(cl_uint) : value_bytes,
        .in_place = (arrays.has_output && view_equals(arrays.input, arrays.output)) ||
                    (carries_values && view_equals(arrays.values_input, arrays.values_output)),
        .has_wide_values = value_parts != 0,
        .small_needs_scratch = true,
        .counts_suffice = key_bytes == 1 && arrays.has_output && !value_bytes && !has_indices,
        .small_items = value_parts ? MAX_SMALL_VALUE_BYTES / value_bytes : SIZE_MAX};

    job->changes_nothing =
        desc->count <= 1 && !has_indices &&
        (!arrays.has_output || view_equals(arrays.input, arrays.output)) &&
        (!arrays.has_values || view_equals(arrays.values_input, arrays.values_output));
    describe_order(job, arrays.input, desc->descending);
    job_define(job, "LOAD_BYTES", sort.load_bytes);
    job_define(job, "LOAD_UNIT_BYTES",
               carries_values ? value_bytes / move_units(arrays.values_input, arrays.values_output)
                              : sizeof(cl_uint));
    job_define(job, "CARRIES_INDICES", carries_indices);
    job_define(job, "COUNTS_SUFFICE", sort.counts_suffice);
    job_define(job, "VALUE_PARTS", value_parts);
    job_define(job, "KEYS_IN_OUTPUT", arrays.has_output);
    job_define(job, "KEYS_IN_VALUES", keys_in_values);
    job_word(job, "key_offset", arrays.key_offset);
    job_word(job, "in_place", sort.in_place);
    job_source(job, "sort.cl");
    (job->device->kernel_class == CLASS_CPU ? sort_plan_cores : sort_plan_groups)(job, &sort);

    size_t small_copy = sort.small_needs_scratch ? size_min(job->count, sort.small_items) : 0;
    size_t items = sort.counts_suffice || job->count <= sort.small_items ? small_copy : job->count;
    sort_region(job, &sort, "spare_loads",
                carries_indices && !has_indices ? items * sort.load_bytes : 0);
    size_t free_from = sort.work_bytes;
    sort_region(job, &sort, "scratch_keys", items * key_bytes);
    sort_region(job, &sort, "scratch_loads", items * sort.load_bytes);
    sort_region(job, &sort, "spare_keys",
                arrays.has_output || keys_in_values ? 0 : job->count * key_bytes);
    if (value_parts)
        plan_wide_values(job, &sort, &arrays, free_from, value_parts);
}
