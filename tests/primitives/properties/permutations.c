/* Sort, gather and scatter. */
#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"

#include <stdlib.h>
#include <string.h>

struct ranked {
    union value key;
    size_t index;
};

static int compare_ranked(const void *left, const void *right, void *closure)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    const struct variant *variant = closure;
    int order = value_order(variant->input.type, a->key, b->key);
    if (order)
        return variant->descending ? -order : order;
    return (a->index > b->index) - (a->index < b->index);
}

/* `to` may be `from`. */
static void permute(struct array *to, const struct array *from, const struct ranked *order,
                    size_t count)
{
    if (!to->layout.type)
        return;
    struct array before = array_snapshot(from);
    for (size_t i = 0; i < count; i++)
        array_copy_item(to, i, &before, order[i].index);
    array_finish(&before);
}

void try_Sort(struct trial *trial)
{
    struct variant *variant = &trial->variant;
    size_t count = trial->count;
    struct array *keys = NULL;
    struct array *values = NULL;
    struct array *sorted_keys = NULL;
    struct array *sorted_values = NULL;
    if (variant->in_place) {
        keys = sorted_keys = trial_output(trial, "keys", variant->input, count, (struct layout){0});
        values = sorted_values =
            trial_output(trial, "values", variant->values, count, (struct layout){0});
    } else {
        keys = trial_input(trial, "input", variant->input, count);
        values = trial_input(trial, "values_input", variant->values, count);
        sorted_keys = trial_output(trial, "output", variant->output, count, variant->input);
        sorted_values =
            trial_output(trial, "values_output", variant->extra, count, variant->values);
    }
    struct array *indices = trial_counter(trial, "output_indices", variant->indices, count);
    (trial->keys_pattern ? trial->keys_pattern : pattern_keys)(keys, &trial->random);
    cltick_sort_desc desc = {.input = keys->view,
                             .output = sorted_keys->view,
                             .output_indices = indices->view,
                             .descending = variant->descending,
                             .map = variant->map ? "x ^ (i & 8)" : NULL};
    cltick_column column = {values->view, sorted_values->view};
    if (variant->column) {
        desc.columns = &column;
        desc.column_count = 1;
    } else {
        desc.values_input = column.input;
        desc.values_output = column.output;
    }
    trial_run(trial, &desc);

    struct ranked *order = calloc(trial->covered + 1, sizeof *order);
    if (!order)
        abort();
    for (size_t i = 0; i < trial->covered; i++) {
        order[i] = (struct ranked){array_get(keys, i, 0), i};
        order[i].key.integer ^= variant->map ? i & 8 : 0;
    }
    qsort_r(order, trial->covered, sizeof *order, compare_ranked, variant);
    permute(sorted_keys, keys, order, trial->covered);
    permute(sorted_values, values, order, trial->covered);
    for (size_t i = 0; i < trial->covered; i++) {
        array_set_integer(indices, i, order[i].index);
        if (variant->map)
            array_set(sorted_keys, i, 0, order[i].key);
    }
    free(order);
}

/* One or two columns, moved by one array of indices. */
struct movement {
    struct array *indices;
    size_t limit;
    struct array *inputs[2];
    struct array *outputs[2];
    size_t column_count;
    struct array *inverse;
};

/* Just past the limit, the type's extremes, or an index whose lower half alone is in range. */
static uint64_t index_out_of_range(cltick_type type, size_t limit, struct random *random)
{
    if (types[type].size == sizeof(uint64_t) && random_one_in(random, 3))
        return UINT64_C(1) << 32;
    if (random_one_in(random, 2))
        return limit;
    return types[type].is_signed && random_one_in(random, 2)
               ? value_identity(type, CLTICK_MAX).integer
               : UINT64_MAX;
}

/* Without repeats if `distinct`: a walk by a prime step visits every index once. */
static void fill_indices(struct movement *movement, bool distinct, struct random *random)
{
    enum { LARGE_PRIME = 1000000007 };
    struct array *indices = movement->indices;
    size_t step = random_one_in(random, 4) ? 1 : LARGE_PRIME;
    size_t stray_odds = random_one_in(random, 2) ? 10 : SIZE_MAX;
    for (size_t i = 0; i < indices->length; i++) {
        uint64_t index =
            distinct ? i * step % movement->limit : random_below(random, movement->limit);
        if ((distinct && i >= movement->limit) || random_one_in(random, stray_odds))
            index = index_out_of_range(indices->layout.type, movement->limit, random);
        array_set_integer(indices, i, index);
    }
}

static struct movement run_movement(struct trial *trial, bool scatter)
{
    const struct variant *variant = &trial->variant;
    uint64_t largest = value_identity(variant->indices.type, CLTICK_MIN).integer;
    size_t reach = 2 * trial->count < largest ? 2 * trial->count : largest;
    struct movement movement = {
        .indices = trial_input(trial, "indices", variant->indices, trial->count),
        .limit = 1 + random_below(&trial->random, reach),
        .column_count = (size_t) !!variant->input.type + !!variant->values.type};
    movement.inverse = trial_counter(trial, "output_indices", variant->count, movement.limit);
    fill_indices(&movement, scatter, &trial->random);

    const struct layout layouts[2][2] = {{variant->input, variant->output},
                                         {variant->values, variant->extra}};
    cltick_column columns[2];
    bool ends_with_buffer = !scatter;
    for (size_t c = 0; c < movement.column_count; c++) {
        movement.inputs[c] =
            trial_input(trial, "input", layouts[c][0], scatter ? trial->count : movement.limit);
        movement.outputs[c] = trial_output(trial, "output", layouts[c][1],
                                           scatter ? movement.limit : trial->count, layouts[c][0]);
        columns[c] = (cltick_column){movement.inputs[c]->view, movement.outputs[c]->view};
        ends_with_buffer &= columns[c].input.buffer != NULL;
    }
    bool by_default = ends_with_buffer && random_one_in(&trial->random, 2);
    trial_run(trial,
              &(cltick_gather_desc){.indices = movement.indices->view,
                                    .indexed_limit = by_default ? (cltick_limit){0}
                                                                : CLTICK_LIMIT(movement.limit),
                                    .output_indices = movement.inverse->view,
                                    .columns = movement.column_count ? columns : NULL,
                                    .column_count = movement.column_count});
    return movement;
}

void try_Gather(struct trial *trial)
{
    struct movement movement = run_movement(trial, false);
    for (size_t c = 0; c < movement.column_count; c++)
        for (size_t i = 0; i < trial->covered; i++) {
            struct array *output = movement.outputs[c];
            uint64_t index = array_get_integer(movement.indices, i);
            if (index < movement.limit)
                array_copy_item(output, i, movement.inputs[c], index);
            else
                memset(array_item(output, i), 0,
                       output->layout.width * types[output->layout.type].size);
        }
}

void try_Scatter(struct trial *trial)
{
    struct movement movement = run_movement(trial, true);
    for (size_t i = 0; i < trial->covered; i++)
        array_set_integer(movement.inverse, array_get_integer(movement.indices, i), i);
    for (size_t c = 0; c < movement.column_count; c++)
        for (size_t i = 0; i < trial->covered; i++)
            array_copy_item(movement.outputs[c], array_get_integer(movement.indices, i),
                            movement.inputs[c], i);
}
