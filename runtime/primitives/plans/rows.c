#include "runtime/primitives/plans/rows.h"

struct dimension {
    size_t length, step;
};

/* Whether each axis steps over all that the axes with shorter steps reach. */
static bool axes_nest(const struct dimension axes[3])
{
    for (int a = 0; a < 3; a++) {
        size_t reach = 0;
        for (int b = 0; b < 3; b++)
            if (b != a && axes[b].step <= axes[a].step)
                reach += (axes[b].length - 1) * axes[b].step;
        if (axes[a].length > 1 && axes[a].step <= reach)
            return false;
    }
    return true;
}

/* One more than the first place of row r. */
static size_t row_reach(const struct rows *rows, size_t r)
{
    return size_sum(size_product(r / rows->inner, rows->outer_step), r % rows->inner + 1);
}

static void take_length(struct job *job, struct rows *rows, const cltick_rows *given, bool written)
{
    size_t count = job->count, length = rows->length = given->length;
    rows->inner = size_max(given->inner, 1);
    rows->item_step = given->item_step ? given->item_step : rows->inner;
    rows->outer_step =
        given->outer_step ? given->outer_step : size_product(length, rows->item_step);
    if (given->item_limit.bits)
        job_fail(job, CL_INVALID_VALUE, "rows.item_limit: goes only with rows.offsets");
    rows->consecutive =
        !length || (rows->inner == 1 && rows->item_step == 1 && rows->outer_step == length);
    rows->dense = true;
    if (rows->consecutive)
        rows->inner = rows->item_step = 1, rows->outer_step = length;
    if (!count || !length)
        return;

    size_t last_whole = size_max(count - count % rows->inner, 1) - 1;
    rows->needed = size_sum(size_max(row_reach(rows, count - 1), row_reach(rows, last_whole)),
                            size_product(length - 1, rows->item_step));
    if (size_max(rows->needed, size_product(count, length)) > JOB_MAX_COUNT) {
        job_fail(job, CL_INVALID_VALUE, "rows: %zu rows of %zu items reach over the limit of 2^%d",
                 count, length, JOB_COUNT_BITS);
        return;
    }
    bool apart = axes_nest((struct dimension[]){{size_min(rows->inner, count), 1},
                                                {length, rows->item_step},
                                                {divide_up(count, rows->inner), rows->outer_step}});
    if (written && !apart)
        job_fail(job, CL_INVALID_VALUE,
                 "rows: item_step %zu and outer_step %zu make rows overlap or interleave, but they "
                 "are written",
                 rows->item_step, rows->outer_step);
    rows->dense = apart && rows->needed == count * length;
}

struct rows rows_of_offsets(struct job *job, const cltick_array *offsets, const char *field,
                            cltick_limit limit, const char *limit_field)
{
    /* With no rows, nothing is read and no array needs a buffer. */
    size_t items = job_limit(job, limit_field, limit, job->count ? ITEMS_TO_END : 0);
    job_array(job, offsets,
              &(struct array_rule){.name = "offsets",
                                   .field = field,
                                   .items = job->count + (job->count != 0),
                                   RULE_OF_INDICES});
    return (struct rows){
        .by_offsets = true, .needed = items, .span = items, .limit_field = limit_field};
}

struct rows rows_take(struct job *job, const cltick_rows *given, bool written)
{
    job_reserved(job, "rows", given->reserved, sizeof given->reserved);
    bool has_length = given->length || given->inner || given->item_step || given->outer_step;
    bool has_offsets = array_given(&given->offsets);
    if (has_length && has_offsets)
        job_fail(job, CL_INVALID_VALUE, "rows: give offsets, or a length and steps, but not both");
    if (has_offsets || (!has_length && (given->offsets.type || given->item_limit.bits)))
        return rows_of_offsets(job, &given->offsets, "rows.offsets", given->item_limit,
                               "rows.item_limit");
    job_reserved(job, "rows.offsets", given->offsets.reserved, sizeof given->offsets.reserved);
    struct rows rows = {.limit_field = "rows.length"};
    take_length(job, &rows, given, written);
    rows.span = rows.needed;
    return rows;
}

const struct view *rows_array(struct job *job, struct rows *rows, const cltick_array *array,
                              struct array_rule rule)
{
    rule.items = rows->needed;
    rule.filled &= rows->dense;
    const struct view *view = job_array(job, array, &rule);
    if (view_present(view))
        rows->span = size_min(rows->span, view->items);
    return view;
}

size_t rows_pass(struct job *job, const struct rows *rows)
{
    if (rows->span > JOB_MAX_COUNT)
        job_fail(job, CL_INVALID_VALUE, "%s: must be given, and at most 2^%d", rows->limit_field,
                 JOB_COUNT_BITS);
    job_define(job, "ROWS_BY_OFFSETS", rows->by_offsets);
    job_define(job, "ROWS_CONSECUTIVE", rows_lie_together(rows));
    job_argument(job, "row_span", rows->span);
    if (rows->by_offsets)
        return rows->span;
    job_argument(job, "row_length", rows->length);
    if (!rows->consecutive) {
        job_argument(job, "row_inner", rows->inner);
        job_argument(job, "row_inner_reciprocal", CL_ULONG_MAX / rows->inner);
        job_argument(job, "row_item_step", rows->item_step);
        job_argument(job, "row_outer_step", rows->outer_step);
    }
    return job->count * rows->length;
}
