/* The primitives that pick items: by a mask, by a predicate, or as the first of a run. */
#include "runtime/primitives/plans/columns.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/scan.h"
#include "runtime/primitives/plans/tile_scan.h"

/* Both are counts, of a tile's items and of all. */
enum { SUM_BYTES = 2, CARRY_BYTES = 8 };

/* The most accesses in which a work-item may copy an item there. */
enum { LLVMPIPE_UNITS = 30000 };

enum selection_kind { COMPACTION, UNIQUE, PARTITION };

/* Any of the three descriptors. */
struct selection_desc {
    enum selection_kind kind;
    cltick_compact_desc common;
    cltick_array output_rejected;
};

struct selection {
    const cltick_compact_desc *desc;
    const char *label;
    const struct view *input, *mask, *output, *rejected, *indices, *total;
    struct columns columns;
    /* Picking reads the input. */
    bool inspects_input;
    bool partitions;
    /* Every item goes to `output`. */
    bool keeps_all;
    size_t capacity;
};

static const struct view *take_input(struct job *job, const cltick_array *array, bool inspected,
                                     bool optional)
{
    return job_array(
        job, array,
        &(struct array_rule){.name = "input",
                             .items = job->count,
                             .optional = optional,
                             .moved = !inspected,
                             .types = inspected && optional ? TYPES_ANY : TYPES_NUMBER});
}

static const struct view *take_output(struct job *job, const cltick_array *array, const char *name,
                                      const struct selection *selection, bool optional)
{
    const struct view *output =
        job_array(job, array,
                  &(struct array_rule){
                      .name = name,
                      .items = selection->capacity,
                      .optional = optional,
                      .written = true,
                      .filled = selection->keeps_all,
                      .counted = !selection->keeps_all && !(selection->partitions && optional),
                      .moved = true,
                      .like = selection->input,
                      .must_match = true,
                      .may_equal = array == &selection->desc->output ? selection->input : NULL});
    if (view_present(output) && !view_present(selection->input) && job->count)
        job_fail(job, CL_INVALID_MEM_OBJECT, "input.buffer: is NULL, but %s needs items", name);
    return output;
}

#define take_snippets(job, desc, input, statement)                                                 \
    job_snippets(job, &(struct snippets){.text = {[SNIPPET_PREAMBLE] = (desc)->preamble,           \
                                                  [SNIPPET_PREDICATE] = (desc)->predicate,         \
                                                  [SNIPPET_STATEMENT] = (statement)},              \
                                         .operands = (desc)->operands,                             \
                                         .operand_count = (desc)->operand_count,                   \
                                         .item = {(input)->type, (input)->width},                  \
                                         .build = (desc)->build})

static const struct view *take_mask(struct job *job, const cltick_array *array,
                                    const char *predicate)
{
    const struct view *mask = job_array(job, array,
                                        &(struct array_rule){.name = "mask",
                                                             .items = job->count,
                                                             .optional = true,
                                                             .types = TYPES_MASK,
                                                             .max_width = 1});
    if (view_present(mask) == (predicate != NULL))
        job_fail(job, CL_INVALID_VALUE, "mask, predicate: give exactly one of them");
    return mask;
}

static bool outputs_packed(const struct selection *selection)
{
    return selection->output->packed &&
           (!view_present(selection->rejected) || selection->rejected->packed);
}

/* Items that are one access wide are gathered before they are written. For others their places are.
 */
static bool stages_items(const struct job *job, const struct selection *selection, size_t unit)
{
    if (view_present(selection->indices) || selection->columns.count ||
        unit != selection->input->item_bytes)
        return false;
    return !job->target.cpu_engine || (selection->input->packed && outputs_packed(selection));
}

static enum algorithm emitting_algorithm(const struct job *job, const struct selection *selection,
                                         bool staged)
{
    if (!staged)
        return ALGORITHM_select_index;
    if (selection->input->item_bytes == 1)
        return ALGORITHM_select_narrow;
    bool picks_runs = !view_present(selection->mask) && !job->snippets.text[SNIPPET_PREDICATE];
    return picks_runs ? ALGORITHM_unique : ALGORITHM_select;
}

static void selection_plan(struct job *job, const struct selection *selection)
{
    if (job->status)
        return;
    bool moves = view_present(selection->output) && view_present(selection->input);
    size_t unit = moves ? size_min(selection->input->alignment, selection->output->alignment) : 1;
    if (view_present(selection->rejected))
        unit = size_min(unit, selection->rejected->alignment);
    if (moves && job->device->traits & DRIVER_LIMITS_LOOPS &&
        selection->input->item_bytes / unit > LLVMPIPE_UNITS)
        job_fail(job, CL_OUT_OF_RESOURCES,
                 "input.width: llvmpipe ends loops early, so it cannot select items of %zu bytes; "
                 "select their indices, and gather",
                 selection->input->item_bytes);
    bool staged = moves && stages_items(job, selection, unit);
    bool emits = moves || view_present(selection->indices) || selection->columns.count;
    bool needs_total = selection->partitions && (selection->keeps_all || selection->columns.count);
    bool reads_input = selection->inspects_input || staged || (moves && job->target.cpu_engine);

    job_define(job, "MOVES_ITEMS", moves);
    job_define(job, "UNIT_BYTES", unit);
    job_define(job, "STAGES_ITEMS", staged);
    job_define(job, "OUTPUTS_PACKED", outputs_packed(selection));
    job_define(job, "PARTITIONS", selection->partitions);
    job_argument(job, "capacity", selection->capacity);
    job_source(job, "algorithms/select/select.cl");
    fold_plan(
        job, &(struct fold){
                 .algorithm = emits ? emitting_algorithm(job, selection, staged) : ALGORITHM_reduce,
                 .mode = !emits        ? FOLD_TOTAL
                         : needs_total ? FOLD_THEN_SCAN
                                       : FOLD_SCAN,
                 .label = selection->label,
                 .read = {reads_input ? selection->input : NULL, selection->mask},
                 .sum_bytes = SUM_BYTES,
                 .carry_bytes = CARRY_BYTES,
                 .stage_bytes = !emits   ? 0
                                : staged ? unit
                                         : sizeof(cl_ushort),
                 .write_buffers = staged ? 1U + selection->partitions : 0,
                 .buffered_bytes = staged ? unit : 0,
             });
}

static bool has_outputs(const struct selection *selection)
{
    return view_present(selection->output) || view_present(selection->indices) ||
           view_present(selection->total) || selection->columns.count;
}

static void selection_take(struct job *job, struct selection *selection,
                           const struct selection_desc *whole)
{
    static const char *const labels[] = {"compact", "unique", "partition"};
    const cltick_compact_desc *desc = selection->desc = &whole->common;
    selection->label = labels[whole->kind];
    selection->inspects_input = desc->predicate || whole->kind == UNIQUE;
    selection->partitions = whole->kind == PARTITION;
    selection->keeps_all = selection->partitions && !array_given(&whole->output_rejected);
    bool needs_output = selection->partitions && !(selection->keeps_all && desc->column_count);

    selection->mask =
        whole->kind == UNIQUE ? &view_absent : take_mask(job, &desc->mask, desc->predicate);
    selection->input = take_input(job, &desc->input, selection->inspects_input || desc->statement,
                                  whole->kind != UNIQUE && !needs_output);
    take_snippets(job, desc, selection->input, desc->statement);
    selection->capacity =
        size_min(job_limit(job, "output_limit", desc->output_limit, job->count), job->count);
    selection->output = take_output(job, &desc->output, "output", selection, !needs_output);
    selection->rejected =
        take_output(job, &whole->output_rejected, "output_rejected", selection, true);
    selection->indices = job_picked_indices(job, &desc->output_indices, selection->capacity);
    selection->total = job_output_count(job, &desc->output_count);
    selection->columns = columns_take(job, desc->columns, desc->column_count,
                                      (struct column_rule){.input_items = job->count,
                                                           .output_items = selection->capacity,
                                                           .filled = selection->partitions,
                                                           .counted = !selection->partitions,
                                                           .may_work_in_place = true});
    if (!has_outputs(selection) && !desc->statement && job->count)
        job_fail(job, CL_INVALID_VALUE,
                 "output, output_indices, output_count: give at least one of them");
}

#define SHARED_FIELDS(desc)                                                                        \
    .count = (desc)->count, .device_count = (desc)->device_count, .input = (desc)->input,          \
    .output = (desc)->output, .output_count = (desc)->output_count,                                \
    .statement = (desc)->statement, .preamble = (desc)->preamble, .operands = (desc)->operands,    \
    .operand_count = (desc)->operand_count, .build = (desc)->build, .columns = (desc)->columns,    \
    .column_count = (desc)->column_count

static void call_selection(struct job *job, const struct selection_desc *whole)
{
    const cltick_compact_desc *desc = &whole->common;
    if (whole->kind == COMPACTION)
        call_Compact(job, desc);
    else if (whole->kind == UNIQUE)
        call_Unique(job, &(cltick_unique_desc){SHARED_FIELDS(desc),
                                               .output_indices = desc->output_indices,
                                               .output_limit = desc->output_limit});
    else
        call_Partition(job, &(cltick_partition_desc){SHARED_FIELDS(desc), .mask = desc->mask,
                                                     .predicate = desc->predicate,
                                                     .output_rejected = whole->output_rejected});
}

/* The statement runs first, in a pass of its own. Tiles would overwrite items that others have yet
 * to read, so an array that is its own output is read from a copy. */
static void plan_in_parts(struct job *job, const struct selection *selection,
                          const struct columns *items, struct selection_desc rest)
{
    const cltick_compact_desc *desc = selection->desc;
    if (desc->statement)
        job_call(job, plan_selection_statement, desc);
    if (!has_outputs(selection) && desc->statement)
        return;

    cltick_operand operands[CLTICK_MAX_OPERANDS];
    size_t count = 0;
    for (size_t k = 0; k < desc->operand_count; k++)
        if (!desc->operands[k].written)
            operands[count++] = desc->operands[k];
    rest.common.operands = count ? operands : NULL;
    rest.common.operand_count = count;
    rest.common.statement = NULL;

    cltick_column first, columns[CLTICK_MAX_COLUMNS];
    columns_detach(job, items, &desc->device_count, &first);
    columns_detach(job, &selection->columns, &desc->device_count, columns);
    rest.common.input = first.input;
    rest.common.columns = desc->columns ? columns : NULL;
    call_selection(job, &rest);
}

static void plan_selection(struct job *job, const struct selection_desc *desc)
{
    struct selection selection;
    selection_take(job, &selection, desc);
    if (job->status)
        return;
    cltick_column first = {desc->common.input, desc->common.output};
    struct columns items = {1, &first, {selection.input}, {selection.output}};
    if (desc->common.statement || columns_work_in_place(&items) ||
        columns_work_in_place(&selection.columns))
        plan_in_parts(job, &selection, &items, *desc);
    else
        selection_plan(job, &selection);
}

void plan_Compact(struct job *job, const cltick_compact_desc *desc)
{
    job_begin(job, desc, "compact");
    plan_selection(job, &(struct selection_desc){.kind = COMPACTION, .common = *desc});
}

void plan_Unique(struct job *job, const cltick_unique_desc *desc)
{
    job_begin(job, desc, "unique");
    plan_selection(job, &(struct selection_desc){.kind = UNIQUE,
                                                 .common = {SHARED_FIELDS(desc),
                                                            .output_indices = desc->output_indices,
                                                            .output_limit = desc->output_limit}});
}

void plan_Partition(struct job *job, const cltick_partition_desc *desc)
{
    job_begin(job, desc, "partition");
    plan_selection(job, &(struct selection_desc){.kind = PARTITION,
                                                 .common = {SHARED_FIELDS(desc), .mask = desc->mask,
                                                            .predicate = desc->predicate},
                                                 .output_rejected = desc->output_rejected});
}

void plan_Mask(struct job *job, const cltick_mask_desc *desc)
{
    job_begin(job, desc, "mask");
    if (!desc->predicate)
        job_fail(job, CL_INVALID_VALUE, "predicate: is NULL");
    const struct view *input = take_input(job, &desc->input, true, true);
    take_snippets(job, desc, input, NULL);
    const struct view *output =
        job_array(job, &desc->output,
                  &(struct array_rule){.name = "output",
                                       .items = desc->count,
                                       .written = true,
                                       .read_back = desc->output.type == CLTICK_BIT,
                                       .filled = true,
                                       .types = TYPES_MASK,
                                       .max_width = 1});
    if (job->status)
        return;

    /* A byte of bits has one writer. */
    struct tiling tiling =
        tiling_choose(job, &(struct fold){.algorithm = ALGORITHM_mask,
                                          .read = {input},
                                          .written = output,
                                          .least_pack = output->type == CLTICK_BIT ? 8 : 1});
    size_t tiles = tiling_count(job, &tiling, tiling.items);
    job_source(job, "algorithms/mask/mask.cl");
    job_step(job, (struct job_step){"mask", "mask", looping_groups(job, &tiling, tiles),
                                    tiling.shape.group, 0});
}

void plan_Find(struct job *job, const cltick_find_desc *desc)
{
    job_begin(job, desc, "find");
    const struct view *mask = take_mask(job, &desc->mask, desc->predicate);
    const struct view *input = take_input(job, &desc->input, desc->predicate, true);
    take_snippets(job, desc, input, NULL);
    if (!view_present(job_index_output(job, &desc->output_index, "output_index", 1, desc->count)))
        job_fail(job, CL_INVALID_MEM_OBJECT, "output_index.buffer: is NULL");
    if (job->status)
        return;

    job_source(job, "algorithms/find/find.cl");
    fold_plan(job, &(struct fold){.algorithm = ALGORITHM_find,
                                  .mode = FOLD_TOTAL,
                                  .label = "find",
                                  .read = {view_present(mask) ? mask : input},
                                  .sum_bytes = sizeof(cl_ulong),
                                  .carry_bytes = sizeof(cl_ulong)});
}
