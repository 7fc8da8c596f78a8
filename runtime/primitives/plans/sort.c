/* The sort's arrays, what its passes carry, and where. kernels/algorithms/sort/items.cl is the
 * other half. */
#include "runtime/primitives/plans/sort.h"

#include "runtime/primitives/plans/columns.h"
#include "runtime/primitives/plans/gather.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/sort_arrays.h"

enum {
    /* Wider values follow their indices afterwards. */
    MAX_PAYLOAD_BYTES = 16,
    /* The most bytes of those that the one launch of a small sort moves. */
    MAX_SMALL_VALUE_BYTES = 1 << 18,
};

cl_ulong sort_order_flip(const struct view *keys, bool descending)
{
    cl_ulong sign = (cl_ulong)1 << (8 * keys->item_bytes - 1);
    return (type_is_signed_integer(keys->type) ? sign : 0) ^ (descending ? sign - 1 + sign : 0);
}

void sort_describe_order(struct job *job, const struct view *keys, bool descending)
{
    job_define(job, "KEY_IS_FLOAT", type_in(keys->type, TYPES_FLOAT));
    job_argument(job, "flip", sort_order_flip(keys, descending));
}

/* In place, wide values pass through the memory that the passes no longer need. */
static void plan_wide_values(struct job *job, const struct sort *sort,
                             const struct sort_arrays *arrays, size_t parts)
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

/* The keys that the map gives. They wait in the output, if that may be read. */
static cltick_array plan_keys(struct job *job, const cltick_sort_desc *desc,
                              const struct sort_arrays *arrays)
{
    cltick_array keys = desc->output;
    keys.type = keys.type ? keys.type : arrays->input->type;
    keys.width = 1;
    if (!type_in(keys.type, TYPES_NUMBER))
        job_fail(job, CL_INVALID_VALUE,
                 "output.type: is the type of the map's keys, so it must be %s",
                 types_describe(TYPES_NUMBER));
    else if (!arrays->has_output || arrays->output->needs_copy)
        keys = job_temporary(job, keys.type, 1, desc->count);
    call_Transform(job, &(cltick_transform_desc){.count = desc->count,
                                                 .device_count = desc->device_count,
                                                 .input = desc->input,
                                                 .output = keys,
                                                 .map = desc->map,
                                                 .preamble = desc->preamble,
                                                 .operands = desc->operands,
                                                 .operand_count = desc->operand_count,
                                                 .build = desc->build});
    return keys;
}

/* A map is applied before a plain sort, and columns are gathered after it. */
static void plan_in_parts(struct job *job, const cltick_sort_desc *desc,
                          const struct sort_arrays *arrays)
{
    job_snippets(
        job, &(struct snippets){.operands = desc->operands, .operand_count = desc->operand_count});
    struct columns columns = columns_take(job, desc->columns, desc->column_count,
                                          (struct column_rule){.input_items = desc->count,
                                                               .output_items = desc->count,
                                                               .filled = true,
                                                               .may_work_in_place = true});
    if (job->status)
        return;
    bool keeps_indices =
        columns.count && (!view_present(arrays->indices) || arrays->indices->needs_copy);
    cltick_sort_desc plain = {.count = desc->count,
                              .device_count = desc->device_count,
                              .input = desc->map ? plan_keys(job, desc, arrays) : desc->input,
                              .output = desc->output,
                              .values_input = desc->values_input,
                              .values_output = desc->values_output,
                              .output_indices = desc->output_indices,
                              .descending = desc->descending};
    if (keeps_indices)
        plain.output_indices = job_temporary(job, CLTICK_U32, 1, desc->count);
    call_Sort(job, &plain);
    if (!columns.count)
        return;

    cltick_array order = plain.output_indices;
    order.type = order.type ? order.type : CLTICK_U32;
    cltick_column detached[CLTICK_MAX_COLUMNS];
    columns_detach(job, &columns, &desc->device_count, detached);
    call_Gather(job, &(cltick_gather_desc){.count = desc->count,
                                           .device_count = desc->device_count,
                                           .indices = order,
                                           .indexed_limit = CLTICK_LIMIT(desc->count),
                                           .columns = detached,
                                           .column_count = columns.count});
    if (keeps_indices && view_present(arrays->indices))
        call_Transform(job, &(cltick_transform_desc){.count = desc->count,
                                                     .device_count = desc->device_count,
                                                     .input = order,
                                                     .output = desc->output_indices});
}

void plan_Sort(struct job *job, const cltick_sort_desc *desc)
{
    job_begin(job, desc, "sort");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    if (desc->count > SORT_MAX_ITEMS)
        job_fail(job, CL_INVALID_VALUE, "count: %zu is over the sort's limit of %zu", desc->count,
                 SORT_MAX_ITEMS);
    struct rows whole = sort_whole_array(desc->count);
    struct sort_fields fields = {SORT_FIELDS_OF(desc), .mapped = desc->map,
                                 .has_columns = desc->column_count};
    struct sort_arrays arrays = sort_take_arrays(job, &fields, &whole, &whole);
    if (job->status)
        return;
    if (desc->map || desc->columns || desc->column_count) {
        plan_in_parts(job, desc, &arrays);
        return;
    }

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
        .small_items = value_parts ? MAX_SMALL_VALUE_BYTES / size_max(value_bytes, 1) : SIZE_MAX};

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
