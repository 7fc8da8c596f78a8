/* The blocking calls on host memory. */
#include "tests/primitives/buffers.h"
#include "tests/primitives/properties/properties.h"
#include "tests/support/spy.h"

#include <string.h>

START_TEST(host_arrays_need_no_set_up)
{
    cl_uint items[] = {3, 0, 4, 1};
    cl_uint kept[] = {77, 77, 77, 77};
    cl_uint count = 0;
    cl_uint sum = 0;
    cltick_array input = {.host = items, .type = CLTICK_U32};
    ck_assert_cltick(
        cltickReduce(NULL, &(cltick_reduce_desc){4, .input = input, .output = {.host = &sum}}));
    ck_assert_uint_eq(sum, 8);
    cltick_array mask = {.host = (cl_uchar[]){1, 0, 0, 2}, .type = CLTICK_U8};
    ck_assert_cltick(cltickCompact(NULL, &(cltick_compact_desc){4, .input = input, .mask = mask,
                                                                .output = {.host = kept},
                                                                .output_count = {.host = &count}}));
    ck_assert_uint_eq(count, 2);
    ck_assert(memcmp(kept, (cl_uint[]){3, 1, 77, 77}, sizeof kept) == 0);
    ck_assert_cltick(cltickReleaseCaches(NULL));
    ck_assert_cltick(cltickScan(NULL, &(cltick_scan_desc){4, .input = input, .output = input}));
    ck_assert(memcmp(items, (cl_uint[]){3, 3, 7, 8}, sizeof items) == 0);

    cltick_scan_desc shifted = {3, .input = input, .output = {.host = items + 1}};
    ck_assert_int_eq(cltickScan(NULL, &shifted), CL_MEM_COPY_OVERLAP);
    cltick_scan_desc foreign = {1, .input = input, .output = {BUFFER_OF(cl_uint, 0)}};
    ck_assert_int_eq(cltickScan(NULL, &foreign), CL_INVALID_CONTEXT);
}
END_TEST

/* The driver must not be handed two buffers over the same bytes, or write back stale ones. */
START_TEST(host_arrays_may_be_neighbours_and_constants)
{
    cl_uint records[] = {1, 77, 77, 2, 77, 77, 3, 77, 77};
    cltick_scan_desc fields = {3, .input = {.host = records, .type = CLTICK_U32, .stride = 12},
                               .output = {.host = records + 1, .stride = 12}};
    ck_assert_cltick(cltickScan(shared.queue, &fields));
    ck_assert(memcmp(records, (cl_uint[]){1, 1, 77, 2, 3, 77, 3, 6, 77}, sizeof records) == 0);

    static const cl_uint in_read_only_memory[] = {1, 2, 3};
    cl_uint sums[4] = {0};
    cltick_scan_desc with_total = {
        3, .input = {.host = (void *)in_read_only_memory, .type = CLTICK_U32},
        .output = {.host = sums}, .total = {.host = sums + 3}, .exclusive = CL_TRUE};
    ck_assert_cltick(cltickScan(shared.queue, &with_total));
    ck_assert(memcmp(sums, (cl_uint[]){0, 1, 3, 6}, sizeof sums) == 0);
}
END_TEST

/* Plays another thread, which counts in some words of an array at each of a call's driver calls. */
static struct {
    cl_uint *words;
    size_t first, step, end;
    atomic_uint turns;
} neighbour;

static bool neighbour_count(void)
{
    for (size_t w = neighbour.first; w < neighbour.end; w += neighbour.step)
        __atomic_fetch_add(&neighbour.words[w], 1, __ATOMIC_RELAXED);
    neighbour.turns++;
    return false;
}

/* The words from `first` on, `step` apart, hold zeros and are not part of the result. */
static void run_beside_a_neighbour(enum primitive_id primitive, const void *desc, cl_uint *words,
                                   size_t first, size_t step, size_t end)
{
    neighbour.words = words;
    neighbour.first = first;
    neighbour.step = step;
    neighbour.end = end;
    neighbour.turns = 0;
    spy.must_fail = neighbour_count;
    cl_int status = primitives[primitive].run(shared.queue, desc);
    spy.must_fail = NULL;
    ck_assert_cltick(status);
    ck_assert_all(k, (end - first + step - 1) / step, words[first + k * step] == neighbour.turns);
}

START_TEST(only_the_results_bytes_are_written)
{
    if (!suite_has_spy())
        return;
    cltick_array items = {.host = (cl_uint[]){4, 0, 2}, .type = CLTICK_U32};

    /* One field from another, beside a third. */
    cl_uint records[] = {1, 77, 0, 2, 77, 0, 3, 77, 0};
    cltick_scan_desc fields = {3, .input = {.host = records, .type = CLTICK_U32, .stride = 12},
                               .output = {.host = records + 1, .stride = 12}};
    run_beside_a_neighbour(PRIMITIVE_Scan, &fields, records, 2, 3, 9);
    ck_assert(records[1] == 1 && records[4] == 3 && records[7] == 6);

    cl_uint scattered[] = {77, 0, 77, 0, 77};
    cltick_scatter_desc scatter = {3, .indices = items, .indexed_limit = CLTICK_LIMIT(5),
                                   .columns = &(cltick_column){items, {.host = scattered}},
                                   .column_count = 1};
    run_beside_a_neighbour(PRIMITIVE_Scatter, &scatter, scattered, 1, 2, 5);
    ck_assert(scattered[0] == 0 && scattered[2] == 2 && scattered[4] == 4);

    cl_uint sums[] = {77, 77, 0};
    cltick_scan_desc shortened = {3, .device_count = {.host = &(cl_uint){2}}, .input = items,
                                  .output = {.host = sums}};
    run_beside_a_neighbour(PRIMITIVE_Scan, &shortened, sums, 2, 1, 3);
    ck_assert(sums[0] == 4 && sums[1] == 4);

    /* With the count in host memory, and where the host does not see it. */
    const cltick_array counts[] = {{.host = &(cl_uint){0}}, {BUFFER_OF(cl_uint, 0)}};
    for (size_t c = 0; c < 2; c++) {
        cl_uint kept[] = {77, 0, 0};
        cltick_compact_desc compact = {3, .input = items, .output = {.host = kept},
                                       .output_count = counts[c],
                                       .mask = {.host = (cl_uchar[]){0, 0, 1}, .type = CLTICK_U8}};
        run_beside_a_neighbour(PRIMITIVE_Compact, &compact, kept, 1, 1, 3);
        ck_assert_uint_eq(kept[0], 2);
    }
}
END_TEST

/* Large arrays travel in pieces. The trial also checks the bytes around each array, and those that
 * a compaction leaves unwritten. */
START_TEST(large_host_arrays_arrive_whole)
{
    static const struct {
        enum primitive_id primitive;
        const char *variant;
    } calls[] = {{PRIMITIVE_Scan, "input=u32,output=u32"},
                 {PRIMITIVE_Scan, "input=u32,output=u32,in_place"},
                 {PRIMITIVE_Compact, "input=u32,output=u32,mask=u8,count=u32"},
                 {PRIMITIVE_Scan, "input=u32,output=u32,device_count=u32"}};
    /* The last meets what a longer one left behind, on the other kind of queue. */
    static const size_t mebibytes[] = {1, 23, 17};
    size_t seed = harness_setting("TEST_SEED", 1);
    struct random random = {seed << 8 | (size_t)_i};
    for (size_t round = 0; round < sizeof mebibytes / sizeof *mebibytes; round++) {
        size_t count = (mebibytes[round] << 20) / sizeof(cl_uint) + random_below(&random, 100000);
        cl_command_queue queue = (round + (size_t)_i) % 2 ? shared.unordered_queue : shared.queue;
        struct trial trial = plain_trial(calls[_i].primitive, shared.context, queue, count | 1);
        trial.variant = variant_parse(calls[_i].variant);
        trial.mode = TRIAL_ALL_HOST;
        trial.random.state = random_bits(&random);
        ck_assert_msg(property_holds(&trial), "%s, %zu items, TEST_SEED=%zu: %s", calls[_i].variant,
                      trial.covered, seed, trial.failure);
    }
}
END_TEST

/* The random masks above seldom keep so much. */
START_TEST(a_long_selection_comes_back_and_no_more)
{
    enum { COUNT = 5300003, DROP_EVERY = 20, KEPT = COUNT - COUNT / DROP_EVERY };
    cl_uint *items = scratch_memory(COUNT * sizeof *items);
    cl_uint *kept = scratch_memory(COUNT * sizeof *kept);
    cl_uchar *mask = scratch_memory(COUNT);
    for (cl_uint i = 0; i < COUNT; i++) {
        items[i] = i;
        kept[i] = ~i;
        mask[i] = i % DROP_EVERY != DROP_EVERY - 1;
    }
    cl_uint count = 0;
    cltick_compact_desc desc = {COUNT, .input = {.host = items, .type = CLTICK_U32},
                                .mask = {.host = mask, .type = CLTICK_U8}, .output = {.host = kept},
                                .output_count = {.host = &count}};
    ck_assert_cltick(cltickCompact(_i ? shared.unordered_queue : shared.queue, &desc));
    ck_assert_uint_eq(count, KEPT);
    ck_assert_all(i, COUNT, kept[i] == (cl_uint)(i < KEPT ? i + i / (DROP_EVERY - 1) : ~i));
}
END_TEST

Suite *host_arrays_suite(void)
{
    Suite *suite = suite_create("HostArrays");
    suite_add(suite, "once", host_arrays_need_no_set_up);
    suite_add(suite, "once", host_arrays_may_be_neighbours_and_constants);
    suite_add(suite, "contract", only_the_results_bytes_are_written);
    suite_add_loop(suite, "staging", large_host_arrays_arrive_whole, 4);
    suite_add_loop(suite, "staging", a_long_selection_comes_back_and_no_more, 2);
    return suite;
}
