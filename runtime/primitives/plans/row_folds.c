/* Reductions and scans over rows. */
#include "runtime/primitives/plans/row_folds.h"

#include "kernels/algorithms/rows/sizes.h"
#include "runtime/primitives/plans/keyed.h"
#include "runtime/primitives/plans/plans.h"

enum { SINGLE_ITEMS_ABREAST = 1024 };

static const struct view *take_input(struct job *job, struct rows *rows, const cltick_array *array,
                                     const char *map)
{
    return rows_array(job, rows, array,
                      (struct array_rule){.name = "input", .optional = map, .types = TYPES_ANY});
}

static void reduce_rows(struct job *job, struct rows rows, const cltick_reduce_rows_desc *desc)
{
    const struct view *input = take_input(job, &rows, &desc->input, desc->map);
    const struct view *indices = job_array(job, &desc->output_indices,
                                           &(struct array_rule){.name = "output_index",
                                                                .field = "output_indices",
                                                                .items = job->count,
                                                                .optional = true,
                                                                .written = true,
                                                                .filled = true,
                                                                RULE_OF_INDICES});
    const struct view *output = arithmetic_output(
        job, &desc->output, input,
        (struct array_rule){
            .items = job->count, .optional = view_present(indices), .filled = true});
    struct value_sizes sizes =
        arithmetic_plan_reduction(job, ARITHMETIC_OF(desc), input, output, &desc->output, indices);
    size_t items = rows_pass(job, &rows);
    view_must_hold(job, indices, rows.by_offsets ? items : rows.length);
    if (job->status)
        return;
    size_t long_row = job_shape(job, ALGORITHM_axis).long_row;
    if (rows.by_offsets || (rows.consecutive && rows.length >= long_row))
        segments_plan(job, input, items, sizes);
    else
        axis_plan(job, &rows, input, sizes, false);
}

void plan_ReduceRows(struct job *job, const cltick_reduce_rows_desc *desc)
{
    job_begin(job, desc, "reduce rows");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    struct rows rows = rows_take(job, &desc->rows, false);
    /* Single items are also rows that lie side by side, which a core takes in vectors. */
    if (job->target.cpu_engine && rows.consecutive && rows.length == 1)
        rows = rows_take(job, &(cltick_rows){.length = 1, .inner = SINGLE_ITEMS_ABREAST}, false);
    reduce_rows(job, rows, desc);
}

void plan_SegmentedReduce(struct job *job, const cltick_segmented_reduce_desc *desc)
{
    job_begin(job, desc, "segmented reduce");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    reduce_rows(job,
                rows_of_offsets(job, &desc->offsets, "offsets", desc->input_limit, "input_limit"),
                &(cltick_reduce_rows_desc){.input = desc->input,
                                           .output = desc->output,
                                           .op = desc->op,
                                           .custom_op = desc->custom_op,
                                           .map = desc->map,
                                           .preamble = desc->preamble,
                                           .operands = desc->operands,
                                           .operand_count = desc->operand_count,
                                           .build = desc->build});
}

static void describe_length(struct job *job, size_t length)
{
    cl_ulong pattern = 0;
    for (size_t k = 0; k < 64; k += length)
        pattern |= (cl_ulong)1 << k;
    job_argument(job, "length_reciprocal", CL_ULONG_MAX / length);
    job_argument(job, "row_pattern", pattern);
}

static void scan_consecutive(struct job *job, const struct rows *rows, size_t items,
                             struct fold fold, struct value_sizes sizes)
{
    if (!rows->by_offsets)
        describe_length(job, size_max(rows->length, 1));
    if (rows->by_offsets && !job->target.cpu_engine) {
        fold.takes_notes = true;
        fold.prelude_items = ROWS_TABLE_ENTRIES(items);
        job_region(job, "first_rows", fold.prelude_items * sizeof(cl_ulong));
    }
    job_argument(job, "rows", job->count);
    job_argument(job, "first_item", 0);
    job->count = job->arguments[ARGUMENT_COUNT] = items;
    keyed_scan_plan(job, "algorithms/rows/scan.cl", fold, sizes);
}

/* The columns of a matrix whose rows are one access wide are the components of one scan of wider
 * items, which is quicker still than a scan along an axis. */
static bool can_scan_as_vectors(const struct job *job, const struct rows *rows,
                                const struct view *input, const struct view *output,
                                struct value_sizes sizes)
{
    enum { MOST_VECTOR_BYTES = 16 };
    return !job->target.cpu_engine && !job->has_device_count && !job->snippets.text[SNIPPET_MAP] &&
           !job->snippets.text[SNIPPET_COMBINE] && job->count >= rows->inner &&
           rows->item_step == rows->inner && MOST_VECTOR_BYTES % (rows->inner * sizes.value) == 0 &&
           input->item_bytes && input->packed && output->packed;
}

static cltick_array as_vectors(cltick_array array, const struct view *view, size_t items)
{
    array.type = view->type;
    array.width = (cl_uint)(view->width * items);
    array.field_offset += array.offset * view->stride;
    array.offset = array.stride = 0;
    return array;
}

void plan_ScanRows(struct job *job, const cltick_scan_rows_desc *desc)
{
    job_begin(job, desc, "scan rows");
    struct rows rows = rows_take(job, &desc->rows, true);
    const struct view *input = take_input(job, &rows, &desc->input, desc->map);
    const struct view *output = arithmetic_output(
        job, &desc->output, input,
        (struct array_rule){.items = rows.needed, .filled = rows.dense, .may_equal = input});
    rows.span = size_min(rows.span, output->items);
    struct value_sizes sizes = arithmetic_plan(job, ARITHMETIC_OF(desc), input, output);
    size_t items = rows_pass(job, &rows);
    job_argument(job, "exclusive", desc->exclusive != CL_FALSE);
    if (job->status)
        return;
    if (rows_lie_together(&rows)) {
        scan_consecutive(job, &rows, items,
                         (struct fold){.algorithm = ALGORITHM_scan_rows,
                                       .label = "scan rows",
                                       .read = {input},
                                       .written = output,
                                       .count_is_read = rows.by_offsets},
                         sizes);
        return;
    }
    /* Vectors serve just one whole matrix, so a shorter call may go either way. */
    bool reserves = job->mode == JOB_RESERVING;
    bool takes_vectors = can_scan_as_vectors(job, &rows, input, output, sizes) &&
                         (reserves || job->count == rows.inner);
    if (takes_vectors)
        call_Scan(job, &(cltick_scan_desc){.count = rows.length,
                                           .input = as_vectors(desc->input, input, rows.inner),
                                           .output = as_vectors(desc->output, output, rows.inner),
                                           .op = desc->op,
                                           .exclusive = desc->exclusive});
    if (!takes_vectors || reserves)
        axis_plan(job, &rows, input, sizes, true);
}
