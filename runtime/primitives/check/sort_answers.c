#include "runtime/primitives/check/sort_answers.h"

#include "kernels/algorithms/merge_sort/sizes.h"

#include <stdlib.h>

/* No trial is shorter. */
enum { TOP = 3 };
/* Cores rank rows so short, and sort those of the long trial. */
enum { SHORT_ROW = MERGE_SORT_LONGEST_RANKED - 1 };

struct sorting {
    cltick_array *input, *output, *values_input, *values_output, *output_indices;
    cltick_rows rows;
    size_t row_count;
    const cl_long *offsets;
    /* 0 to sort the rows whole. */
    size_t top;
};

#define SORTING_OF(desc, trial, k)                                                                 \
    {                                                                                              \
        &(desc).input, &(desc).output, &(desc).values_input, &(desc).values_output,                \
            &(desc).output_indices, {.length = (trial)->count, .inner = 1}, 1, NULL, k             \
    }

/* Rows of the job's kind. With offsets they grow longer, and the last has half of the items. */
static void choose_rows(struct trial *trial, struct sorting *sorting, cltick_rows *rows)
{
    size_t count = trial->count / 50 + 1;
    cl_long *offsets =
        trial_array(trial, &rows->offsets, "rows.offsets", count + 1, TRIAL_OPTIONAL)->values;
    if (rows->offsets.type) {
        for (size_t row = 0; row < count; row++)
            offsets[row] = (cl_long)(row * row / count * 25);
        offsets[count] = (cl_long)trial->count;
        rows->item_limit = CLTICK_LIMIT(trial->count);
        sorting->offsets = offsets;
        sorting->row_count = count;
        return;
    }
    rows->inner =
        job_find_define(trial->job, "ROWS_CONSECUTIVE") || trial->count < 2UL * TOP ? 1 : 2;
    rows->length = size_min(trial->is_long ? SIZE_MAX : SHORT_ROW, trial->count / rows->inner);
    sorting->rows = *rows;
    sorting->row_count = trial->count / rows->length / rows->inner * rows->inner;
}

static int compare_longs(const void *a, const void *b)
{
    return (*(const cl_long *)a > *(const cl_long *)b) -
           (*(const cl_long *)a < *(const cl_long *)b);
}

static void expect_sorted(struct trial *trial, const struct sorting *s)
{
    size_t count = trial->count, inner = s->rows.inner;
    unsigned optional = TRIAL_OUTPUT | TRIAL_OPTIONAL;
    cl_long *keys = trial_array(trial, s->input, "input", count, 0)->values;
    const cl_long *values =
        trial_array(trial, s->values_input, "values_input", count, TRIAL_OPTIONAL)->values;
    cl_long *output = trial_array(trial, s->output, "output", count,
                                  trial->job->view_count ? optional : TRIAL_OUTPUT)
                          ->values;
    cl_long *moved = trial_array(trial, s->values_output, "values_output", count, optional)->values;
    cl_long *indices =
        trial_array(trial, s->output_indices, "output_indices", count, optional)->values;
    /* No job has an array of this name, so it is only memory. */
    cl_long *order = trial_array(trial, &(cltick_array){0}, "", count, TRIAL_OPTIONAL)->values;
    for (size_t row = 0; row < s->row_count; row++) {
        size_t first = s->offsets ? (size_t)s->offsets[row]
                                  : row / inner * s->rows.length * inner + row % inner;
        size_t length = s->offsets ? (size_t)s->offsets[row + 1] - first : s->rows.length;
        size_t to = s->top ? row / inner * s->top * inner + row % inner : first;
        for (size_t i = 0; i < length; i++)
            order[i] = keys[first + i * inner] * (cl_long)count + (cl_long)i;
        qsort(order, length, sizeof *order, compare_longs);
        for (size_t i = 0; i < size_min(length, s->top ? s->top : length); i++, to += inner) {
            indices[to] = order[i] % (cl_long)count;
            output[to] = order[i] / (cl_long)count;
            moved[to] = values[first + (size_t)indices[to] * inner];
        }
    }
}

enum verdict describe_SortRows(struct trial *trial)
{
    cltick_sort_rows_desc desc = {0};
    struct sorting sorting = SORTING_OF(desc, trial, 0);
    choose_rows(trial, &sorting, &desc.rows);
    desc.count = sorting.row_count;
    expect_sorted(trial, &sorting);
    return trial_call(trial, &desc);
}

enum verdict describe_SortBy(struct trial *trial)
{
    cltick_sort_by_desc desc = {0};
    expect_sorted(trial, &(struct sorting)SORTING_OF(desc, trial, 0));
    size_t width = desc.input.width;
    desc.less = width == 1                                ? "a < b"
                : width <= 4 || width == 8 || width == 16 ? "a.s0 < b.s0"
                                                          : "a.s[0] < b.s[0]";
    return trial_call(trial, &desc);
}

enum verdict describe_TopK(struct trial *trial)
{
    cltick_top_k_desc desc = {.k = TOP, .smallest = CL_TRUE};
    expect_sorted(trial, &(struct sorting)SORTING_OF(desc, trial, TOP));
    return trial_call(trial, &desc);
}

enum verdict describe_TopKRows(struct trial *trial)
{
    cltick_top_k_rows_desc desc = {.k = TOP, .smallest = CL_TRUE};
    struct sorting sorting = SORTING_OF(desc, trial, TOP);
    choose_rows(trial, &sorting, &desc.rows);
    desc.count = sorting.row_count;
    expect_sorted(trial, &sorting);
    return trial_call(trial, &desc);
}
