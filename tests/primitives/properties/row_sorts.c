/* The sorts of rows and by a comparator, and top-k. */
#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"

#include <stdlib.h>

/* The comparator ignores these bits of an item's last component, so that there are ties. */
static const cl_uchar ignored_bits = 3;

struct sorting {
    struct trial *trial;
    cltick_rows rows;
    struct array *offsets;
    size_t row_count, span;
    /* For top-k; otherwise SIZE_MAX. */
    size_t k;
    bool by_less;
    struct array *keys, *values, *sorted_keys, *sorted_values, *indices;
    /* The inputs as they were, and the first place of the row that is being sorted. */
    struct array old_keys, old_values;
    size_t first;
};

#define ARRAYS_OF(sorting)                                                                         \
    .input = (sorting).keys->view, .output = (sorting).sorted_keys->view,                          \
    .values_input = (sorting).values->view, .values_output = (sorting).sorted_values->view,        \
    .output_indices = (sorting).indices->view

static struct sorting whole_array(struct trial *trial)
{
    return (struct sorting){.trial = trial,
                            .rows = {.length = trial->covered},
                            .row_count = 1,
                            .span = trial->count,
                            .k = SIZE_MAX};
}

static size_t row_first(const struct sorting *sorting, size_t row)
{
    const cltick_rows *rows = &sorting->rows;
    if (sorting->offsets)
        return array_get_integer(sorting->offsets, row);
    return rows->inner ? row / rows->inner * rows->outer_step + row % rows->inner
                       : row * rows->length;
}

/* The variant's `keys` are offsets; with `custom`, rows lie along an axis, and may have gaps. A few
 * rows are long enough for several merges on a core. */
static struct sorting some_rows(struct trial *trial)
{
    struct random *random = &trial->random;
    struct sorting sorting = {.trial = trial, .row_count = trial->covered, .k = SIZE_MAX};
    size_t count = trial->count, spare = trial->covered > 1 && count < 70 ? 300000 : 3000;
    size_t mean = spare / (count + 1) + 2;
    cltick_rows *rows = &sorting.rows;
    if (trial->variant.keys.type) {
        sorting.offsets = trial_input(trial, "offsets", trial->variant.keys, count + 1);
        sorting.span = random_below(random, 5);
        for (size_t row = 0; row <= count; row++) {
            array_set_integer(sorting.offsets, row, sorting.span);
            size_t most = random_one_in(random, count / 2 + 1) ? spare : 2 * mean;
            sorting.span += random_below(random, most) >> random_below(random, 3) * 2;
        }
        *rows = (cltick_rows){.offsets = sorting.offsets->view,
                              .item_limit = CLTICK_LIMIT(sorting.span)};
        return sorting;
    }
    rows->length = 1 + random_below(random, mean);
    sorting.span = count * rows->length;
    if (trial->variant.custom) {
        rows->inner = 1 + random_below(random, 9);
        rows->item_step = rows->inner + random_below(random, 2);
        rows->outer_step = rows->length * rows->item_step + random_below(random, 2);
        sorting.span = (count / rows->inner + 1) * rows->outer_step;
    }
    return sorting;
}

static void add_arrays(struct sorting *s, size_t results)
{
    struct trial *trial = s->trial;
    const struct variant *variant = &trial->variant;
    const struct layout none = {0};
    if (variant->in_place) {
        s->keys = s->sorted_keys = trial_output(trial, "keys", variant->input, results, none);
        s->values = s->sorted_values =
            trial_output(trial, "values", variant->values, results, none);
    } else {
        s->keys = trial_input(trial, "input", variant->input, s->span);
        s->values = trial_input(trial, "values_input", variant->values, s->span);
        s->sorted_keys = trial_output(trial, "output", variant->output, results, variant->input);
        s->sorted_values =
            trial_output(trial, "values_output", variant->extra, results, variant->values);
    }
    s->indices = trial_counter(trial, "output_indices", variant->indices, results);
    if (variant->input.width == 1)
        pattern_keys(s->keys, &trial->random);
    s->old_keys = array_snapshot(s->keys);
    s->old_values = array_snapshot(s->values);
}

static size_t place_of(const struct sorting *sorting, size_t index)
{
    return sorting->first + index * (sorting->rows.item_step ? sorting->rows.item_step : 1);
}

static int compare_indices(const void *left, const void *right, void *closure)
{
    const struct sorting *sorting = closure;
    const struct variant *variant = &sorting->trial->variant;
    const size_t indices[] = {*(const size_t *)left, *(const size_t *)right};
    union value keys[2];
    for (size_t n = 0; n < 2; n++) {
        keys[n] =
            array_get(&sorting->old_keys, place_of(sorting, indices[n]), variant->input.width - 1);
        if (sorting->by_less)
            keys[n].integer |= ignored_bits;
    }
    int order = value_order(variant->input.type, keys[0], keys[1]);
    if (order)
        return variant->descending ? -order : order;
    return (indices[0] > indices[1]) - (indices[0] < indices[1]);
}

static void expect_sorted(struct sorting *s)
{
    size_t *order = calloc(s->span + 1, sizeof *order), inner = s->rows.inner ? s->rows.inner : 1;
    if (!order)
        abort();
    for (size_t row = 0; row < s->row_count; row++) {
        s->first = row_first(s, row);
        size_t length = s->offsets ? row_first(s, row + 1) - s->first : s->rows.length;
        for (size_t i = 0; i < length; i++)
            order[i] = i;
        qsort_r(order, length, sizeof *order, compare_indices, s);
        for (size_t i = 0; i < length && i < s->k; i++) {
            size_t to =
                s->k == SIZE_MAX ? place_of(s, i) : (row / inner * s->k + i) * inner + row % inner;
            if (s->sorted_keys->layout.type)
                array_copy_item(s->sorted_keys, to, &s->old_keys, place_of(s, order[i]));
            if (s->sorted_values->layout.type)
                array_copy_item(s->sorted_values, to, &s->old_values, place_of(s, order[i]));
            array_set_integer(s->indices, to, order[i]);
        }
    }
    free(order);
    array_finish(&s->old_keys);
    array_finish(&s->old_values);
}

void try_SortRows(struct trial *trial)
{
    struct sorting sorting = some_rows(trial);
    add_arrays(&sorting, sorting.span);
    trial_run(trial, &(cltick_sort_rows_desc){ARRAYS_OF(sorting), .rows = sorting.rows,
                                              .descending = trial->variant.descending});
    expect_sorted(&sorting);
}

/* For integers of width 1, 2 or 5. */
void try_SortBy(struct trial *trial)
{
    static const char *const preambles[] = {[1] = "#define LAST(item) item",
                                            [2] = "#define LAST(item) item.y",
                                            [5] = "#define LAST(item) item.s[4]"};
    struct sorting sorting = whole_array(trial);
    sorting.by_less = true;
    add_arrays(&sorting, sorting.span);
    cltick_operand ignored = {.name = "ignored", .value = &ignored_bits, .type = CLTICK_U8};
    trial_run(trial, &(cltick_sort_by_desc){ARRAYS_OF(sorting),
                                            .less = "(LAST(a) | ignored) < (LAST(b) | ignored)",
                                            .preamble = preambles[trial->variant.input.width],
                                            .operands = &ignored, .operand_count = 1});
    expect_sorted(&sorting);
}

/* Mostly small, but at times none or more than there are. */
static size_t some_k(size_t length, struct random *random)
{
    return random_one_in(random, 3)
               ? random_below(random, 2 * length + 2) >> random_below(random, 8)
               : 1 + random_below(random, length < 100 ? length + 1 : 100);
}

void try_TopK(struct trial *trial)
{
    struct sorting sorting = whole_array(trial);
    sorting.k = some_k(trial->count, &trial->random);
    add_arrays(&sorting, sorting.k < trial->count ? sorting.k : trial->count);
    trial_run(trial, &(cltick_top_k_desc){ARRAYS_OF(sorting), .k = sorting.k,
                                          .smallest = !trial->variant.descending});
    expect_sorted(&sorting);
}

void try_TopKRows(struct trial *trial)
{
    struct sorting sorting = some_rows(trial);
    sorting.k = some_k(sorting.span / (trial->count + sorting.rows.inner + 1), &trial->random);
    add_arrays(&sorting, (trial->count + sorting.rows.inner) * sorting.k);
    trial_run(trial,
              &(cltick_top_k_rows_desc){ARRAYS_OF(sorting), .rows = sorting.rows, .k = sorting.k,
                                        .smallest = !trial->variant.descending});
    expect_sorted(&sorting);
}
