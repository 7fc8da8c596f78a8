/* A caller's snippets might read anything, so they never run on a trial's items. A trial leaves out
 * the map and the operator's own text, and has this predicate. */
#include "runtime/primitives/check/known_answers.h"

#include "runtime/primitives/check/sort_answers.h"
#include "runtime/primitives/check/trial.h"

#include <stdlib.h>

#define PREDICATE "(uint)i % 3 == 1"

#define INPUT(field, items) trial_array(trial, &desc.field, #field, items, 0)
#define OUTPUT(field, items) trial_array(trial, &desc.field, #field, items, TRIAL_OUTPUT)
#define OPTIONAL(field, items)                                                                     \
    trial_array(trial, &desc.field, #field, items, TRIAL_OUTPUT | TRIAL_OPTIONAL)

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
    cltick_segmented_reduce_desc desc = {.count = trial->count / 50 + 1,
                                         .op = operator_of(trial),
                                         .input_limit = CLTICK_LIMIT(trial->count)};
    const cl_long *input = operands_for(trial, &desc.input, desc.op);
    cl_long *offsets = INPUT(offsets, desc.count + 1)->values;
    cl_long *output = OUTPUT(output, desc.count)->values;
    /* The segments grow longer, and the last has half of the items. */
    for (size_t s = 0; s < desc.count; s++)
        offsets[s] = (cl_long)(s * s / desc.count * 25);
    offsets[desc.count] = (cl_long)trial->count;
    for (size_t s = 0; s < desc.count; s++)
        for (cl_long i = offsets[s]; i < offsets[s + 1]; i++)
            output[s] = combine(desc.op, output[s], input[i]);
    return trial_call(trial, &desc);
}

/* With no input, it sums ones. Gives the number of runs. */
static cl_long reduce_runs(const struct trial *trial, cltick_op op, const cl_long *keys,
                           const cl_long *input, cl_long *output_keys, cl_long *output)
{
    cl_long run = -1;
    for (size_t i = 0; i < trial->count; i++) {
        run += begins_run(keys, i);
        output_keys[run] = keys[i];
        output[run] = combine(op, output[run], input ? input[i] : 1);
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
    cl_long *output = OPTIONAL(output, trial->count)->values;
    cl_long *lengths = (trial->job->view_count ? OPTIONAL(output_lengths, trial->count)
                                               : OUTPUT(output_lengths, trial->count))
                           ->values;
    cl_long runs = reduce_runs(trial, CLTICK_SUM, keys, NULL, output, lengths);
    OPTIONAL(output_count, 1)->values[0] = runs;
    return trial_call(trial, &desc);
}

/* Nonzero for the items that are picked: by the job's mask if it has one, or by the predicate. */
static const cl_long *picks_for(struct trial *trial, cltick_array *slot, const char **predicate)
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
    unsigned flags = TRIAL_OUTPUT | (trial->job->view_count ? TRIAL_OPTIONAL : 0);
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
    unsigned flags = trial->job->view_count ? TRIAL_OPTIONAL : 0;
    select_items(trial, trial_array(trial, &desc.input, "input", trial->count, flags)->values,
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

static int compare_longs(const void *a, const void *b)
{
    return (*(const cl_long *)a > *(const cl_long *)b) -
           (*(const cl_long *)a < *(const cl_long *)b);
}

static enum verdict describe_Sort(struct trial *trial)
{
    cltick_sort_desc desc = {0};
    cl_long count = (cl_long)trial->count;
    const cl_long *keys = INPUT(input, trial->count)->values;
    const cl_long *values =
        trial_array(trial, &desc.values_input, "values_input", trial->count, TRIAL_OPTIONAL)
            ->values;
    cl_long *output =
        (trial->job->view_count ? OPTIONAL(output, trial->count) : OUTPUT(output, trial->count))
            ->values;
    cl_long *sorted_values = OPTIONAL(values_output, trial->count)->values;
    cl_long *indices = OPTIONAL(output_indices, trial->count)->values;
    for (cl_long i = 0; i < count; i++)
        indices[i] = keys[i] * count + i;
    qsort(indices, trial->count, sizeof *indices, compare_longs);
    for (cl_long i = 0; i < count; i++) {
        indices[i] %= count;
        output[i] = keys[indices[i]];
        sorted_values[i] = values[indices[i]];
    }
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

#define FOR_EACH_DESCRIBED(X)                                                                      \
    X(Transform)                                                                                   \
    X(Scan)                                                                                        \
    X(ScanByKey)                                                                                   \
    X(Reduce)                                                                                      \
    X(SegmentedReduce)                                                                             \
    X(ReduceByKey)                                                                                 \
    X(RunLength)                                                                                   \
    X(Compact)                                                                                     \
    X(Unique) X(Partition) X(Mask) X(Sort) X(SortRows) X(SortBy) X(TopK) X(TopKRows) X(Gather)     \
        X(Histogram)

#define DEFINE_CHECK(Name)                                                                         \
    static enum verdict check_##Name(const struct job *job)                                        \
    {                                                                                              \
        return trials_run(job, describe_##Name);                                                   \
    }
FOR_EACH_DESCRIBED(DEFINE_CHECK)

#define LIST_CHECK(Name) [PRIMITIVE_##Name] = check_##Name,
job_check_fn *const known_answers[PRIMITIVE_COUNT] = {[PRIMITIVE_Scatter] = check_Gather,
                                                      FOR_EACH_DESCRIBED(LIST_CHECK)};
