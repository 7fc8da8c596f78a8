#include "cli/tune/cases.h"

#include "cli/tune/answers.h"
#include "runtime/primitives/hash.h"

static cl_uint segment_length(cl_ulong bits)
{
    return (cl_uint)(bits % 64 ? (bits >> 8) % 32 : (bits >> 8) % 2048);
}

void cases_make_inputs(void *inputs[INPUTS], size_t bytes)
{
    cl_uint *arrays[INPUTS], run = 0, offset = 0, other_offset = 0;
    for (size_t i = 0; i < INPUTS; i++)
        inputs[i] = arrays[i] = checked(malloc(bytes));
    for (size_t i = 0; i < bytes / sizeof(cl_uint); i++) {
        cl_ulong bits = XXH3_64bits(&i, sizeof i);
        arrays[ITEMS][i] = (cl_uint)(bits >> 32);
        arrays[RUNS][i] = run;
        arrays[OFFSETS][i] = offset;
        arrays[OTHER_OFFSETS][i] = other_offset;
        arrays[PLACES][i] = (cl_uint)((bits >> 32) * i >> 32);
        run += bits % MEAN_RUN == 0;
        offset += segment_length(bits);
        other_offset += segment_length(bits >> 20);
    }
}

#define ENQUEUE(Name, desc_type, ...)                                                              \
    RIG_FUNCTION(call->rig, cltickEnqueue##Name)                                                   \
    (call->rig->queue, &(desc_type){__VA_ARGS__}, 0, NULL, call->event)

static cltick_array items(const struct call *call, size_t array)
{
    static const cltick_type types[] = {
        [1] = CLTICK_U8, [2] = CLTICK_U16, [4] = CLTICK_U32, [8] = CLTICK_U64};
    return (cltick_array){.buffer = call->buffers[array],
                          .type = types[component_bytes(call)],
                          .width = (cl_uint)(call->item_bytes / component_bytes(call))};
}

static cltick_array words(const struct call *call, size_t array)
{
    return (cltick_array){.buffer = call->buffers[array], .type = CLTICK_U32};
}

#define ITEMS_TO_OUTPUT                                                                            \
    .count = call->count, .input = items(call, ITEMS), .output = items(call, OUTPUT)
#define RUNS_TO_OUTPUT                                                                             \
    .count = call->count, .input = items(call, RUNS), .output = items(call, OUTPUT)

static cl_int scan(const struct call *call)
{
    return ENQUEUE(Scan, cltick_scan_desc, ITEMS_TO_OUTPUT);
}

static cl_int reduce(const struct call *call)
{
    return ENQUEUE(Reduce, cltick_reduce_desc, ITEMS_TO_OUTPUT);
}

static cl_int compact(const struct call *call)
{
    return ENQUEUE(Compact, cltick_compact_desc, ITEMS_TO_OUTPUT, .predicate = "x & 1",
                   .output_count = words(call, SECOND_OUTPUT));
}

static cl_int compact_indices(const struct call *call)
{
    return ENQUEUE(Compact, cltick_compact_desc, .count = call->count, .input = items(call, ITEMS),
                   .predicate = "x & 1", .output_indices = words(call, OUTPUT));
}

static cl_int mask(const struct call *call)
{
    return ENQUEUE(Mask, cltick_mask_desc, .count = call->count, .input = items(call, ITEMS),
                   .predicate = "x & 1",
                   .output = {.buffer = call->buffers[OUTPUT], .type = CLTICK_BIT});
}

static cl_int unique(const struct call *call)
{
    return ENQUEUE(Unique, cltick_unique_desc, RUNS_TO_OUTPUT);
}

static cl_int run_length(const struct call *call)
{
    return ENQUEUE(RunLength, cltick_run_length_desc, RUNS_TO_OUTPUT,
                   .output_lengths = words(call, SECOND_OUTPUT));
}

static cl_int scan_by_key(const struct call *call)
{
    return ENQUEUE(ScanByKey, cltick_scan_by_key_desc, ITEMS_TO_OUTPUT, .keys = words(call, RUNS));
}

static cl_int reduce_by_key(const struct call *call)
{
    return ENQUEUE(ReduceByKey, cltick_reduce_by_key_desc, ITEMS_TO_OUTPUT,
                   .keys = words(call, RUNS), .output_keys = words(call, SECOND_OUTPUT));
}

static cl_int segments(const struct call *call)
{
    return ENQUEUE(SegmentedReduce, cltick_segmented_reduce_desc,
                   .count = call->count / ITEMS_PER_SEGMENT, .input = items(call, ITEMS),
                   .input_limit = CLTICK_LIMIT(call->count), .offsets = words(call, OFFSETS),
                   .output = items(call, OUTPUT));
}

static cl_int scan_rows(const struct call *call)
{
    return ENQUEUE(ScanRows, cltick_scan_rows_desc, .count = call->count / ITEMS_PER_SEGMENT,
                   .rows = {words(call, OFFSETS), CLTICK_LIMIT(call->count)},
                   .input = items(call, ITEMS), .output = items(call, OUTPUT));
}

/* The columns of a matrix of that width. */
#define COLUMNS_TO_OUTPUT(height, width)                                                           \
    .count = (width), .rows = {.length = (height), .inner = (width)}, .input = items(call, ITEMS), \
    .output = items(call, OUTPUT)

static cl_int reduce_columns(const struct call *call)
{
    return ENQUEUE(ReduceRows, cltick_reduce_rows_desc,
                   COLUMNS_TO_OUTPUT(call->count / SHORT_SIDE, SHORT_SIDE));
}

static cl_int scan_short_columns(const struct call *call)
{
    return ENQUEUE(ScanRows, cltick_scan_rows_desc,
                   COLUMNS_TO_OUTPUT(SHORT_SIDE, call->count / SHORT_SIDE));
}

/* A device with very few units has enough rows here to need no chain. */
static cl_int scan_long_columns(const struct call *call)
{
    return ENQUEUE(ScanRows, cltick_scan_rows_desc,
                   COLUMNS_TO_OUTPUT(call->count / SHORT_SIDE, SHORT_SIDE));
}

#define OFFSETS_AS_VALUES                                                                          \
    .values_input = words(call, OFFSETS), .values_output = words(call, SECOND_OUTPUT)

static cl_int sort(const struct call *call)
{
    return ENQUEUE(Sort, cltick_sort_desc, ITEMS_TO_OUTPUT);
}

static cl_int sort_pairs(const struct call *call)
{
    return ENQUEUE(Sort, cltick_sort_desc, ITEMS_TO_OUTPUT, OFFSETS_AS_VALUES);
}

static cl_int sort_by(const struct call *call)
{
    return ENQUEUE(SortBy, cltick_sort_by_desc, ITEMS_TO_OUTPUT, .less = "a < b");
}

static cl_int sort_pairs_by(const struct call *call)
{
    return ENQUEUE(SortBy, cltick_sort_by_desc, ITEMS_TO_OUTPUT, OFFSETS_AS_VALUES,
                   .less = "a < b");
}

/* As one row, since a whole array's top-k may spend its time in other algorithms. */
static cl_int top_k(const struct call *call)
{
    return ENQUEUE(TopKRows, cltick_top_k_rows_desc, .count = 1, .rows = {.length = call->count},
                   .input = items(call, ITEMS), .output = items(call, OUTPUT), .k = TOP_K,
                   .smallest = CL_TRUE);
}

static cl_int search(const struct call *call)
{
    return ENQUEUE(Search, cltick_search_desc, .count = call->count, .input = items(call, PLACES),
                   .keys = items(call, OFFSETS), .key_count = call->count / ITEMS_PER_SEGMENT,
                   .output_lower = words(call, OUTPUT));
}

static cl_int merge(const struct call *call)
{
    return ENQUEUE(Merge, cltick_merge_desc, .count = call->count / 2,
                   .input = items(call, OFFSETS), .other_count = call->count / 2,
                   .other_input = items(call, OTHER_OFFSETS), .output = items(call, OUTPUT));
}

static cl_int find(const struct call *call)
{
    cl_uint wanted = late_run(call);
    cltick_operand operand = {"wanted", &wanted, .type = CLTICK_U32};
    return ENQUEUE(Find, cltick_find_desc, .count = call->count, .input = items(call, RUNS),
                   .predicate = "(uint)x == wanted", .operands = &operand, .operand_count = 1,
                   .output_index = words(call, OUTPUT));
}

static cl_int gather(const struct call *call)
{
    cltick_column column = {items(call, ITEMS), items(call, OUTPUT)};
    return ENQUEUE(Gather, cltick_gather_desc, .count = call->count, .indices = words(call, RUNS),
                   .columns = &column, .column_count = 1);
}

static cl_int histogram(const struct call *call)
{
    return ENQUEUE(Histogram, cltick_histogram_desc, .count = call->count,
                   .input = items(call, ITEMS), .output = words(call, OUTPUT), .bin_count = BINS,
                   .upper = (double)(UINT64_C(1) << 8 * call->item_bytes));
}

#define CASE(algorithm, item_bytes, other_item_bytes, call)                                        \
    {                                                                                              \
        ALGORITHM_##algorithm, item_bytes, other_item_bytes, call, answer_##call                   \
    }

const struct tune_case tune_cases[] = {
    CASE(sort, 4, 2, sort),
    CASE(scan, 4, 8, scan),
    CASE(select, 4, 8, compact),
    CASE(reduce, 4, 1, reduce),
    CASE(sort_pairs, 4, 1, sort_pairs),
    CASE(sort_wide, 8, 8, sort),
    CASE(sort_wide_keys, 8, 8, sort_pairs),
    CASE(histogram, 4, 1, histogram),
    CASE(select_index, 4, 1, compact_indices),
    CASE(reduce_by_key, 4, 8, reduce_by_key),
    CASE(scan_by_key, 4, 1, scan_by_key),
    CASE(segments, 4, 8, segments),
    CASE(unique, 4, 8, unique),
    CASE(run_length, 4, 8, run_length),
    CASE(gather, 4, 1, gather),
    CASE(mask, 4, 1, mask),
    CASE(axis, 4, 1, reduce_columns),
    {ALGORITHM_merge_sort, 4, 8, sort_by, answer_sort},
    {ALGORITHM_merge_sort_pairs, 4, 8, sort_pairs_by, answer_sort_pairs},
    CASE(search, 4, 8, search),
    CASE(top_k, 4, 8, top_k),
    CASE(scan_rows, 4, 8, scan_rows),
    CASE(axis_scan, 4, 8, scan_short_columns),
    CASE(axis_chain, 4, 8, scan_long_columns),
    CASE(merge, 4, 8, merge),
    CASE(find, 4, 8, find),
    CASE(scan_narrow, 1, 2, scan),
    CASE(select_narrow, 1, 1, compact),
    CASE(scan_wide, 16, 32, scan),
};
const size_t tune_case_count = sizeof tune_cases / sizeof *tune_cases;
