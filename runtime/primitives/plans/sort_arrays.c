#include "runtime/primitives/plans/sort_arrays.h"

struct rows sort_whole_array(size_t items)
{
    return (struct rows){.length = items,
                         .inner = 1,
                         .item_step = 1,
                         .outer_step = items,
                         .consecutive = true,
                         .dense = true,
                         .needed = items,
                         .span = items};
}

/* Lets the keys share memory with the records that they are part of. */
static void find_keys_in_values(struct job *job, struct sort_arrays *arrays, bool mapped)
{
    arrays->key_offset = view_field_offset(arrays->input, arrays->values_input);
    if (arrays->key_offset == NOT_A_FIELD)
        return;
    job->views[arrays->input - job->views].may_lie_within = arrays->values_output;
    if (arrays->has_output && !mapped &&
        view_field_offset(arrays->output, arrays->values_output) == arrays->key_offset) {
        job->views[arrays->output - job->views].items = 0;
        arrays->has_output = false;
    }
}

struct sort_arrays sort_take_arrays(struct job *job, const struct sort_fields *fields,
                                    struct rows *read, struct rows *written)
{
    struct sort_arrays arrays = {.key_offset = NOT_A_FIELD};
    bool works_in_outputs = read == written;
    /* Without `less`, keys are compared by their bits, so doubles need no cl_khr_fp64. */
    arrays.input =
        rows_array(job, read, fields->input,
                   (struct array_rule){.name = "input",
                                       .optional = fields->mapped,
                                       .moved = !fields->compared,
                                       .types = fields->mapped ? TYPES_ANY : 0,
                                       .max_width = !fields->compared && !fields->mapped});
    struct array_rule output = {.name = "output",
                                .optional = true,
                                .written = true,
                                .read_back = works_in_outputs,
                                .filled = true,
                                .moved = true,
                                .like = arrays.input,
                                .max_width = !fields->compared,
                                .must_match = !fields->mapped,
                                .may_equal = works_in_outputs ? arrays.input : NULL};
    arrays.output = rows_array(job, written, fields->output, output);

    bool wants_values = array_given(fields->values_output) && read->needed;
    arrays.values_input = rows_array(
        job, read, fields->values_input,
        (struct array_rule){.name = "values_input", .optional = !wants_values, .moved = true});
    output.name = "values_output";
    output.max_width = 0;
    output.must_match = true;
    output.like = arrays.values_input;
    output.may_equal = works_in_outputs ? arrays.values_input : NULL;
    arrays.values_output = rows_array(job, written, fields->values_output, output);
    arrays.indices = rows_array(job, written, fields->output_indices,
                                (struct array_rule){.name = "output_indices",
                                                    .optional = true,
                                                    .written = true,
                                                    .read_back = works_in_outputs,
                                                    .filled = true,
                                                    RULE_OF_INDICES});
    view_must_hold(job, arrays.indices,
                   size_max(read->by_offsets ? read->span : read->length, 1) - 1);

    arrays.has_output = view_present(arrays.output);
    arrays.has_values = view_present(arrays.values_input) && view_present(arrays.values_output);
    if (written->needed && read->needed && !arrays.has_output && !arrays.has_values &&
        !view_present(arrays.indices) && !fields->has_columns)
        job_fail(job, CL_INVALID_VALUE,
                 "output, values_output, output_indices: give at least one of them");
    if (arrays.has_values && works_in_outputs)
        find_keys_in_values(job, &arrays, fields->mapped);
    return arrays;
}
