#include "runtime/primitives/check/sort_answers.h"

#include "kernels/algorithms/merge_sort/sizes.h"

#include <stdlib.h>

/* No trial is shorter. */
enum { TOP = 3 };
/* Cores rank rows so short, and sort those of the long trial. */
enum { SHORT_ROW = MERGE_SORT_LONGEST_RANKED - 1 };

/* The fields that the descriptors of all sorts have. */
struct sorting {
    cltick_array *input, *output, *values_input, *values_output, *output_indices;
};

#define SORTING_OF(desc)                                                                           \
    ((struct sorting){&(desc).input, &(desc).output, &(desc).values_input, &(desc).values_output,  \
                      &(desc).output_indices})

static struct trial_rows one_row(const struct trial *trial)
{
    return (struct trial_rows){.count = 1, .length = trial->count, .inner = 1};
}

/* Rows that take the job's kernels. */
static struct trial_rows rows_for(struct trial *trial, cltick_rows *slot)
{
    size_t inner =
        job_find_define(trial->job, "ROWS_CONSECUTIVE") || trial->count < 2UL * TOP ? 1 : 2;
    size_t length = size_min(trial->is_long ? SIZE_MAX : SHORT_ROW, trial->count / inner);
    return trial_rows(trial, slot, length, inner);
}

static int compare_longs(const void *a, const void *b)
{
    return (*(const cl_long *)a > *(const cl_long *)b) -
           (*(const cl_long *)a < *(const cl_long *)b);
}

/* The outputs get each row's first `top` items, or with 0 the whole rows. */
static void expect_sorted(struct trial *trial, struct sorting s, struct trial_rows rows, size_t top)
{
    size_t count = trial->count;
    unsigned optional = TRIAL_OUTPUT | TRIAL_OPTIONAL;
    cl_long *keys = trial_array(trial, s.input, "input", count, 0)->values;
    const cl_long *values =
        trial_array(trial, s.values_input, "values_input", count, TRIAL_OPTIONAL)->values;
    cl_long *output =
        trial_array(trial, s.output, "output", count, TRIAL_OUTPUT | TRIAL_USUAL)->values;
    cl_long *moved = trial_array(trial, s.values_output, "values_output", count, optional)->values;
    cl_long *indices =
        trial_array(trial, s.output_indices, "output_indices", count, optional)->values;
    /* No job has an array of this name, so it is only memory. */
    cl_long *order = trial_array(trial, &(cltick_array){0}, "", count, TRIAL_OPTIONAL)->values;
    struct trial_rows results =
        top ? (struct trial_rows){.length = top, .inner = rows.inner} : rows;
    for (size_t row = 0; row < rows.count; row++) {
        size_t length = trial_row_length(rows, row);
        for (size_t i = 0; i < length; i++)
            order[i] = keys[trial_row_place(rows, row, i)] * (cl_long)count + (cl_long)i;
        qsort(order, length, sizeof *order, compare_longs);
        for (size_t i = 0; i < size_min(length, trial_row_length(results, row)); i++) {
            size_t to = trial_row_place(results, row, i);
            indices[to] = order[i] % (cl_long)count;
            output[to] = order[i] / (cl_long)count;
            moved[to] = values[trial_row_place(rows, row, (size_t)indices[to])];
        }
    }
}

enum verdict describe_Sort(struct trial *trial)
{
    cltick_sort_desc desc = {0};
    expect_sorted(trial, SORTING_OF(desc), one_row(trial), 0);
    return trial_call(trial, &desc);
}

enum verdict describe_SortRows(struct trial *trial)
{
    cltick_sort_rows_desc desc = {0};
    struct trial_rows rows = rows_for(trial, &desc.rows);
    desc.count = rows.count;
    expect_sorted(trial, SORTING_OF(desc), rows, 0);
    return trial_call(trial, &desc);
}

enum verdict describe_SortBy(struct trial *trial)
{
    cltick_sort_by_desc desc = {0};
    expect_sorted(trial, SORTING_OF(desc), one_row(trial), 0);
    size_t width = desc.input.width;
    desc.less = width == 1                                ? "a < b"
                : width <= 4 || width == 8 || width == 16 ? "a.s0 < b.s0"
                                                          : "a.s[0] < b.s[0]";
    return trial_call(trial, &desc);
}

enum verdict describe_TopK(struct trial *trial)
{
    cltick_top_k_desc desc = {.k = TOP, .smallest = CL_TRUE};
    expect_sorted(trial, SORTING_OF(desc), one_row(trial), TOP);
    return trial_call(trial, &desc);
}

enum verdict describe_TopKRows(struct trial *trial)
{
    cltick_top_k_rows_desc desc = {.k = TOP, .smallest = CL_TRUE};
    struct trial_rows rows = rows_for(trial, &desc.rows);
    desc.count = rows.count;
    expect_sorted(trial, SORTING_OF(desc), rows, TOP);
    return trial_call(trial, &desc);
}
