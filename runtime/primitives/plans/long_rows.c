/* A few long rows are sorted sooner by a radix sort of each than by merging. */
#include "runtime/primitives/plans/long_rows.h"

#include "runtime/primitives/plans/plans.h"

enum {
    /* For one row. More of them must be longer, since merging takes them all at once. */
    LEAST_LENGTH = 1 << 15,
    /* Their launches must fit one call, and a sort has more where groups cannot wait. */
    MOST_ROWS = 4,
    MOST_ROWS_WITHOUT_PROGRESS = 2,
};

static cltick_array row_of(cltick_array array, const struct view *view, const struct rows *rows,
                           size_t row)
{
    if (!view_present(view))
        return array;
    array.offset += row / rows->inner * rows->outer_step + row % rows->inner;
    if (rows->item_step > 1) {
        array.field_offset += array.offset * view->stride;
        array.stride = view->stride * rows->item_step;
        array.offset = 0;
    }
    return array;
}

/* Otherwise the rows might differ in their alignment, and each need a program. */
static bool rows_are_alike(const struct job *job, const struct rows *rows)
{
    for (size_t v = 0; v < job->view_count; v++)
        if (rows->item_step > 1 && !job->views[v].packed)
            return false;
    return true;
}

static bool has_bare_keys_on_cores(const struct job *job, const struct sort_arrays *arrays)
{
    return job->target.cpu_engine && !arrays->has_values && !view_present(arrays->indices);
}

/* Cores sort bare keys quickest by gathering neighbouring rows, given two for each core. */
static bool are_better_gathered(const struct job *job, const struct rows *rows,
                                const struct sort_arrays *arrays)
{
    return has_bare_keys_on_cores(job, arrays) && rows->inner >= 2 * job->device->units;
}

/* Cores sort bare keys in vectors only if they lie together, which repays copying a row there and
 * back. With the sort's own scratch that takes the room of two rows. */
static bool are_better_copied(const struct job *job, const struct rows *rows,
                              const struct sort_arrays *arrays)
{
    return has_bare_keys_on_cores(job, arrays) && rows->inner > 1 &&
           arrays->input->item_bytes >= sizeof(cl_uint);
}

/* The keys are copied as integers, which keeps a NaN's bits. */
static void plan_copy(struct job *job, size_t count, cltick_array from, cltick_array to)
{
    from.type = to.type = type_info[from.type].bytes == sizeof(cl_uint) ? CLTICK_U32 : CLTICK_U64;
    call_Transform(job, &(cltick_transform_desc){.count = count, .input = from, .output = to});
}

static void plan_by_copy(struct job *job, cltick_sort_desc row, cltick_type type)
{
    struct work_sizes kept = job->work_taken;
    cltick_array output = row.output, copy = job_temporary(job, type, 1, row.count);
    row.input.type = type;
    plan_copy(job, row.count, row.input, copy);
    row.input = row.output = copy;
    call_Sort(job, &row);
    plan_copy(job, row.count, copy, output);
    job->work_taken = kept;
}

bool long_rows_plan(struct job *job, const cltick_sort_rows_desc *desc, const struct rows *rows,
                    const struct sort_arrays *arrays)
{
    /* A check must run the program that it is for. */
    if (rows->by_offsets || job->has_device_count || job->is_part || job->mode >= JOB_TRIAL ||
        !rows_are_alike(job, rows) || are_better_gathered(job, rows, arrays))
        return false;
    bool reserves = job->mode == JOB_RESERVING;
    size_t count = reserves ? size_min(job->count, 1) : job->count;
    size_t most = job->target.cpu_engine || job->target.forward_progress
                      ? MOST_ROWS
                      : MOST_ROWS_WITHOUT_PROGRESS;
    if (!count || count > most || rows->length < count * count * LEAST_LENGTH ||
        rows->length > SORT_MAX_ITEMS / count)
        return false;
    for (size_t row = 0; row < count; row++) {
        cltick_sort_desc sort = {
            .count = rows->length,
            .input = row_of(desc->input, arrays->input, rows, row),
            .output = row_of(desc->output, arrays->output, rows, row),
            .values_input = row_of(desc->values_input, arrays->values_input, rows, row),
            .values_output = row_of(desc->values_output, arrays->values_output, rows, row),
            .output_indices = row_of(desc->output_indices, arrays->indices, rows, row),
            .descending = desc->descending};
        if (are_better_copied(job, rows, arrays))
            plan_by_copy(job, sort, arrays->input->type);
        else
            call_Sort(job, &sort);
    }
    return !reserves;
}
