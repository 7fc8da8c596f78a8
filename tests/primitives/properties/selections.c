/* Compaction and its relatives. */
#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"

/* What picks the items: a mask, a predicate on the item, or a predicate on an operand array. */
struct picker {
    struct array *input;
    struct array *flags;
    cltick_array mask;
    const char *predicate, *preamble;
    union value limit;
    cl_ulong stored_limit;
    cltick_operand operand;
};

#define PREDICATE_FIELDS(picker)                                                                   \
    .input = (picker).input->view, .predicate = (picker).predicate, .preamble = (picker).preamble, \
    .operands = (picker).predicate ? &(picker).operand : NULL,                                     \
    .operand_count = (picker).predicate ? 1 : 0

static void picker_init(struct picker *picker, struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    *picker = (struct picker){.input = trial_input(trial, "input", variant->input, trial->count)};
    picker->flags = trial_input(trial, "mask", variant->mask, trial->count + 1);
    pattern_mask(picker->flags, &trial->random);
    /* With a preamble, the kernels' names are changed. */
    if (variant->predicate && variant->device_count.type)
        picker->preamble = "";
    if (!variant->predicate) {
        picker->mask = picker->flags->view;
    } else if (variant->mask.type) {
        picker->predicate = "flags[i]";
        picker->operand = (cltick_operand){.name = "flags",
                                           .array = picker->flags->view,
                                           .array_limit = CLTICK_LIMIT(picker->flags->length)};
    } else {
        cltick_type type = variant->input.type;
        pattern_keys(picker->input, &trial->random);
        picker->limit =
            trial->count ? array_get(picker->input, random_below(&trial->random, trial->count), 0)
                         : value_of(type, 0);
        value_store(type, &picker->stored_limit, picker->limit);
        picker->predicate = variant->input.width == 1 ? "x <= limit" : "x.s0 <= limit";
        picker->operand =
            (cltick_operand){.name = "limit", .value = &picker->stored_limit, .type = type};
    }
}

static bool picker_picks(const struct picker *picker, size_t item)
{
    if (picker->flags->layout.type)
        return array_get_integer(picker->flags, item) != 0;
    cltick_type type = picker->input->layout.type;
    union value x = array_get(picker->input, item, 0);
    return types[type].is_float ? x.real <= picker->limit.real
                                : value_order(type, x, picker->limit) <= 0;
}

/* The outputs that compaction, unique and run-length share. */
struct selection {
    struct array *items;
    struct array *indices;
    struct array *count;
    cltick_limit limit;
    size_t found;
};

#define SELECTION_FIELDS(selection)                                                                \
    .output = (selection).items->view, .output_count = (selection).count->view,                    \
    .output_limit = (selection).limit

static struct selection selection_new(struct trial *trial, const char *indices_name)
{
    const struct variant *variant = &trial->variant;
    size_t room = 0;
    struct selection selection = {.limit = trial_output_limit(trial, &room)};
    selection.items = trial_output(trial, "output", variant->output, room, variant->input);
    selection.indices = trial_counter(trial, indices_name, variant->indices, room);
    selection.count = trial_counter(trial, "output_count", variant->count, 1);
    return selection;
}

static void selection_add(struct selection *selection, const struct array *input, size_t item)
{
    array_copy_item(selection->items, selection->found, input, item);
    array_set_integer(selection->indices, selection->found++, item);
}

void try_Compact(struct trial *trial)
{
    struct picker picker;
    picker_init(&picker, trial);
    struct selection kept = selection_new(trial, "output_indices");
    trial_run(trial,
              &(cltick_compact_desc){PREDICATE_FIELDS(picker), SELECTION_FIELDS(kept),
                                     .mask = picker.mask, .output_indices = kept.indices->view});

    for (size_t i = 0; i < trial->covered; i++)
        if (picker_picks(&picker, i))
            selection_add(&kept, picker.input, i);
    array_set_integer(kept.count, 0, kept.found);
}

void try_Mask(struct trial *trial)
{
    struct picker picker;
    picker_init(&picker, trial);
    struct array *output =
        trial_output(trial, "output", trial->variant.output, trial->count, (struct layout){0});
    trial_run(trial, &(cltick_mask_desc){PREDICATE_FIELDS(picker), .output = output->view});

    for (size_t i = 0; i < trial->covered; i++)
        array_set_integer(output, i, picker_picks(&picker, i));
}

void try_Partition(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    struct picker picker;
    picker_init(&picker, trial);
    struct array *output =
        trial_output(trial, "output", variant->output, trial->count, variant->input);
    struct array *rejected =
        trial_output(trial, "output_rejected", variant->extra, trial->count, variant->input);
    struct array *count = trial_counter(trial, "output_count", variant->count, 1);
    trial_run(trial, &(cltick_partition_desc){
                         PREDICATE_FIELDS(picker), .mask = picker.mask, .output = output->view,
                         .output_rejected = rejected->view, .output_count = count->view});

    size_t next = 0;
    for (size_t i = 0; i < trial->covered; i++)
        if (picker_picks(&picker, i))
            array_copy_item(output, next++, picker.input, i);
    array_set_integer(count, 0, next);
    if (rejected->layout.type) {
        output = rejected;
        next = 0;
    }
    for (size_t i = 0; i < trial->covered; i++)
        if (!picker_picks(&picker, i))
            array_copy_item(output, next++, picker.input, i);
}

void try_Unique(struct trial *trial)
{
    struct array *input = trial_input(trial, "input", trial->variant.input, trial->count);
    pattern_runs(input, &trial->random);
    struct selection firsts = selection_new(trial, "output_indices");
    trial_run(trial, &(cltick_unique_desc){SELECTION_FIELDS(firsts), .input = input->view,
                                           .output_indices = firsts.indices->view});

    for (size_t i = 0; i < trial->covered; i++)
        if (array_starts_run(input, i))
            selection_add(&firsts, input, i);
    array_set_integer(firsts.count, 0, firsts.found);
}

void try_RunLength(struct trial *trial)
{
    struct array *input = trial_input(trial, "input", trial->variant.input, trial->count);
    pattern_runs(input, &trial->random);
    struct selection runs = selection_new(trial, "output_lengths");
    trial_run(trial, &(cltick_run_length_desc){SELECTION_FIELDS(runs), .input = input->view,
                                               .output_lengths = runs.indices->view});

    for (size_t i = 0, start = 0; i < trial->covered; i++) {
        if (array_starts_run(input, i)) {
            selection_add(&runs, input, i);
            start = i;
        }
        array_set_integer(runs.indices, runs.found - 1, i + 1 - start);
    }
    array_set_integer(runs.count, 0, runs.found);
}

/* Nothing is picked before a random place. */
void try_Find(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    struct array *items = variant->predicate
                              ? trial_input(trial, "input", variant->input, trial->count)
                              : trial_input(trial, "mask", variant->mask, trial->count);
    pattern_mask(items, &trial->random);
    for (size_t i = random_below(&trial->random, trial->count + trial->count / 4 + 1); i-- > 0;)
        array_set_integer(items, i, 0);
    struct array *index = trial_counter(trial, "output_index", variant->indices, 1);
    cltick_find_desc desc = {.output_index = index->view,
                             .predicate = variant->predicate ? "x != 0" : NULL};
    *(variant->predicate ? &desc.input : &desc.mask) = items->view;
    trial_run(trial, &desc);

    size_t first = 0;
    while (first < trial->covered && !array_get_integer(items, first))
        first++;
    array_set_integer(index, 0, first < trial->covered ? first : UINT64_MAX);
}
