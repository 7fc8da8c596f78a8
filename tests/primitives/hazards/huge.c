/* More than 2^32 items. */
#include "tests/primitives/buffers.h"

#include <string.h>

static const size_t past_32_bits = ((size_t)1 << 32) + 1;

static cl_mem huge_buffer_of_ones(const char *test)
{
    cl_ulong largest = 0;
    ck_assert_cl(clGetDeviceInfo(shared.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest,
                                 &largest, NULL));
    cl_uchar ones[128];
    if (largest < past_32_bits + sizeof ones) {
        harness_note_skip(test, "the device has no buffers over 4 GiB");
        return NULL;
    }
    return buffer_repeating(memset(ones, 1, sizeof ones), sizeof ones,
                            past_32_bits / sizeof ones + 1);
}

START_TEST(sums_and_scans_reach_every_byte)
{
    cl_mem ones = huge_buffer_of_ones(tcase_name());
    if (!ones)
        return;
    cl_mem sum = BUFFER_OF(cl_ulong, 0);
    ENQUEUE(Reduce, cltick_reduce_desc, .count = past_32_bits, .input = ARRAY(ones, U8),
            .output = ARRAY(sum, U64));
    ck_assert_buffer(sum, cl_ulong, 4294967297);

    /* An index that wrapped would scan item 0 again and leave item 2^32 alone. */
    ENQUEUE(Scan, cltick_scan_desc, .count = past_32_bits, .initial = &(cl_uchar){10},
            .input = ARRAY(ones, U8), .output = {ones});
    ck_assert_buffer(ones, cl_uchar, 11, 12);
    ck_assert_uint_eq(BUFFER_ITEM(cl_uchar, ones, past_32_bits - 2), 10);
    ck_assert_uint_eq(BUFFER_ITEM(cl_uchar, ones, past_32_bits - 1), 11);
    ck_assert_uint_eq(BUFFER_ITEM(cl_uchar, ones, past_32_bits), 1);
}
END_TEST

START_TEST(indices_and_counts_have_64_bits)
{
    cl_mem results = BUFFER_OF(cl_ulong, 77, 77, 77, 77);
    cl_mem device_count = BUFFER_OF(cl_ulong, past_32_bits + 2);
    cl_ulong first = 0;
    cltick_operand operand = {.name = "first", .value = &first, .type = CLTICK_U64};
    cltick_compact_desc desc = {.count = 2 * past_32_bits,
                                .device_count = ARRAY(device_count, U64),
                                .predicate = "i >= first",
                                .operands = &operand,
                                .operand_count = 1,
                                .output_limit = CLTICK_LIMIT(2),
                                .output_count = ARRAY(results, U64),
                                .output_indices = {results, CLTICK_U64, .offset = 1}};
    ck_assert_cltick(cltickEnqueueCompact(shared.queue, &desc, 0, NULL, NULL));
    ck_assert_buffer(results, cl_ulong, past_32_bits + 2, 0, 1, 77);
    first = past_32_bits - 1;
    ck_assert_cltick(cltickEnqueueCompact(shared.queue, &desc, 0, NULL, NULL));
    ck_assert_buffer(results, cl_ulong, 3, past_32_bits - 1, past_32_bits, 77);
}
END_TEST

Suite *huge_suite(void)
{
    Suite *suite = suite_create("Huge");
    suite_add(suite, "huge", sums_and_scans_reach_every_byte);
    suite_add(suite, "huge", indices_and_counts_have_64_bits);
    return suite;
}
