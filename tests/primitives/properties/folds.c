/* Scans and reductions: plain, by key and over rows. */
#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"
#include "tests/primitives/properties/visits.h"

#include <string.h>

enum { MAX_WIDTH = 96, TABLE_LENGTH = 7 };

/* An operator and what it is applied to, both as descriptor fields and as serial code. */
struct fold {
    const struct variant *variant;
    struct layout result;
    struct array *input;
    struct array *table;
    union value factor;
    cl_ulong stored_factor;
    cltick_operand operands[4];
    struct array *visits;
    size_t operand_count;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    union value sum[MAX_WIDTH];
};

#define FOLD_FIELDS(fold)                                                                          \
    .input = (fold).input->view, .op = (fold).variant->op, .custom_op = (fold).custom_op,          \
    .map = (fold).map, .preamble = (fold).preamble,                                                \
    .operands = (fold).operand_count ? (fold).operands : NULL,                                     \
    .operand_count = (fold).operand_count

/* Neither commutes. Scalars take the last non-zero item. Wider items, of three or more unsigned
 * components, multiply like upper triangular 3x3 matrices. */
static void choose_custom_op(struct fold *fold)
{
    cl_uint width = fold->result.width;
    bool is_vector = width == 3 || width == 4 || width == 8 || width == 16;
    if (width == 1) {
        static const cl_uint one = 1;
        fold->operands[fold->operand_count++] =
            (cltick_operand){.name = "one", .value = &one, .type = CLTICK_U32};
        fold->custom_op =
            (cltick_custom_op){.combine = "b != one - 1 ? b : a", .identity = "one - 1"};
    } else if (is_vector) {
        fold->custom_op = (cltick_custom_op){.combine = "chain(a, b)", .identity = "(result_t)(0)"};
        fold->preamble = "result_t chain(result_t a, result_t b)\n"
                         "{ result_t r = a + b; r.s2 += (ulong)a.s0 * b.s1; return r; }";
    } else {
        fold->custom_op = (cltick_custom_op){.combine = "chain(a, b)", .identity = "nothing()"};
        fold->preamble = "#define WIDTH (sizeof r.s / sizeof r.s[0])\n"
                         "result_t nothing(void)\n"
                         "{ result_t r; for (uint k = 0; k < WIDTH; k++) r.s[k] = 0; return r; }\n"
                         "result_t chain(result_t a, result_t b)\n"
                         "{ result_t r;\n"
                         "  for (uint k = 0; k < WIDTH; k++) r.s[k] = a.s[k] + b.s[k];\n"
                         "  r.s[2] += (ulong)a.s[0] * b.s[1]; return r; }";
    }
}

/* For scalars that are unsigned or floats, since the snippet's own arithmetic must not overflow. */
static void choose_map(struct fold *fold, struct trial *trial)
{
    cltick_type type = fold->result.type;
    fold->table = trial_input(trial, "table", (struct layout){type, 1, false}, TABLE_LENGTH);
    pattern_operands(fold->table, CLTICK_SUM, type, &trial->random);
    fold->factor = value_of(type, 1 + (int64_t)random_below(&trial->random, 3));
    value_store(type, &fold->stored_factor, fold->factor);
    fold->operands[fold->operand_count++] = (cltick_operand){
        .name = "table", .array = fold->table->view, .array_limit = CLTICK_LIMIT(TABLE_LENGTH)};
    fold->operands[fold->operand_count++] =
        (cltick_operand){.name = "factor", .value = &fold->stored_factor, .type = type};
    fold->preamble = "";
    fold->map = fold->input->layout.type ? "(result_t)x * factor + table[i % 7]" : "table[i % 7]";
}

static void fold_restart(struct fold *fold)
{
    for (size_t k = 0; k < fold->result.width; k++)
        fold->sum[k] = value_identity(fold->result.type, fold->variant->op);
}

static void fold_init(struct fold *fold, struct trial *trial, size_t length)
{
    const struct variant *variant = &trial->variant;
    *fold = (struct fold){.variant = variant,
                          .result = variant->output.type ? variant->output : variant->input};
    fold->input = variant->in_place
                      ? trial_output(trial, "input", variant->input, length, (struct layout){0})
                      : trial_input(trial, "input", variant->input, length);
    if (variant->custom && fold->result.width == 1)
        pattern_mask(fold->input, &trial->random);
    else
        pattern_operands(fold->input, variant->op, fold->result.type, &trial->random);
    if (variant->custom)
        choose_custom_op(fold);
    if (variant->map)
        choose_map(fold, trial);
    fold->visits = visits_new(trial, fold->operands, &fold->operand_count);
    fold_restart(fold);
}

static struct array *fold_output(struct fold *fold, struct trial *trial, const char *name,
                                 struct layout layout, size_t length, struct layout implied)
{
    struct array *array = fold->variant->in_place && strcmp(name, "output") == 0
                              ? fold->input
                              : trial_output(trial, name, layout, length, implied);
    array->computed = true;
    return array;
}

static union value fold_component(const struct fold *fold, size_t item, size_t k)
{
    cltick_type from = fold->input->layout.type;
    cltick_type type = fold->result.type;
    union value x =
        from ? value_convert(from, type, array_get(fold->input, item, k)) : value_of(type, 0);
    if (!fold->map)
        return x;
    return value_combine(type, CLTICK_SUM, value_combine(type, CLTICK_PRODUCT, x, fold->factor),
                         array_get(fold->table, item % TABLE_LENGTH, 0));
}

static void fold_add(struct fold *fold, size_t item)
{
    cltick_type type = fold->result.type;
    if (fold->variant->custom && fold->result.width == 1) {
        union value x = fold_component(fold, item, 0);
        fold->sum[0] = x.integer ? x : fold->sum[0];
        return;
    }
    if (fold->variant->custom)
        fold->sum[2].integer += fold->sum[0].integer * fold_component(fold, item, 1).integer;
    for (size_t k = 0; k < fold->result.width; k++)
        fold->sum[k] =
            value_combine(type, fold->variant->op, fold->sum[k], fold_component(fold, item, k));
}

static void store_item(struct array *array, size_t item, const union value *components)
{
    for (size_t k = 0; k < array->layout.width; k++)
        array_set(array, item, k, components[k]);
}

/* Reads the item before it writes, for scans in place. */
static void fold_scan_item(struct fold *fold, struct array *output, size_t item, bool exclusive)
{
    union value before[MAX_WIDTH];
    before[0] = fold->sum[0];
    for (size_t k = 1; k < fold->result.width; k++)
        before[k] = fold->sum[k];
    fold_add(fold, item);
    visits_note(fold->visits, fold->input, item, before[0].integer, fold->sum[0].integer);
    store_item(output, item, exclusive ? before : fold->sum);
}

void try_Scan(struct trial *trial)
{
    struct fold fold;
    fold_init(&fold, trial, trial->count);
    const struct variant *variant = &trial->variant;
    struct array *output =
        fold_output(&fold, trial, "output", variant->output, trial->count, variant->input);
    struct array *total = fold_output(&fold, trial, "total", variant->extra, 1, (struct layout){0});
    struct array initial;
    array_init(&initial, (struct layout){fold.result.type, fold.result.width, false}, 1, 0,
               &trial->random);
    pattern_operands(&initial, variant->op, fold.result.type, &trial->random);
    cltick_scan_desc desc = {FOLD_FIELDS(fold),
                             .output = output->view,
                             .total = total->view,
                             .statement = variant->statement ? VISIT_PREFIXES : NULL,
                             .exclusive = random_one_in(&trial->random, 2),
                             .initial =
                                 random_one_in(&trial->random, 3) ? array_item(&initial, 0) : NULL};
    trial_run(trial, &desc);

    for (size_t k = 0; desc.initial && k < fold.result.width; k++)
        fold.sum[k] = array_get(&initial, 0, k);
    array_finish(&initial);
    for (size_t i = 0; i < trial->covered; i++)
        fold_scan_item(&fold, output, i, desc.exclusive);
    store_item(total, 0, fold.sum);
}

void try_Transform(struct trial *trial)
{
    struct fold fold;
    fold_init(&fold, trial, trial->count);
    const struct variant *variant = &trial->variant;
    struct array *output =
        fold_output(&fold, trial, "output", variant->output, trial->count, variant->input);
    trial_run(trial, &(cltick_transform_desc){.input = fold.input->view,
                                              .output = output->view,
                                              .map = fold.map,
                                              .statement = variant->statement ? VISIT_ITEM : NULL,
                                              .preamble = fold.preamble,
                                              .operands = fold.operand_count ? fold.operands : NULL,
                                              .operand_count = fold.operand_count});

    for (size_t i = 0; i < trial->covered; i++) {
        visits_note(fold.visits, fold.input, i, 0, 0);
        for (size_t k = 0; k < fold.result.width; k++)
            array_set(output, i, k, fold_component(&fold, i, k));
    }
}

void try_Reduce(struct trial *trial)
{
    struct fold fold;
    fold_init(&fold, trial, trial->count);
    const struct variant *variant = &trial->variant;
    struct array *output = fold_output(&fold, trial, "output", variant->output, 1, variant->input);
    struct array *index = trial_counter(trial, "output_index", variant->indices, 1);
    trial_run(trial, &(cltick_reduce_desc){FOLD_FIELDS(fold), .output = output->view,
                                           .output_index = index->view});

    for (size_t i = 0; i < trial->covered; i++)
        fold_add(&fold, i);
    store_item(output, 0, fold.sum);
    array_set_integer(index, 0, UINT64_MAX);
    for (size_t i = trial->covered; index->length && i-- > 0;)
        if (value_order(fold.result.type, fold_component(&fold, i, 0), fold.sum[0]) == 0)
            array_set_integer(index, 0, i);
}

void try_ReduceByKey(struct trial *trial)
{
    struct fold fold;
    fold_init(&fold, trial, trial->count);
    const struct variant *variant = &trial->variant;
    struct array *keys = trial_input(trial, "keys", variant->keys, trial->count);
    pattern_runs(keys, &trial->random);
    size_t room = 0;
    cltick_limit limit = trial_output_limit(trial, &room);
    struct array *output =
        fold_output(&fold, trial, "output", variant->output, room, variant->input);
    struct array *firsts = trial_output(trial, "output_keys", variant->extra, room, variant->keys);
    struct array *count = trial_counter(trial, "output_count", variant->count, 1);
    trial_run(trial,
              &(cltick_reduce_by_key_desc){FOLD_FIELDS(fold), .keys = keys->view,
                                           .output = output->view, .output_keys = firsts->view,
                                           .output_count = count->view, .output_limit = limit});

    size_t runs = 0;
    for (size_t i = 0; i < trial->covered; i++) {
        if (array_starts_run(keys, i)) {
            array_copy_item(firsts, runs++, keys, i);
            fold_restart(&fold);
        }
        fold_add(&fold, i);
        store_item(output, runs - 1, fold.sum);
    }
    array_set_integer(count, 0, runs);
}

void try_ScanByKey(struct trial *trial)
{
    struct fold fold;
    fold_init(&fold, trial, trial->count);
    const struct variant *variant = &trial->variant;
    struct array *keys = trial_input(trial, "keys", variant->keys, trial->count);
    pattern_runs(keys, &trial->random);
    struct array *output =
        fold_output(&fold, trial, "output", variant->output, trial->count, variant->input);
    bool exclusive = random_one_in(&trial->random, 2);
    trial_run(trial, &(cltick_scan_by_key_desc){FOLD_FIELDS(fold), .keys = keys->view,
                                                .output = output->view, .exclusive = exclusive});

    for (size_t i = 0; i < trial->covered; i++) {
        if (array_starts_run(keys, i))
            fold_restart(&fold);
        fold_scan_item(&fold, output, i, exclusive);
    }
}

/* Empty, short and very uneven segments. Returns the last offset. */
static size_t fill_offsets(struct array *offsets, struct random *random)
{
    enum { ITEM_BUDGET = 100000 };
    size_t typical =
        1 + (random_below(random, ITEM_BUDGET / offsets->length + 3) >> random_below(random, 8));
    size_t giant = random_one_in(random, 3) ? random_below(random, offsets->length) : 0;
    size_t offset = random_below(random, 3);
    for (size_t s = 0; s < offsets->length; s++) {
        if (s > 0)
            offset += random_below(random, s == giant ? ITEM_BUDGET : typical + 1);
        array_set_integer(offsets, s, offset);
    }
    return offset;
}

void try_SegmentedReduce(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    struct array *offsets = trial_input(trial, "offsets", variant->keys, trial->count + 1);
    size_t items = fill_offsets(offsets, &trial->random) + 1;
    if (random_one_in(&trial->random, 4))
        items -= random_below(&trial->random, items);
    struct fold fold;
    fold_init(&fold, trial, items);
    struct array *output =
        fold_output(&fold, trial, "output", variant->output, trial->count, variant->input);
    bool ends_with_buffer = fold.input->view.buffer && variant->input.type != CLTICK_BIT;
    cltick_limit limit = ends_with_buffer && random_one_in(&trial->random, 2) ? (cltick_limit){0}
                                                                              : CLTICK_LIMIT(items);
    trial_run(trial,
              &(cltick_segmented_reduce_desc){FOLD_FIELDS(fold), .input_limit = limit,
                                              .offsets = offsets->view, .output = output->view});

    for (size_t s = 0; s < trial->covered; s++) {
        fold_restart(&fold);
        size_t end = array_get_integer(offsets, s + 1);
        for (size_t i = array_get_integer(offsets, s); i < end && i < items; i++)
            fold_add(&fold, i);
        store_item(output, s, fold.sum);
    }
}

/* The rows of a trial, and how many items their arrays have. */
struct test_rows {
    cltick_rows desc;
    struct array *offsets;
    size_t items;
};

static size_t row_length(const struct test_rows *rows, size_t r)
{
    if (!rows->offsets->layout.type)
        return rows->desc.length;
    size_t begin = array_get_integer(rows->offsets, r),
           end = array_get_integer(rows->offsets, r + 1);
    end = end < rows->items ? end : rows->items;
    return end > begin ? end - begin : 0;
}

static size_t row_place(const struct test_rows *rows, size_t r, size_t k)
{
    if (rows->offsets->layout.type)
        return array_get_integer(rows->offsets, r) + k;
    size_t inner = rows->desc.inner ? rows->desc.inner : 1;
    size_t step = rows->desc.item_step ? rows->desc.item_step : inner;
    size_t outer = rows->desc.outer_step ? rows->desc.outer_step : rows->desc.length * step;
    return r / inner * outer + r % inner + k * step;
}

/* Offsets if the variant has `keys`, and otherwise a length. */
static struct test_rows make_rows(struct trial *trial)
{
    enum { ITEM_BUDGET = 100000 };
    struct random *random = &trial->random;
    struct test_rows rows = {
        .offsets = trial_input(trial, "offsets", trial->variant.keys, trial->count + 1)};
    if (trial->variant.keys.type) {
        rows.items = fill_offsets(rows.offsets, random) + 1;
        if (random_one_in(random, 4))
            rows.items -= random_below(random, rows.items);
        rows.desc =
            (cltick_rows){.offsets = rows.offsets->view, .item_limit = CLTICK_LIMIT(rows.items)};
        return rows;
    }
    size_t most = ITEM_BUDGET / (trial->count + 1) + 3;
    rows.desc.length =
        random_one_in(random, 16) ? 0 : 1 + (random_below(random, most) >> random_below(random, 4));
    if (trial->variant.axis) {
        size_t inner = rows.desc.inner =
            1 + (random_below(random, trial->count + 1) >> random_below(random, 12));
        if (inner == 1 || random_one_in(random, 3))
            rows.desc.item_step = inner + random_below(random, 3);
        if (rows.desc.item_step)
            rows.desc.outer_step =
                rows.desc.length * rows.desc.item_step + 1 + random_below(random, 3);
    }
    for (size_t r = 0; rows.desc.length && r < trial->count; r++)
        if (row_place(&rows, r, rows.desc.length - 1) >= rows.items)
            rows.items = row_place(&rows, r, rows.desc.length - 1) + 1;
    return rows;
}

void try_ReduceRows(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    struct test_rows rows = make_rows(trial);
    struct fold fold;
    fold_init(&fold, trial, rows.items);
    struct array *output =
        fold_output(&fold, trial, "output", variant->output, trial->count, variant->input);
    struct array *indices = trial_counter(trial, "output_indices", variant->indices, trial->count);
    trial_run(trial,
              &(cltick_reduce_rows_desc){FOLD_FIELDS(fold), .rows = rows.desc,
                                         .output = output->view, .output_indices = indices->view});

    for (size_t r = 0; r < trial->covered; r++) {
        fold_restart(&fold);
        for (size_t k = 0; k < row_length(&rows, r); k++)
            fold_add(&fold, row_place(&rows, r, k));
        store_item(output, r, fold.sum);
        array_set_integer(indices, r, UINT64_MAX);
        for (size_t k = row_length(&rows, r); indices->layout.type && k-- > 0;)
            if (value_order(fold.result.type, fold_component(&fold, row_place(&rows, r, k), 0),
                            fold.sum[0]) == 0)
                array_set_integer(indices, r, k);
    }
}

void try_ScanRows(struct trial *trial)
{
    const struct variant *variant = &trial->variant;
    struct test_rows rows = make_rows(trial);
    struct fold fold;
    fold_init(&fold, trial, rows.items);
    struct array *output =
        fold_output(&fold, trial, "output", variant->output, rows.items, variant->input);
    bool exclusive = random_one_in(&trial->random, 2);
    trial_run(trial, &(cltick_scan_rows_desc){FOLD_FIELDS(fold), .rows = rows.desc,
                                              .output = output->view, .exclusive = exclusive});

    for (size_t r = 0; r < trial->covered; r++) {
        fold_restart(&fold);
        for (size_t k = 0; k < row_length(&rows, r); k++)
            fold_scan_item(&fold, output, row_place(&rows, r, k), exclusive);
    }
}
