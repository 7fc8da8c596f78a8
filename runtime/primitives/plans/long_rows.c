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

/* Cores sort bare keys quickest by gathering neighbouring rows, given two for each core. */
static bool are_better_gathered(const struct job *job, const struct rows *rows,
                                const struct sort_arrays *arrays)
{
    return job->target.cpu_engine && !arrays->has_values && !view_present(arrays->indices) &&
           rows->inner >= 2 * job->device->units;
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
    for (size_t row = 0; row < count; row++)
        call_Sort(
            job, &(cltick_sort_desc){
                     .count = rows->length,
                     .input = row_of(desc->input, arrays->input, rows, row),
                     .output = row_of(desc->output, arrays->output, rows, row),
                     .values_input = row_of(desc->values_input, arrays->values_input, rows, row),
                     .values_output = row_of(desc->values_output, arrays->values_output, rows, row),
                     .output_indices = row_of(desc->output_indices, arrays->indices, rows, row),
                     .descending = desc->descending});
    return !reserves;
}
