/* Columns that work in place are first copied, by a gather. */
#include "runtime/primitives/planner.h"
#include "runtime/primitives/plans/columns.h"
#include "runtime/primitives/plans/gather.h"

static bool works_in_place(const struct columns *columns, size_t n)
{
    return columns->inputs[n]->memory.kind != MEMORY_NONE &&
           view_equals(columns->inputs[n], columns->outputs[n]);
}

bool columns_work_in_place(const struct columns *columns)
{
    for (size_t n = 0; n < columns->count; n++)
        if (works_in_place(columns, n))
            return true;
    return false;
}

void columns_detach(struct job *job, const struct columns *columns,
                    const cltick_array *device_count, cltick_column *detached)
{
    cltick_column copies[CLTICK_MAX_COLUMNS];
    cltick_gather_desc copy = {
        .count = job->count, .device_count = *device_count, .columns = copies};
    for (size_t n = 0; n < columns->count; n++) {
        const struct view *input = columns->inputs[n];
        detached[n] = columns->given[n];
        if (!works_in_place(columns, n))
            continue;
        detached[n].input = job_temporary(job, input->type, input->width, job->count);
        copies[copy.column_count++] = (cltick_column){columns->given[n].input, detached[n].input};
    }
    if (copy.column_count)
        job_call(job, plan_copy, &copy);
}
