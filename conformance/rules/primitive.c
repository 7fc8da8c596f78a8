/* The contract of cltick.h, reached as any program can reach it: by extension look-up. Each rule
 * works in one buffer of words, and checks every one of them. */
#include "conformance/clock.h"
#include "conformance/rig.h"

#include <cltick.h>
#include <string.h>

/* Where things are in the buffer. The outputs start out as UNSET. */
enum { COUNT = 5, ITEMS = 0, KEYS = 5, OFFSETS = 10, MASK = 13, OUT = 15, WORDS = 28, UNSET = 77 };

static const cl_uint inputs[OUT] = {3, 1, 4, 0, 2, 7, 7, 9, 9, 7, 0, 2, 5};
static const cl_uchar mask_bytes[COUNT] = {1, 0, 200, 0, 1};

static cl_command_queue queue;
static cl_mem words;

static void begin(cl_command_queue_properties properties)
{
    cl_uint contents[WORDS];
    for (size_t i = 0; i < WORDS; i++)
        contents[i] = i < OUT ? inputs[i] : UNSET;
    memcpy(contents + MASK, mask_bytes, sizeof mask_bytes);
    queue = rig_queue(properties);
    words = rig_buffer(sizeof contents, contents);
}

static cltick_array at(size_t offset)
{
    return (cltick_array){.buffer = words, .type = CLTICK_U32, .offset = offset};
}

static cltick_array mask(void)
{
    return (cltick_array){.buffer = words, .type = CLTICK_U8, .offset = MASK * sizeof(cl_uint)};
}

static void require_outputs(cl_int status, const cl_uint *wanted, size_t count)
{
    REQUIRE(status == CL_SUCCESS, "error %d: %s", status, LOOK_UP(cltickGetLastError)());
    cl_uint found[WORDS];
    REQUIRE_SUCCESS(
        clEnqueueReadBuffer(queue, words, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL));
    REQUIRE(memcmp(found, inputs, MASK * sizeof *found) == 0, "an input changed");
    for (size_t i = 0; OUT + i < WORDS; i++) {
        cl_uint word = i < count ? wanted[i] : UNSET;
        REQUIRE(found[OUT + i] == word, "output word %zu is %u, not %u", i, found[OUT + i], word);
    }
}

#define REQUIRE_OUTPUTS(status, ...)                                                               \
    require_outputs(status, (cl_uint[]){__VA_ARGS__},                                              \
                    sizeof((cl_uint[]){__VA_ARGS__}) / sizeof(cl_uint))

#define CALL(Name, desc_type, ...)                                                                 \
    (begin(0), LOOK_UP(cltickEnqueue##Name)(queue, &(desc_type){__VA_ARGS__}, 0, NULL, NULL))

static void advertised(void)
{
    static char text[1 << 16];
    static cl_name_version versions[1024];
    (void)LOOK_UP(cltickGetVersion);
    REQUIRE_SUCCESS(
        clGetPlatformInfo(rig.platform, CL_PLATFORM_EXTENSIONS, sizeof text, text, NULL));
    const char *mention = strstr(text, CLTICK_EXTENSION_NAME);
    REQUIRE(mention && !strstr(mention + 1, CLTICK_EXTENSION_NAME), "the extensions are: %s", text);
    rig_need_version(300);
    size_t size = 0;
    size_t mentions = 0;
    REQUIRE_SUCCESS(clGetPlatformInfo(rig.platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION,
                                      sizeof versions, versions, &size));
    for (size_t i = 0; i < size / sizeof *versions; i++)
        mentions += strcmp(versions[i].name, CLTICK_EXTENSION_NAME) == 0;
    REQUIRE(mentions == 1, "the list with versions has it %zu times", mentions);
}

static void scan(void)
{
    REQUIRE_OUTPUTS(CALL(Scan, cltick_scan_desc, COUNT, .input = at(ITEMS), .output = at(OUT)), 3,
                    4, 8, 8, 10);
    REQUIRE_OUTPUTS(CALL(Scan, cltick_scan_desc, COUNT, .input = at(ITEMS), .output = at(OUT),
                         .exclusive = CL_TRUE),
                    0, 3, 4, 8, 8);
}

static void reduce(void)
{
    REQUIRE_OUTPUTS(CALL(Reduce, cltick_reduce_desc, COUNT, .input = at(ITEMS), .output = at(OUT)),
                    10);
    REQUIRE_OUTPUTS(CALL(Reduce, cltick_reduce_desc, 0, .input = at(ITEMS), .output = at(OUT)), 0);
}

static void compact(void)
{
    REQUIRE_OUTPUTS(CALL(Compact, cltick_compact_desc, COUNT, .input = at(ITEMS), .mask = mask(),
                         .output_count = at(OUT), .output = at(OUT + 1)),
                    3, 3, 4, 2);
    REQUIRE_OUTPUTS(CALL(Compact, cltick_compact_desc, COUNT, .input = at(ITEMS), .mask = mask(),
                         .output_count = at(OUT), .output = at(OUT + 1),
                         .output_limit = CLTICK_LIMIT(2)),
                    3, 3, 4);
}

static void make_mask(void)
{
    cltick_operand limit = {.name = "limit", .value = &(cl_uint){2}, .type = CLTICK_U32};
    REQUIRE_OUTPUTS(CALL(Mask, cltick_mask_desc, COUNT, .input = at(ITEMS), .output = at(OUT),
                         .predicate = "x <= limit", .operands = &limit, .operand_count = 1),
                    0, 1, 0, 1, 1);
}

static void partition(void)
{
    REQUIRE_OUTPUTS(CALL(Partition, cltick_partition_desc, COUNT, .input = at(ITEMS),
                         .mask = mask(), .output_count = at(OUT), .output = at(OUT + 1)),
                    3, 3, 4, 2, 1, 0);
}

static void unique(void)
{
    REQUIRE_OUTPUTS(CALL(Unique, cltick_unique_desc, COUNT, .input = at(KEYS),
                         .output_count = at(OUT), .output = at(OUT + 1)),
                    3, 7, 9, 7);
}

static void run_length(void)
{
    REQUIRE_OUTPUTS(CALL(RunLength, cltick_run_length_desc, COUNT, .input = at(KEYS),
                         .output_limit = CLTICK_LIMIT(3), .output_count = at(OUT),
                         .output = at(OUT + 1), .output_lengths = at(OUT + 4)),
                    3, 7, 9, 7, 2, 2, 1);
}

static void reduce_by_key(void)
{
    REQUIRE_OUTPUTS(CALL(ReduceByKey, cltick_reduce_by_key_desc, COUNT, .keys = at(KEYS),
                         .input = at(ITEMS), .output_limit = CLTICK_LIMIT(3),
                         .output_count = at(OUT), .output_keys = at(OUT + 1),
                         .output = at(OUT + 4)),
                    3, 7, 9, 7, 4, 4, 2);
}

static void scan_by_key(void)
{
    REQUIRE_OUTPUTS(CALL(ScanByKey, cltick_scan_by_key_desc, COUNT, .keys = at(KEYS),
                         .input = at(ITEMS), .output = at(OUT)),
                    3, 4, 4, 4, 2);
}

static void segmented_reduce(void)
{
    REQUIRE_OUTPUTS(CALL(SegmentedReduce, cltick_segmented_reduce_desc, 2, .offsets = at(OFFSETS),
                         .input = at(ITEMS), .input_limit = CLTICK_LIMIT(COUNT), .output = at(OUT)),
                    4, 6);
}

static void reduce_rows(void)
{
    REQUIRE_OUTPUTS(CALL(ReduceRows, cltick_reduce_rows_desc, 2, .rows = {.length = 2, .inner = 2},
                         .input = at(ITEMS), .op = CLTICK_MAX, .output = at(OUT),
                         .output_indices = at(OUT + 2)),
                    4, 1, 1, 0);
}

static void scan_rows(void)
{
    REQUIRE_OUTPUTS(CALL(ScanRows, cltick_scan_rows_desc, 2,
                         .rows = {.offsets = at(OFFSETS), .item_limit = CLTICK_LIMIT(COUNT)},
                         .input = at(ITEMS), .output = at(OUT)),
                    3, 4, 4, 4, 6);
}

static void search(void)
{
    REQUIRE_OUTPUTS(CALL(Search, cltick_search_desc, COUNT, .input = at(ITEMS), .keys = at(OFFSETS),
                         .key_count = 3, .output_lower = at(OUT), .output_upper = at(OUT + COUNT)),
                    2, 1, 2, 0, 1, 2, 1, 2, 1, 2);
}

static void merge(void)
{
    REQUIRE_OUTPUTS(CALL(Merge, cltick_merge_desc, 3, .input = at(OFFSETS), .other_count = 2,
                         .other_input = at(ITEMS + 3), .output = at(OUT),
                         .output_indices = at(OUT + COUNT)),
                    0, 0, 2, 2, 5, 0, 3, 1, 4, 2);
}

static void find(void)
{
    REQUIRE_OUTPUTS(CALL(Find, cltick_find_desc, COUNT, .input = at(KEYS), .predicate = "x > 7",
                         .output_index = at(OUT)),
                    2);
}

static void sort(void)
{
    REQUIRE_OUTPUTS(CALL(Sort, cltick_sort_desc, COUNT, .input = at(KEYS), .output = at(OUT),
                         .values_input = at(ITEMS), .values_output = at(OUT + COUNT)),
                    7, 7, 7, 9, 9, 3, 1, 2, 4, 0);
}

static void sort_rows(void)
{
    REQUIRE_OUTPUTS(CALL(SortRows, cltick_sort_rows_desc, 2, .input = at(ITEMS), .output = at(OUT),
                         .rows = {.offsets = at(OFFSETS), .item_limit = CLTICK_LIMIT(COUNT)},
                         .output_indices = at(OUT + COUNT)),
                    1, 3, 0, 2, 4, 1, 0, 1, 2, 0);
}

static void sort_by(void)
{
    REQUIRE_OUTPUTS(CALL(SortBy, cltick_sort_by_desc, COUNT, .input = at(ITEMS), .output = at(OUT),
                         .less = "a % 2 < b % 2"),
                    4, 0, 2, 3, 1);
}

static void top_k(void)
{
    REQUIRE_OUTPUTS(CALL(TopK, cltick_top_k_desc, COUNT, .input = at(KEYS), .output = at(OUT),
                         .output_indices = at(OUT + 3), .k = 3),
                    9, 9, 7, 2, 3, 0);
}

static void top_k_rows(void)
{
    REQUIRE_OUTPUTS(CALL(TopKRows, cltick_top_k_rows_desc, 2, .rows = {.length = COUNT},
                         .input = at(ITEMS), .output_indices = at(OUT), .k = 2,
                         .smallest = CL_TRUE),
                    3, 1, 0, 1);
}

static void gather(void)
{
    REQUIRE_OUTPUTS(CALL(Gather, cltick_gather_desc, COUNT, .indices = at(ITEMS),
                         .indexed_limit = CLTICK_LIMIT(4),
                         .columns = &(cltick_column){at(KEYS), at(OUT)}, .column_count = 1),
                    9, 7, 0, 7, 9);
}

static void scatter(void)
{
    REQUIRE_OUTPUTS(CALL(Scatter, cltick_scatter_desc, COUNT, .indices = at(ITEMS),
                         .indexed_limit = CLTICK_LIMIT(4),
                         .columns = &(cltick_column){at(KEYS), at(OUT)}, .column_count = 1),
                    9, 7, 7, 7);
}

static void histogram(void)
{
    REQUIRE_OUTPUTS(CALL(Histogram, cltick_histogram_desc, COUNT, .input = at(KEYS),
                         .output = at(OUT), .bin_count = 3, .lower = 7, .upper = 10),
                    3, 0, 2);
}

static void transform(void)
{
    REQUIRE_OUTPUTS(CALL(Transform, cltick_transform_desc, COUNT, .input = at(ITEMS),
                         .output = at(OUT), .map = "10 * x + i"),
                    30, 11, 42, 3, 24);
}

static void statement(void)
{
    begin(0);
    cltick_operand starts = {.name = "starts", .written = CL_TRUE, .array = at(OUT)};
    cltick_scan_desc desc = {COUNT, .input = at(ITEMS), .statement = "if (x) starts[before] = i;",
                             .operands = &starts, .operand_count = 1};
    REQUIRE_OUTPUTS(LOOK_UP(cltickEnqueueScan)(queue, &desc, 0, NULL, NULL), 0, UNSET, UNSET, 1, 2,
                    UNSET, UNSET, UNSET, 4);
}

static void device_count(void)
{
    REQUIRE_OUTPUTS(CALL(Scan, cltick_scan_desc, COUNT, .device_count = at(OFFSETS + 1),
                         .input = at(ITEMS), .output = at(OUT)),
                    3, 4);
    REQUIRE_OUTPUTS(CALL(Scan, cltick_scan_desc, 3, .device_count = at(KEYS), .input = at(ITEMS),
                         .output = at(OUT)),
                    3, 4, 8);
}

static void require_refusal(cl_int status, cl_int wanted, const char *field)
{
    const char *message = LOOK_UP(cltickGetLastError)();
    REQUIRE(status == wanted && strstr(message, field), "a bad %s gave %d: %s", field, status,
            message);
    require_outputs(CL_SUCCESS, NULL, 0);
}

static void errors(void)
{
    require_refusal(
        CALL(Scan, cltick_scan_desc, COUNT, .input = at(ITEMS), .output = at(WORDS - 1)),
        CL_INVALID_VALUE, "output");
    require_refusal(CALL(Scan, cltick_scan_desc, COUNT, .input = at(OUT + 1), .output = at(OUT)),
                    CL_MEM_COPY_OVERLAP, "input");
    require_refusal(CALL(Scan, cltick_scan_desc, COUNT, .input = at(ITEMS), .output = at(OUT),
                         .reserved[0] = 1),
                    CL_INVALID_VALUE, "reserved");
}

static void wait_list(void)
{
    begin(0);
    cltickEnqueueReduce_fn enqueue = LOOK_UP(cltickEnqueueReduce);
    cl_event gate = rig_user_event();
    cl_event *done = rig_event_slot();
    cltick_reduce_desc desc = {COUNT, .input = at(ITEMS), .output = at(OUT)};
    REQUIRE_SUCCESS(enqueue(queue, &desc, 1, &gate, done));
    host_sleep(10 * MS);
    REQUIRE(rig_status(*done) > CL_RUNNING, "it did not wait");
    REQUIRE_OUTPUTS(clSetUserEventStatus(gate, CL_COMPLETE), 10);
}

static void true_time(void)
{
    enum { MAX_SPANS = 64 };
    cltickEnqueueScan_fn enqueue = LOOK_UP(cltickEnqueueScan);
    begin(CL_QUEUE_PROFILING_ENABLE);
    size_t count = rig_device_number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU ? 1 << 26 : 1 << 22;
    while (count * sizeof(cl_uint) > rig_device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE))
        count /= 2;
    cltick_array array = {.buffer = rig_buffer(count * sizeof(cl_uint), NULL), .type = CLTICK_U32};
    cltick_scan_desc desc = {count, .input = array, .output = array};
    for (int attempt = 0;; attempt++) {
        cl_event *done = rig_event_slot();
        cl_long began = host_now();
        REQUIRE_SUCCESS(enqueue(queue, &desc, 0, NULL, done));
        rig_wait(*done);
        cl_long taken = host_now() - began;
        struct times times = times_of(*done);
        cltick_span spans[MAX_SPANS];
        size_t span_count = 0;
        REQUIRE_SUCCESS(LOOK_UP(cltickGetEventSpans)(*done, MAX_SPANS, spans, &span_count));
        REQUIRE(span_count > 0 && span_count <= MAX_SPANS && spans[0].start.ns == times.start &&
                    spans[span_count - 1].end.ns == times.end,
                "the event does not run from its first span's start to its last one's end");
        if (fills_interval(elapsed(times.start, times.end), taken, attempt, "END - START"))
            return;
    }
}

static const struct rule rules[] = {
    RULE(advertised, "both of the platform's extension lists name cltick, once"),
    RULE(scan, "inclusive and exclusive scans"),
    RULE(reduce, "a reduction, and the identity for no items"),
    RULE(compact, "a stable compaction that keeps to its capacity and gives the true count"),
    RULE(make_mask, "a mask from a predicate with an operand"),
    RULE(partition, "a stable partition"),
    RULE(unique, "the first item of each run"),
    RULE(run_length, "the length of each run"),
    RULE(reduce_by_key, "a reduction of each run of keys"),
    RULE(scan_by_key, "a scan of each run of keys"),
    RULE(segmented_reduce, "a reduction between offsets"),
    RULE(reduce_rows, "the maximum of each column, and where it is"),
    RULE(scan_rows, "a scan of each row between offsets"),
    RULE(search, "lower and upper bounds in sorted keys"),
    RULE(merge, "a stable merge"),
    RULE(find, "the first item that a predicate picks"),
    RULE(sort, "a stable sort of pairs"),
    RULE(sort_rows, "a sort of each row, with indices"),
    RULE(sort_by, "a stable sort by a comparator"),
    RULE(top_k, "the largest items, the earlier first on ties"),
    RULE(top_k_rows, "the indices of each row's smallest items"),
    RULE(gather, "a gather gives zero for an index out of range"),
    RULE(scatter, "a scatter skips an index out of range"),
    RULE(histogram, "counts in even bins"),
    RULE(transform, "a map over an array and its indices"),
    RULE(statement, "a scan's statement sees each item's prefix, and writes to an operand"),
    RULE(device_count, "a call covers the smaller of count and device_count"),
    RULE(errors, "a bad call gives its code, names the field and writes nothing"),
    RULE(wait_list, "a call returns at once and waits for its wait list"),
    RULE(true_time, "one event times all of a call's kernels"),
};
DEFINE_RULE_GROUP(primitive, rules);
