#include "cli/tune/cases.h"

#include "runtime/primitives/hash.h"
#include "runtime/primitives/sizes.h"

enum { MEAN_RUN = 8, ITEMS_PER_SEGMENT = 32, BINS = 256 };

void cases_make_inputs(void *inputs[INPUTS], size_t bytes)
{
    for (size_t i = 0; i < INPUTS; i++)
        inputs[i] = checked(malloc(bytes));
    cl_uint *items = inputs[ITEMS], *runs = inputs[RUNS], *offsets = inputs[OFFSETS];
    cl_uint run = 0, offset = 0;
    for (size_t i = 0; i < bytes / sizeof *items; i++) {
        cl_ulong bits = XXH3_64bits(&i, sizeof i);
        items[i] = (cl_uint)(bits >> 32);
        runs[i] = run;
        offsets[i] = offset;
        run += bits % MEAN_RUN == 0;
        offset += (cl_uint)(bits % 64 ? (bits >> 8) % 32 : (bits >> 8) % 2048);
    }
}

/* ---- The calls */

#define ENQUEUE(Name, desc_type, ...)                                                              \
    RIG_FUNCTION(call->rig, cltickEnqueue##Name)                                                   \
    (call->rig->queue, &(desc_type){__VA_ARGS__}, 0, NULL, call->event)

static size_t component_bytes(const struct call *call)
{
    return size_min(call->item_bytes, sizeof(cl_ulong));
}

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

static cl_int sort(const struct call *call)
{
    return ENQUEUE(Sort, cltick_sort_desc, ITEMS_TO_OUTPUT);
}

static cl_int sort_pairs(const struct call *call)
{
    return ENQUEUE(Sort, cltick_sort_desc, ITEMS_TO_OUTPUT, .values_input = words(call, OFFSETS),
                   .values_output = words(call, SECOND_OUTPUT));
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

/* ---- Their answers. The primitives need little-endian hosts and devices. */

static cl_ulong get(const struct call *call, size_t array, size_t index)
{
    const void *data = call->host[array];
    switch (component_bytes(call)) {
    case 1:
        return ((const cl_uchar *)data)[index];
    case 2:
        return ((const cl_ushort *)data)[index];
    case 4:
        return ((const cl_uint *)data)[index];
    default:
        return ((const cl_ulong *)data)[index];
    }
}

static void put(const struct call *call, size_t index, cl_ulong value)
{
    size_t bytes = component_bytes(call);
    memcpy((char *)call->host[OUTPUT] + index * bytes, &value, bytes);
}

static void add(const struct call *call, size_t index, cl_ulong value)
{
    put(call, index, get(call, OUTPUT, index) + value);
}

static cl_uint *host_words(const struct call *call, size_t array)
{
    return call->host[array];
}

static void answer_scan(const struct call *call)
{
    size_t width = call->item_bytes / component_bytes(call);
    for (size_t i = 0; i < call->count * width; i++)
        put(call, i, get(call, ITEMS, i) + (i < width ? 0 : get(call, OUTPUT, i - width)));
}

static void answer_reduce(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        add(call, 0, get(call, ITEMS, i));
}

static void answer_compact(const struct call *call)
{
    cl_uint *kept = host_words(call, SECOND_OUTPUT);
    for (size_t i = 0; i < call->count; i++)
        if (get(call, ITEMS, i) & 1)
            put(call, (*kept)++, get(call, ITEMS, i));
}

static void answer_compact_indices(const struct call *call)
{
    cl_uint *next = host_words(call, OUTPUT);
    for (size_t i = 0; i < call->count; i++)
        if (get(call, ITEMS, i) & 1)
            *next++ = (cl_uint)i;
}

static void answer_mask(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        host_words(call, OUTPUT)[i / 32] |= (cl_uint)(get(call, ITEMS, i) & 1) << i % 32;
}

static void find_runs(const struct call *call, bool counts)
{
    for (size_t i = 0, runs = 0; i < call->count; i++) {
        if (i == 0 || get(call, RUNS, i) != get(call, RUNS, i - 1))
            put(call, runs++, get(call, RUNS, i));
        host_words(call, SECOND_OUTPUT)[runs - 1] += counts;
    }
}

static void answer_unique(const struct call *call)
{
    find_runs(call, false);
}

static void answer_run_length(const struct call *call)
{
    find_runs(call, true);
}

static void answer_scan_by_key(const struct call *call)
{
    const cl_uint *keys = host_words(call, RUNS);
    for (size_t i = 0; i < call->count; i++)
        put(call, i,
            get(call, ITEMS, i) + (i && keys[i] == keys[i - 1] ? get(call, OUTPUT, i - 1) : 0));
}

static void answer_reduce_by_key(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        cl_uint run = host_words(call, RUNS)[i];
        add(call, run, get(call, ITEMS, i));
        host_words(call, SECOND_OUTPUT)[run] = run;
    }
}

static void answer_segments(const struct call *call)
{
    const cl_uint *offsets = host_words(call, OFFSETS);
    for (size_t s = 0; s < call->count / ITEMS_PER_SEGMENT; s++)
        for (size_t i = offsets[s]; i < size_min(offsets[s + 1], call->count); i++)
            add(call, s, get(call, ITEMS, i));
}

/* A byte at a time, since qsort would take most of the time allowed. */
static void sort_items(const struct call *call, bool has_values)
{
    struct pair {
        cl_ulong key;
        cl_uint value;
    } *both = checked(calloc(2 * call->count, sizeof *both)), *from = both,
      *to = both + call->count;
    for (size_t i = 0; i < call->count; i++)
        from[i] = (struct pair){get(call, ITEMS, i), has_values ? host_words(call, OFFSETS)[i] : 0};
    for (size_t shift = 0; shift < 8 * call->item_bytes; shift += 8) {
        size_t starts[256 + 1] = {0};
        for (size_t i = 0; i < call->count; i++)
            starts[(from[i].key >> shift & 0xff) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < call->count; i++)
            to[starts[from[i].key >> shift & 0xff]++] = from[i];
        struct pair *sorted = to;
        to = from;
        from = sorted;
    }
    for (size_t i = 0; i < call->count; i++) {
        put(call, i, from[i].key);
        host_words(call, SECOND_OUTPUT)[i] = from[i].value;
    }
    free(both);
}

static void answer_sort(const struct call *call)
{
    sort_items(call, false);
}

static void answer_sort_pairs(const struct call *call)
{
    sort_items(call, true);
}

static void answer_gather(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        put(call, i, get(call, ITEMS, host_words(call, RUNS)[i]));
}

static void answer_histogram(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        host_words(call, OUTPUT)[get(call, ITEMS, i) * BINS >> 8 * call->item_bytes]++;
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
    CASE(histogram, 4, 1, histogram),
    CASE(select_index, 4, 1, compact_indices),
    CASE(reduce_by_key, 4, 8, reduce_by_key),
    CASE(scan_by_key, 4, 1, scan_by_key),
    CASE(segments, 4, 8, segments),
    CASE(unique, 4, 8, unique),
    CASE(run_length, 4, 8, run_length),
    CASE(gather, 4, 1, gather),
    CASE(mask, 4, 1, mask),
    CASE(scan_narrow, 1, 2, scan),
    CASE(select_narrow, 1, 1, compact),
    CASE(scan_wide, 16, 32, scan),
};
const size_t tune_case_count = sizeof tune_cases / sizeof *tune_cases;
