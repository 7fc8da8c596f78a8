/* The sort's arrays, what its passes carry, and where. kernels/algorithms/sort/items.cl is the
 * other half. */
#include "runtime/primitives/plans/sort.h"

#include "runtime/primitives/plans/gather.h"
#include "runtime/primitives/plans/plans.h"

enum {
    /* Wider values follow their indices afterwards. */
    MAX_PAYLOAD_BYTES = 16,
    /* The most bytes of those that the one launch of a small sort moves. */
    MAX_SMALL_VALUE_BYTES = 1 << 18,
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
                                .read_back = true,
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
    arrays.indices = job_array(job, &desc->output_indices,
                               &(struct array_rule){.name = "output_indices",
                                                    .items = desc->count,
                                                    .optional = true,
                                                    .written = true,
                                                    .read_back = true,
                                                    .filled = true,
                                                    .types = TYPES_INDEX,
                                                    .default_type = CLTICK_U32,
                                                    .max_width = 1});
    view_must_hold(job, arrays.indices, desc->count - (desc->count != 0));

    arrays.has_output = view_present(arrays.output);
    arrays.has_values = view_present(arrays.values_input) && view_present(arrays.values_output);
    if (desc->count && !arrays.has_output && !arrays.has_values && !view_present(arrays.indices))
        job_fail(job, CL_INVALID_VALUE,
                 "output, values_output, output_indices: give at least one of them");
    if (arrays.has_values)
        find_keys_in_values(job, &arrays);
    return arrays;
}

void sort_describe_order(struct job *job, const struct view *keys, bool descending)
{
    cl_ulong sign = (cl_ulong)1 << (8 * keys->item_bytes - 1);
    bool is_signed = type_in(keys->type, TYPES_INTEGER) && (keys->type - CLTICK_U8) % 2;
    job_define(job, "KEY_IS_FLOAT", type_in(keys->type, TYPES_FLOAT));
    job_argument(job, "flip", (is_signed ? sign : 0) ^ (descending ? sign - 1 + sign : 0));
}

/* In place, wide values pass through the memory that the passes no longer need. */
static void plan_wide_values(struct job *job, const struct sort *sort, const struct arrays *arrays,
                             size_t parts)
{
    size_t units = move_units(arrays->values_input, arrays->values_output);
    size_t part_units = divide_up(units, parts);
    bool in_place = view_equals(arrays->values_input, arrays->values_output);
    job_argument(job, "values_in_place", in_place);
    job_region(job, "parked_values",
               in_place ? job->count * part_units * (arrays->values_input->item_bytes / units) : 0);

    struct job_step step = move_plan(job, part_units);
    step.label = "values";
    step.kernel = "values";
    for (; !sort->moves_values && step.pass < 2 * parts; step.pass += in_place ? 1 : 2)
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
    bool carries_indices = has_indices || value_bytes > MAX_PAYLOAD_BYTES;
    bool carries_values = arrays.has_values && !carries_indices;
    bool keys_in_values = carries_values && !arrays.has_output && arrays.key_offset != NOT_A_FIELD;
    /* A copy of the values would be too much beside indices that are wider than the keys. */
    size_t value_parts = !arrays.has_values || carries_values          ? 0
                         : key_bytes < sizeof(cl_uint) && !has_indices ? 2
                                                                       : 1;
    struct sort sort = {
        .input = arrays.input,
        .payload_bytes = carries_indices ? sizeof(cl_uint) : value_bytes,
        .in_place = (arrays.has_output && view_equals(arrays.input, arrays.output)) ||
                    (carries_values && view_equals(arrays.values_input, arrays.values_output)),
        .has_wide_values = value_parts != 0,
        .counts_suffice = key_bytes == 1 && arrays.has_output && !value_bytes && !has_indices,
        .small_items = value_parts ? MAX_SMALL_VALUE_BYTES / value_bytes : SIZE_MAX};

    job->changes_nothing =
        desc->count <= 1 && !has_indices &&
        (!arrays.has_output || view_equals(arrays.input, arrays.output)) &&
        (!arrays.has_values || view_equals(arrays.values_input, arrays.values_output));
    sort_describe_order(job, arrays.input, desc->descending);
    job_define(job, "PAYLOAD_BYTES", sort.payload_bytes);
    job_define(job, "PAYLOAD_UNIT_BYTES",
               carries_values ? value_bytes / move_units(arrays.values_input, arrays.values_output)
                              : sizeof(cl_uint));
    job_define(job, "CARRIES_INDICES", carries_indices);
    job_define(job, "COUNTS_SUFFICE", sort.counts_suffice);
    job_define(job, "VALUE_PARTS", value_parts);
    job_define(job, "KEYS_IN_OUTPUT", arrays.has_output);
    job_define(job, "KEYS_IN_VALUES", keys_in_values);
    job_argument(job, "key_offset", arrays.key_offset);
    job_argument(job, "in_place", sort.in_place);
    job_source(job, "algorithms/sort/sort.cl");
    (job->target.cpu_engine ? sort_plan_cpu : sort_plan_tiles)(job, &sort);

    size_t small_copy = sort.small_needs_scratch ? size_min(job->count, sort.small_items) : 0;
    size_t items = sort.counts_suffice || job->count <= sort.small_items ? small_copy : job->count;
    job_region(job, "spare_payloads",
               carries_indices && !has_indices ? job->count * sort.payload_bytes : 0);
    struct work_sizes kept = job->work_taken;
    job_region(job, "scratch_keys", items * key_bytes);
    job_region(job, "scratch_payloads", items * sort.payload_bytes);
    job_region(job, "spare_keys", arrays.has_output || keys_in_values ? 0 : job->count * key_bytes);
    job->work_taken = kept;
    if (value_parts)
        plan_wide_values(job, &sort, &arrays, value_parts);
}
