/* Compaction and its relatives. */
#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"
#include "tests/primitives/properties/visits.h"

static struct array *source_new(struct trial *trial, const char *name, struct layout layout)
{
    return trial->variant.in_place
               ? trial_output(trial, name, layout, trial->count, (struct layout){0})
               : trial_input(trial, name, layout, trial->count);
}

/* An input and its output, which may be the same array. */
struct pair {
    struct array *output;
    /* The input as it was before the call. */
    struct array before;
    size_t room;
    cltick_column column;
};

static struct pair pair_new(struct trial *trial, struct array *input, struct layout layout,
                            size_t room)
{
    struct pair pair = {.output = input, .before = array_snapshot(input), .room = room};
    if (!trial->variant.in_place)
        pair.output = trial_output(trial, "output", layout, room, input->layout);
    pair.column = (cltick_column){input->view, pair.output->view};
    return pair;
}

static void pair_move(struct pair *pair, size_t to, size_t from)
{
    if (to < pair->room)
        array_copy_item(pair->output, to, &pair->before, from);
}

/* What picks the items: a mask, a predicate on the item, or a predicate on an operand array. */
struct picker {
    struct array *input;
    struct array *flags;
    cltick_array mask;
    const char *predicate, *preamble;
    union value limit;
    cl_ulong stored_limit;
    cltick_operand operands[2];
    size_t operand_count;
    struct array *visits;
    const char *statement;
};

#define PREDICATE_FIELDS(picker)                                                                   \
    .input = (picker).input->view, .predicate = (picker).predicate, .preamble = (picker).preamble, \
    STATEMENT_FIELDS(picker)
#define STATEMENT_FIELDS(picker)                                                                   \
    .operands = (picker).operand_count ? (picker).operands : NULL,                                 \
    .operand_count = (picker).operand_count

static void picker_init(struct picker *picker, struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    *picker = (struct picker){.input = source_new(trial, "input", variant->input)};
    picker->visits = visits_new(trial, picker->operands, &picker->operand_count);
    picker->statement = variant->statement ? VISIT_PREFIXES : NULL;
    picker->flags = trial_input(trial, "mask", variant->mask, trial->count + 1);
    pattern_mask(picker->flags, &trial->random);
    /* With a preamble, the kernels' names are changed. */
    if (variant->predicate && variant->device_count.type)
        picker->preamble = "";
    if (!variant->predicate) {
        picker->mask = picker->flags->view;
    } else if (variant->mask.type) {
        picker->predicate = "flags[i]";
        picker->operands[picker->operand_count++] =
            (cltick_operand){.name = "flags",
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
        picker->operands[picker->operand_count++] =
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

/* The outputs that the selections and run-length share. */
struct selection {
    struct pair items, values;
    struct array *indices;
    struct array *count;
    cltick_limit limit;
    size_t found;
};

#define SELECTION_FIELDS(selection)                                                                \
    .output = (selection).items.output->view, .output_count = (selection).count->view
#define COLUMN_FIELDS(selection)                                                                   \
    .columns = trial->variant.column ? &(selection).values.column : NULL,                          \
    .column_count = trial->variant.column

static struct selection selection_new(struct trial *trial, struct array *input,
                                      const char *indices_name)
{
    const struct variant *variant = &trial->variant;
    size_t room = trial->count;
    struct selection selection = {0};
    if (trial->primitive != PRIMITIVE_Partition)
        selection.limit = trial_output_limit(trial, &room);
    selection.items = pair_new(trial, input, variant->output, room);
    selection.values =
        pair_new(trial, source_new(trial, "column", variant->values), variant->values, room);
    selection.indices = trial_counter(trial, indices_name, variant->indices, room);
    selection.count = trial_counter(trial, "output_count", variant->count, 1);
    return selection;
}

static void selection_add(struct selection *selection, size_t item)
{
    pair_move(&selection->items, selection->found, item);
    pair_move(&selection->values, selection->found, item);
    array_set_integer(selection->indices, selection->found++, item);
}

/* Takes the next item, in order. */
static void selection_offer(struct selection *selection, const struct picker *picker, size_t item,
                            bool picked)
{
    visits_note(picker->visits, &selection->items.before, item, selection->found,
                selection->found + picked);
    if (picked)
        selection_add(selection, item);
}

static void selection_end(struct selection *selection)
{
    array_set_integer(selection->count, 0, selection->found);
    array_finish(&selection->items.before);
    array_finish(&selection->values.before);
}

void try_Compact(struct trial *trial)
{
    struct picker picker;
    picker_init(&picker, trial);
    struct selection kept = selection_new(trial, picker.input, "output_indices");
    trial_run(trial, &(cltick_compact_desc){
                         PREDICATE_FIELDS(picker), SELECTION_FIELDS(kept), COLUMN_FIELDS(kept),
                         .mask = picker.mask, .statement = picker.statement,
                         .output_indices = kept.indices->view, .output_limit = kept.limit});

    picker.input = &kept.items.before;
    for (size_t i = 0; i < trial->covered; i++)
        selection_offer(&kept, &picker, i, picker_picks(&picker, i));
    selection_end(&kept);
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
    struct selection picked = selection_new(trial, picker.input, "no indices");
    struct array *rejected =
        trial_output(trial, "output_rejected", variant->extra, trial->count, variant->input);
    trial_run(trial, &(cltick_partition_desc){PREDICATE_FIELDS(picker), SELECTION_FIELDS(picked),
                                              COLUMN_FIELDS(picked), .mask = picker.mask,
                                              .statement = picker.statement,
                                              .output_rejected = rejected->view});

    picker.input = &picked.items.before;
    for (size_t i = 0; i < trial->covered; i++)
        selection_offer(&picked, &picker, i, picker_picks(&picker, i));
    for (size_t i = 0, next = 0; i < trial->covered; i++) {
        if (picker_picks(&picker, i))
            continue;
        if (rejected->layout.type)
            array_copy_item(rejected, next, picker.input, i);
        else
            pair_move(&picked.items, picked.found + next, i);
        pair_move(&picked.values, picked.found + next++, i);
    }
    selection_end(&picked);
}

void try_Unique(struct trial *trial)
{
    struct picker picker = {.input = source_new(trial, "input", trial->variant.input)};
    picker.visits = visits_new(trial, picker.operands, &picker.operand_count);
    pattern_runs(picker.input, &trial->random);
    struct selection firsts = selection_new(trial, picker.input, "output_indices");
    trial_run(trial, &(cltick_unique_desc){
                         SELECTION_FIELDS(firsts), COLUMN_FIELDS(firsts), STATEMENT_FIELDS(picker),
                         .input = picker.input->view,
                         .statement = trial->variant.statement ? VISIT_PREFIXES : NULL,
                         .output_indices = firsts.indices->view, .output_limit = firsts.limit});

    for (size_t i = 0; i < trial->covered; i++)
        selection_offer(&firsts, &picker, i, array_starts_run(&firsts.items.before, i));
    selection_end(&firsts);
}

void try_RunLength(struct trial *trial)
{
    struct array *input = trial_input(trial, "input", trial->variant.input, trial->count);
    pattern_runs(input, &trial->random);
    struct selection runs = selection_new(trial, input, "output_lengths");
    trial_run(trial, &(cltick_run_length_desc){SELECTION_FIELDS(runs), .input = input->view,
                                               .output_lengths = runs.indices->view,
                                               .output_limit = runs.limit});

    for (size_t i = 0, start = 0; i < trial->covered; i++) {
        if (array_starts_run(input, i)) {
            selection_add(&runs, i);
            start = i;
        }
        array_set_integer(runs.indices, runs.found - 1, i + 1 - start);
    }
    selection_end(&runs);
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
