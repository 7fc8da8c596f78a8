/* Limits of zero, and counts and offsets below zero. */
#include "tests/primitives/buffers.h"

enum { COUNT = 5, UNTOUCHED = 77 };

static cltick_array five_items(void)
{
    return ARRAY(BUFFER_OF(cl_uint, 3, 3, 0, 1, 1), U32);
}

static cltick_array untouched(size_t items)
{
    return ARRAY(BUFFER_FILLED(cl_uint, UNTOUCHED, items), U32);
}

static void expect_untouched(cltick_array array)
{
    const cl_uint *items = BUFFER_ITEMS(cl_uint, array.buffer, COUNT);
    ck_assert_all(i, COUNT, items[i] == UNTOUCHED);
}

START_TEST(a_full_output_takes_nothing_and_the_count_is_true)
{
    cltick_array items = five_items(), first = untouched(COUNT), second = untouched(COUNT);
    cltick_array mask = ARRAY(BUFFER_OF(cl_uchar, 1, 1, 0, 1, 1), U8);
    cl_mem counts = untouched(4).buffer;
#define NO_ROOM(slot)                                                                              \
    COUNT, .input = items, .output = first, .output_limit = CLTICK_LIMIT(0),                       \
           .output_count = {counts, .offset = (slot)}
    ENQUEUE(Compact, cltick_compact_desc, NO_ROOM(0), .mask = mask);
    ENQUEUE(Unique, cltick_unique_desc, NO_ROOM(1));
    ENQUEUE(RunLength, cltick_run_length_desc, NO_ROOM(2), .output_lengths = second);
    ENQUEUE(ReduceByKey, cltick_reduce_by_key_desc, NO_ROOM(3), .keys = items,
            .output_keys = second);
    ck_assert_buffer(counts, cl_uint, 4, 3, 3, 3);
    expect_untouched(first);
    expect_untouched(second);
}
END_TEST

/* The second round leaves the empty array without a buffer. */
START_TEST(an_empty_array_is_neither_read_nor_written)
{
    cltick_array items = five_items(), output = untouched(COUNT), bystander = untouched(COUNT);
    cltick_array empty = _i ? ARRAY(NULL, U32) : bystander;
    ENQUEUE(Scatter, cltick_scatter_desc, COUNT, .indices = items, .indexed_limit = CLTICK_LIMIT(0),
            .columns = &(cltick_column){items, empty}, .column_count = 1);
    expect_untouched(bystander);
    ENQUEUE(Gather, cltick_gather_desc, COUNT, .indices = items, .indexed_limit = CLTICK_LIMIT(0),
            .columns = &(cltick_column){empty, output}, .column_count = 1);
    ck_assert_buffer(output.buffer, cl_uint, 0, 0, 0, 0, 0);

    output = untouched(2);
    ENQUEUE(SegmentedReduce, cltick_segmented_reduce_desc, 2, .input = empty,
            .input_limit = CLTICK_LIMIT(0), .offsets = {BUFFER_OF(cl_uint, 0, 2, 5)},
            .output = output);
    ck_assert_buffer(output.buffer, cl_uint, 0, 0);
}
END_TEST

START_TEST(an_empty_operand_overlaps_nothing_and_needs_no_buffer)
{
    cltick_array output = untouched(COUNT);
    const cltick_operand operands[] = {
        {"before", .array = output, .array_limit = CLTICK_LIMIT(0)},
        {"none", .type = CLTICK_U32, .array_limit = CLTICK_LIMIT(0)}};
    ENQUEUE(Scan, cltick_scan_desc, COUNT, .input = five_items(), .output = output, .map = "x",
            .operands = operands, .operand_count = 2);
    ck_assert_buffer(output.buffer, cl_uint, 3, 6, 6, 7, 8);
}
END_TEST

START_TEST(negative_counts_and_offsets_are_read_as_zero)
{
    cltick_array output = untouched(COUNT);
    cltick_segmented_reduce_desc desc = {3, .input = five_items(), .output = output,
                                         .device_count = ARRAY(BUFFER_OF(cl_long, -1, 3), I64),
                                         .offsets =
                                             ARRAY(BUFFER_OF(cl_int, CL_INT_MIN, -1, 2, 5), I32)};
    ck_assert_cltick(cltickEnqueueSegmentedReduce(shared.queue, &desc, 0, NULL, NULL));
    expect_untouched(output);
    desc.device_count.offset = 1;
    ck_assert_cltick(cltickEnqueueSegmentedReduce(shared.queue, &desc, 0, NULL, NULL));
    ck_assert_buffer(output.buffer, cl_uint, 0, 6, 2, UNTOUCHED);
}
END_TEST

Suite *limits_suite(void)
{
    Suite *suite = suite_create("Limits");
    suite_add(suite, "contract", a_full_output_takes_nothing_and_the_count_is_true);
    suite_add_loop(suite, "contract", an_empty_array_is_neither_read_nor_written, 2);
    suite_add(suite, "once", an_empty_operand_overlaps_nothing_and_needs_no_buffer);
    suite_add(suite, "contract", negative_counts_and_offsets_are_read_as_zero);
    return suite;
}
