/* Search and merge. */
#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"

#include <stdlib.h>
#include <string.h>

static int key_order(const struct variant *variant, union value a, union value b)
{
    int order = value_order(variant->input.type, a, b);
    return variant->descending ? -order : order;
}

struct sorted_key {
    const struct variant *variant;
    unsigned char bytes[8];
    union value value;
};

static int compare_keys(const void *a, const void *b)
{
    const struct sorted_key *first = a, *second = b;
    return key_order(first->variant, first->value, second->value);
}

/* `length` keys, of which the first `sorted` are in order. */
static struct array *sorted_input(struct trial *trial, const char *name, size_t length,
                                  size_t sorted)
{
    struct array *array = trial_input(trial, name, trial->variant.input, length);
    pattern_keys(array, &trial->random);
    size_t size = types[array->layout.type].size;
    struct sorted_key *keys = calloc(sorted + 1, sizeof *keys);
    if (!keys)
        abort();
    for (size_t i = 0; i < sorted; i++) {
        keys[i] = (struct sorted_key){.variant = &trial->variant, .value = array_get(array, i, 0)};
        memcpy(keys[i].bytes, array_item(array, i), size);
    }
    qsort(keys, sorted, sizeof *keys, compare_keys);
    for (size_t i = 0; i < sorted; i++)
        memcpy(array_item(array, i), keys[i].bytes, size);
    free(keys);
    return array;
}

/* The second count, and what its device count leaves of it. */
struct second_count {
    size_t count, covered;
    cltick_array device_count;
};

static struct second_count choose_second_count(struct trial *trial)
{
    struct random *random = &trial->random;
    size_t count = random_below(random, random_one_in(random, 8) ? 40000 : trial->covered + 3);
    count >>= random_one_in(random, 3) ? random_below(random, 16) : 0;
    struct array *stored = trial_input(trial, "second count", trial->variant.device_count, 1);
    size_t number = random_below(random, 2 * count + 1);
    array_set_integer(stored, 0, number);
    return (struct second_count){count, stored->layout.type && number < count ? number : count,
                                 stored->view};
}

/* How many keys have an order against the needle that is below `bound`. Without `needles`, needle i
 * is the number i, which the keys' type may not hold. */
static size_t count_before(const struct trial *trial, const struct array *keys, size_t key_count,
                           const struct array *needles, size_t i, int bound)
{
    const struct variant *variant = &trial->variant;
    size_t low = 0;
    for (size_t high = key_count; low < high;) {
        size_t middle = (low + high) / 2;
        union value key = array_get(keys, middle, 0);
        cltick_type wide = types[variant->input.type].is_signed ? CLTICK_I64 : CLTICK_U64;
        int order = needles->layout.type
                        ? value_order(variant->input.type, key, array_get(needles, i, 0))
                        : value_order(wide, key, (union value){.integer = i});
        if ((variant->descending ? -order : order) < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `input` has the keys, `keys` the needles, and `indices` and `extra` the bounds. */
void try_Search(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    struct second_count size = choose_second_count(trial);
    struct array *keys = sorted_input(trial, "keys", size.count, size.covered);
    struct array *needles = trial_input(trial, "input", variant->keys, trial->count);
    /* Needles that follow the keys take a path of their own. */
    bool follow = random_one_in(&trial->random, 2);
    if (needles->layout.type)
        pattern_keys(needles, &trial->random);
    for (size_t i = 0; size.count && i < needles->length;
         i += 1 + random_one_in(&trial->random, follow ? 999 : 2))
        array_copy_item(needles, i, keys,
                        follow ? (uint64_t)i * size.count / needles->length
                               : random_below(&trial->random, size.count));
    struct array *lower = trial_counter(trial, "output_lower", variant->indices, trial->count);
    struct array *upper = trial_counter(trial, "output_upper", variant->extra, trial->count);
    trial_run(trial, &(cltick_search_desc){.input = needles->view,
                                           .keys = keys->view,
                                           .key_count = size.count,
                                           .device_key_count = size.device_count,
                                           .output_lower = lower->view,
                                           .output_upper = upper->view,
                                           .descending = variant->descending});

    for (size_t i = 0; i < trial->covered; i++) {
        if (lower->layout.type)
            array_set_integer(lower, i, count_before(trial, keys, size.covered, needles, i, 0));
        if (upper->layout.type)
            array_set_integer(upper, i, count_before(trial, keys, size.covered, needles, i, 1));
    }
}

void try_Merge(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    struct second_count others = choose_second_count(trial);
    size_t room = trial->count + others.count;
    struct array *first = sorted_input(trial, "input", trial->count, trial->covered);
    struct array *second = sorted_input(trial, "other_input", others.count, others.covered);
    struct array *values = trial_input(trial, "values_input", variant->values, trial->count);
    struct array *other_values =
        trial_input(trial, "other_values_input", variant->values, others.count);
    struct array *output = trial_output(trial, "output", variant->output, room, variant->input);
    struct array *merged_values =
        trial_output(trial, "values_output", variant->extra, room, variant->values);
    struct array *indices = trial_counter(trial, "output_indices", variant->indices, room);
    struct array *count = trial_counter(trial, "output_count", variant->count, 1);
    trial_run(trial, &(cltick_merge_desc){.input = first->view,
                                          .values_input = values->view,
                                          .other_count = others.count,
                                          .other_device_count = others.device_count,
                                          .other_input = second->view,
                                          .other_values_input = other_values->view,
                                          .output = output->view,
                                          .values_output = merged_values->view,
                                          .output_indices = indices->view,
                                          .output_count = count->view,
                                          .descending = variant->descending});

    size_t total = trial->covered + others.covered;
    for (size_t i = 0, j = 0; i + j < total;) {
        bool is_other = i == trial->covered ||
                        (j < others.covered &&
                         key_order(variant, array_get(second, j, 0), array_get(first, i, 0)) < 0);
        array_copy_item(output, i + j, is_other ? second : first, is_other ? j : i);
        array_copy_item(merged_values, i + j, is_other ? other_values : values, is_other ? j : i);
        array_set_integer(indices, i + j, is_other ? trial->count + j : i);
        *(is_other ? &j : &i) += 1;
    }
    array_set_integer(count, 0, total);
}
