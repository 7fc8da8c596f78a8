/* A caller's snippets might read anything, so they never run on a trial's items. A trial leaves out
 * the map and the operator's own text, and has this predicate. */
#include "runtime/primitives/check/known_answers.h"

#include "runtime/primitives/check/sort_answers.h"
#include "runtime/primitives/check/trial.h"

#define PREDICATE "(uint)i % 3 == 1"

#define INPUT(field, items) trial_array(trial, &desc.field, #field, items, 0)
#define OUTPUT(field, items) trial_array(trial, &desc.field, #field, items, TRIAL_OUTPUT)
#define OPTIONAL(field, items)                                                                     \
    trial_array(trial, &desc.field, #field, items, TRIAL_OUTPUT | TRIAL_OPTIONAL)
#define USUAL(field, items)                                                                        \
    trial_array(trial, &desc.field, #field, items, TRIAL_OUTPUT | TRIAL_USUAL)

static cltick_op operator_of(const struct trial *trial)
{
    size_t op = job_find_define(trial->job, "OP");
    return op <= CLTICK_XOR ? (cltick_op)op : CLTICK_SUM;
}

/* TRIAL_ANY stands for the identity. */
static cl_long combine(cltick_op op, cl_long a, cl_long b)
{
    const cl_long results[] = {a + b, a * b, a < b ? a : b, a > b ? a : b, a & b, a | b, a ^ b};
    return a == TRIAL_ANY ? b : results[op];
}

/* Sums and products stay small enough for halves. */
static const cl_long *operands_for(struct trial *trial, cltick_array *slot, cltick_op op)
{
    const char *field = trial->job->snippets.text[SNIPPET_MAP] ? "output" : "input";
    struct trial_array *input = trial_array(trial, slot, field, trial->count, 0);
    for (size_t i = 0; i < trial->count; i++) {
        cl_long *value = &input->values[i];
        *value = op == CLTICK_SUM       ? (i + (size_t)*value) % 29 == 1
                 : op == CLTICK_PRODUCT ? (1 + (i % 9001 == 7)) % input->bound
                                        : *value % 100;
    }
    return input->values;
}

/* Short runs, and then some that span tiles. */
static const cl_long *runs_for(struct trial *trial, cltick_array *slot, const char *field)
{
    cl_long *keys = trial_array(trial, slot, field, trial->count, 0)->values;
    for (size_t i = 0; i < trial->count; i++)
        keys[i] = (cl_long)((i < trial->count / 2 ? i / 3 - i / 7 : i / 5003) % 100);
    return keys;
}

static bool begins_run(const cl_long *keys, size_t i)
{
    return !i || (keys && keys[i] != keys[i - 1]);
}

/* Gives the last run's total. */
static cl_long scan_runs(const struct trial *trial, cltick_op op, const cl_long *keys,
                         const cl_long *input, cl_long *output)
{
    cl_long running = TRIAL_ANY;
    for (size_t i = 0; i < trial->count; i++) {
        cl_long before = begins_run(keys, i) ? TRIAL_ANY : running;
        running = combine(op, before, input[i]);
        output[i] = trial->is_long ? running : before;
    }
    return running;
}

static enum verdict describe_Scan(struct trial *trial)
{
    cltick_scan_desc desc = {.op = operator_of(trial), .exclusive = !trial->is_long};
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    cl_long total = scan_runs(trial, desc.op, NULL, input, OUTPUT(output, trial->count)->values);
    OPTIONAL(total, 1)->values[0] = total;
    return trial_call(trial, &desc);
}

static enum verdict describe_ScanByKey(struct trial *trial)
{
    cltick_scan_by_key_desc desc = {.op = operator_of(trial), .exclusive = !trial->is_long};
    const cl_long *keys = runs_for(trial, &desc.keys, "keys");
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    scan_runs(trial, desc.op, keys, input, OUTPUT(output, trial->count)->values);
    return trial_call(trial, &desc);
}

static enum verdict describe_Reduce(struct trial *trial)
{
    cltick_reduce_desc desc = {.op = operator_of(trial)};
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    cl_long *index = OPTIONAL(output_index, 1)->values;
    cl_long *total = (desc.output_index.type ? OPTIONAL(output, 1) : OUTPUT(output, 1))->values;
    for (size_t i = 0; i < trial->count; i++) {
        cl_long next = combine(desc.op, *total, input[i]);
        *index = next != *total ? (cl_long)i : *index;
        *total = next;
    }
    return trial_call(trial, &desc);
}

static enum verdict describe_SegmentedReduce(struct trial *trial)
{
    cltick_segmented_reduce_desc desc = {.op = operator_of(trial),
                                         .input_limit = CLTICK_LIMIT(trial->count)};
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    struct trial_rows rows = trial_offsets(trial, &desc.offsets, "offsets");
    desc.count = rows.count;
    cl_long *output = OUTPUT(output, desc.count)->values;
    for (size_t s = 0; s < desc.count; s++)
        for (cl_long i = rows.offsets[s]; i < rows.offsets[s + 1]; i++)
            output[s] = combine(desc.op, output[s], input[i]);
    return trial_call(trial, &desc);
}

/* Other numbers of columns might be scanned as vectors, or be kept in a core's registers. */
static size_t columns_for(const struct job *job)
{
    enum { ON_GROUPS = 5, MANY_ON_CORES = 67 };
    size_t few = job_find_define(job, "FEW_ABREAST");
    return job_find_define(job, "ROWS_CONSECUTIVE") ? 1
           : !job->target.cpu_engine                ? ON_GROUPS
           : few                                    ? size_max(few, 2)
                                                    : MANY_ON_CORES;
}

/* Longer rows would leave the program for short ones, or be reduced as segments. */
static size_t longest_row_for(const struct job *job)
{
    enum { BELOW_SEGMENTS = 13 };
    size_t at_once = job_find_define(job, "AT_ONCE");
    if (job_find_define(job, "ROWS_EACH"))
        return at_once - 1;
    return at_once && job_find_define(job, "ROWS_CONSECUTIVE") ? BELOW_SEGMENTS : SIZE_MAX;
}

/* Rows that take the job's kernels. */
static struct trial_rows rows_for(struct trial *trial, cltick_rows *slot)
{
    size_t inner = columns_for(trial->job);
    size_t length = size_min(longest_row_for(trial->job), trial->count / size_max(inner, 2));
    return trial_rows(trial, slot, size_max(length, 1), inner);
}

static enum verdict describe_ReduceRows(struct trial *trial)
{
    cltick_reduce_rows_desc desc = {.op = operator_of(trial)};
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    struct trial_rows rows = rows_for(trial, &desc.rows);
    desc.count = rows.count;
    cl_long *indices = OPTIONAL(output_indices, rows.count)->values;
    cl_long *output =
        (desc.output_indices.type ? OPTIONAL(output, rows.count) : OUTPUT(output, rows.count))
            ->values;
    for (size_t r = 0; r < rows.count; r++) {
        for (size_t k = 0; k < trial_row_length(rows, r); k++) {
            cl_long next = combine(desc.op, output[r], input[trial_row_place(rows, r, k)]);
            indices[r] = next != output[r] ? (cl_long)k : indices[r];
            output[r] = next;
        }
    }
    return trial_call(trial, &desc);
}

static enum verdict describe_ScanRows(struct trial *trial)
{
    cltick_scan_rows_desc desc = {.op = operator_of(trial)};
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    struct trial_rows rows = rows_for(trial, &desc.rows);
    desc.count = rows.count;
    cl_long *output = OUTPUT(output, trial->count)->values;
    for (size_t r = 0; r < rows.count; r++) {
        cl_long running = TRIAL_ANY;
        for (size_t k = 0; k < trial_row_length(rows, r); k++)
            output[trial_row_place(rows, r, k)] = running =
                combine(desc.op, running, input[trial_row_place(rows, r, k)]);
    }
    return trial_call(trial, &desc);
}

/* With no input, it sums ones. Gives the number of runs. */
static cl_long reduce_runs(const struct trial *trial, cltick_op op, const cl_long *keys,
                           const cl_long *input, cl_long *heads, cl_long *totals)
{
    cl_long run = -1;
    for (size_t i = 0; i < trial->count; i++) {
        run += begins_run(keys, i);
        heads[run] = keys[i];
        totals[run] = combine(op, totals[run], input ? input[i] : 1);
    }
    return run + 1;
}

static enum verdict describe_ReduceByKey(struct trial *trial)
{
    cltick_reduce_by_key_desc desc = {.op = operator_of(trial)};
    const cl_long *keys = runs_for(trial, &desc.keys, "keys");
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    cl_long *output_keys = OPTIONAL(output_keys, trial->count)->values;
    cl_long runs =
        reduce_runs(trial, desc.op, keys, input, output_keys, OUTPUT(output, trial->count)->values);
    OPTIONAL(output_count, 1)->values[0] = runs;
    return trial_call(trial, &desc);
}

static enum verdict describe_RunLength(struct trial *trial)
{
    cltick_run_length_desc desc = {0};
    const cl_long *keys = runs_for(trial, &desc.input, "input");
    cl_long *run_keys = OPTIONAL(output, trial->count)->values;
    cl_long *lengths = USUAL(output_lengths, trial->count)->values;
    cl_long runs = reduce_runs(trial, CLTICK_SUM, keys, NULL, run_keys, lengths);
    OPTIONAL(output_count, 1)->values[0] = runs;
    return trial_call(trial, &desc);
}

/* Nonzero for the items that are picked: by the job's mask if it has one, or by the predicate. */
static cl_long *picks_for(struct trial *trial, cltick_array *slot, const char **predicate)
{
    cl_long *picks = trial_array(trial, slot, "mask", trial->count, TRIAL_OPTIONAL)->values;
    *predicate = slot->type ? NULL : PREDICATE;
    for (size_t i = 0; i < trial->count; i++)
        picks[i] = slot->type ? picks[i] % 2 : i % 3 == 1;
    return picks;
}

struct selected {
    cltick_array *output, *indices, *count;
};

static void select_items(struct trial *trial, const cl_long *input, const cl_long *picks,
                         struct selected slots)
{
    unsigned flags = TRIAL_OUTPUT | TRIAL_USUAL;
    cl_long *output = trial_array(trial, slots.output, "output", trial->count, flags)->values;
    cl_long *indices =
        trial_array(trial, slots.indices, "output_indices", trial->count, flags)->values;
    /* A job that has only columns is tried on its count. */
    flags = slots.output->type || slots.indices->type ? flags : TRIAL_OUTPUT;
    cl_long *count = trial_array(trial, slots.count, "output_count", 1, flags)->values;
    *count = 0;
    for (size_t i = 0; i < trial->count; i++) {
        if (picks ? !picks[i] : !begins_run(input, i))
            continue;
        output[*count] = input[i];
        indices[(*count)++] = (cl_long)i;
    }
}

static enum verdict describe_Compact(struct trial *trial)
{
    cltick_compact_desc desc = {0};
    const cl_long *picks = picks_for(trial, &desc.mask, &desc.predicate);
    select_items(trial, trial_array(trial, &desc.input, "input", trial->count, TRIAL_USUAL)->values,
                 picks, (struct selected){&desc.output, &desc.output_indices, &desc.output_count});
    return trial_call(trial, &desc);
}

static enum verdict describe_Unique(struct trial *trial)
{
    cltick_unique_desc desc = {0};
    select_items(trial, runs_for(trial, &desc.input, "input"), NULL,
                 (struct selected){&desc.output, &desc.output_indices, &desc.output_count});
    return trial_call(trial, &desc);
}

static enum verdict describe_Partition(struct trial *trial)
{
    cltick_partition_desc desc = {0};
    const cl_long *picks = picks_for(trial, &desc.mask, &desc.predicate);
    const cl_long *input = INPUT(input, trial->count)->values;
    cl_long *first = OUTPUT(output, trial->count)->values, *next = first;
    cl_long *rejected = OPTIONAL(output_rejected, trial->count)->values;
    for (size_t i = 0; i < trial->count; i++)
        if (picks[i])
            *next++ = input[i];
    OPTIONAL(output_count, 1)->values[0] = next - first;
    next = desc.output_rejected.type ? rejected : next;
    for (size_t i = 0; i < trial->count; i++)
        if (!picks[i])
            *next++ = input[i];
    return trial_call(trial, &desc);
}

static enum verdict describe_Mask(struct trial *trial)
{
    cltick_mask_desc desc = {.predicate = PREDICATE};
    trial_array(trial, &desc.input, "input", trial->count, TRIAL_OPTIONAL);
    cl_long *output = OUTPUT(output, trial->count)->values;
    for (size_t i = 0; i < trial->count; i++)
        output[i] = i % 3 == 1;
    return trial_call(trial, &desc);
}

/* Key i is i / each, and the last is below `bound`. Gives `each`. */
static cl_long fill_rising(struct trial_array *keys)
{
    cl_long each = (cl_long)keys->items / keys->bound + 2;
    for (size_t i = 0; i < keys->items; i++)
        keys->values[i] = (cl_long)i / each;
    return each;
}

static enum verdict describe_Search(struct trial *trial)
{
    cltick_search_desc desc = {.key_count = trial->count};
    cl_long count = (cl_long)trial->count, each = fill_rising(INPUT(keys, trial->count));
    trial_array(trial, &desc.device_key_count, "device_key_count", 1, TRIAL_OPTIONAL)->values[0] =
        count;
    cl_long *needles =
        trial_array(trial, &desc.input, "input", trial->count, TRIAL_OPTIONAL)->values;
    cl_long *upper = OPTIONAL(output_upper, trial->count)->values;
    cl_long *lower = (desc.output_upper.type ? OPTIONAL(output_lower, trial->count)
                                             : OUTPUT(output_lower, trial->count))
                         ->values;
    for (cl_long i = 0; i < count; i++) {
        needles[i] = desc.input.type ? needles[i] % count : i;
        lower[i] = MIN_OF(needles[i] * each, count);
        upper[i] = MIN_OF(lower[i] + each, count);
    }
    return trial_call(trial, &desc);
}

/* Both arrays have the same keys, so the result has a run of each in turn. */
static enum verdict describe_Merge(struct trial *trial)
{
    size_t half = trial->count / 2;
    cltick_merge_desc desc = {.count = half, .other_count = half};
    size_t each = (size_t)fill_rising(INPUT(input, half));
    fill_rising(INPUT(other_input, half));
    trial_array(trial, &desc.other_device_count, "other_device_count", 1, TRIAL_OPTIONAL)
        ->values[0] = (cl_long)half;
    const cl_long *values[] = {
        trial_array(trial, &desc.values_input, "values_input", half, TRIAL_OPTIONAL)->values,
        trial_array(trial, &desc.other_values_input, "other_values_input", half, TRIAL_OPTIONAL)
            ->values};
    cl_long *output = USUAL(output, 2 * half)->values;
    cl_long *merged_values = OPTIONAL(values_output, 2 * half)->values;
    cl_long *indices = OPTIONAL(output_indices, 2 * half)->values;
    OPTIONAL(output_count, 1)->values[0] = (cl_long)(2 * half);
    for (size_t source = 0; source < 2 * half; source++) {
        size_t side = source / half, i = source % half, run = i - i % each;
        size_t place = i + (side ? size_min(run + each, half) : run);
        output[place] = (cl_long)(i / each);
        merged_values[place] = values[side][i];
        indices[place] = (cl_long)source;
    }
    return trial_call(trial, &desc);
}

static enum verdict describe_Find(struct trial *trial)
{
    cltick_find_desc desc = {0};
    cl_long *picks = picks_for(trial, &desc.mask, &desc.predicate);
    trial_array(trial, &desc.input, "input", trial->count, TRIAL_OPTIONAL);
    size_t first = desc.predicate ? 1 : trial->count * 2 / 3;
    for (size_t i = 0; i <= first; i++)
        picks[i] = i == first;
    OUTPUT(output_index, 1)->values[0] = (cl_long)first;
    return trial_call(trial, &desc);
}

/* Reversing is both a gather and a scatter. */
static enum verdict describe_Gather(struct trial *trial)
{
    cltick_column column = {0};
    cltick_gather_desc desc = {.columns = &column, .column_count = 1};
    struct trial_array *indices = INPUT(indices, trial->count);
    desc.count = size_min(trial->count, (size_t)indices->bound);
    const cl_long *input =
        trial_array(trial, &column.input, "columns[0].input", desc.count, 0)->values;
    cl_long *output =
        trial_array(trial, &column.output, "columns[0].output", desc.count, TRIAL_OUTPUT)->values;
    for (size_t i = 0; i < desc.count; i++) {
        indices->values[i] = (cl_long)(desc.count - 1 - i);
        output[i] = input[desc.count - 1 - i];
    }
    return trial_call(trial, &desc);
}

static enum verdict describe_Histogram(struct trial *trial)
{
    cltick_histogram_desc desc = {.bin_count =
                                      trial->is_long ? trial->count : trial->count / 8 + 1};
    /* A plain histogram may not take the items of a map or the sums of weights, so U32 stands in.
     */
    const char *items = trial->job->snippets.text[SNIPPET_MAP] ? "" : "input";
    const char *sums = job_find_view(trial->job, "weights") ? "" : "output";
    cl_long *input = trial_array(trial, &desc.input, items, trial->count, 0)->values;
    cl_long *counts = trial_array(trial, &desc.output, sums, desc.bin_count, TRIAL_OUTPUT)->values;
    for (size_t bin = 0; bin < desc.bin_count; bin++)
        counts[bin] = 0;
    for (size_t i = 0; i < trial->count; i++) {
        input[i] %= 100;
        if ((size_t)input[i] < desc.bin_count)
            counts[input[i]]++;
    }
    return trial_call(trial, &desc);
}

static enum verdict describe_Transform(struct trial *trial)
{
    cltick_transform_desc desc = {0};
    /* With only a statement, the job has no output for its input to go to. */
    const cl_long *input = job_find_view(trial->job, "output")
                               ? operands_for(trial, &desc.input, CLTICK_MAX)
                               : trial_array(trial, &desc.input, "", trial->count, 0)->values;
    cl_long *output = OUTPUT(output, trial->count)->values;
    for (size_t i = 0; i < trial->count; i++)
        output[i] = input[i];
    return trial_call(trial, &desc);
}

/* clang-format off */
#define FOR_EACH_DESCRIBED(X) \
    X(Transform) X(Scan) X(ScanByKey) X(Reduce) X(SegmentedReduce) X(ReduceRows) \
    X(ScanRows) X(Search) X(Merge) X(Find) X(ReduceByKey) X(RunLength) \
    X(Compact) X(Unique) X(Partition) X(Mask) X(Sort) X(SortRows) \
    X(SortBy) X(TopK) X(TopKRows) X(Gather) X(Histogram)
/* clang-format on */

#define DEFINE_CHECK(Name)                                                                         \
    static enum verdict check_##Name(const struct job *job)                                        \
    {                                                                                              \
        return trials_run(job, describe_##Name);                                                   \
    }
FOR_EACH_DESCRIBED(DEFINE_CHECK)

#define LIST_CHECK(Name) [PRIMITIVE_##Name] = check_##Name,
job_check_fn *const known_answers[PRIMITIVE_COUNT] = {[PRIMITIVE_Scatter] = check_Gather,
                                                      FOR_EACH_DESCRIBED(LIST_CHECK)};
