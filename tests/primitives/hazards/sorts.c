/* Inputs that are known to break sorts, with their right results written out. */
#include "tests/primitives/buffers.h"
#include "tests/primitives/fixture/pattern.h"
#include "tests/primitives/properties/properties.h"
#include "tests/support/random.h"
#include "tests/support/spy.h"

#include <stddef.h>
#include <string.h>

START_TEST(a_sort_keeps_to_its_range)
{
    cl_mem keys = BUFFER_OF(cl_uint, 9, 8, 3, 1, 2);
    cltick_array last_three = {keys, CLTICK_U32, .offset = 2};
    ENQUEUE(Sort, cltick_sort_desc, .count = 3, .input = last_three, .output = last_three);
    ck_assert_buffer(keys, cl_uint, 9, 8, 1, 2, 3);
}
END_TEST

START_TEST(one_item_in_place_is_launched_only_for_an_event)
{
    if (!suite_has_spy())
        return;
    cltick_array item = ARRAY(BUFFER_OF(cl_uint, 9), U32);
    cltick_sort_desc desc = {.count = 1, .input = item, .output = item};
    spy.watched_queue = shared.queue;
    unsigned long launches = spy.launches;
    ck_assert_cltick(cltickEnqueueSort(shared.queue, &desc, 0, NULL, NULL));
    ck_assert_uint_eq(spy.launches, launches);
    cl_event done = NULL;
    ck_assert_cltick(cltickEnqueueSort(shared.queue, &desc, 0, NULL, &done));
    ck_assert_cl(clWaitForEvents(1, &done));
    ck_assert_cl(clReleaseEvent(done));
    ck_assert_uint_eq(spy.launches, launches + 1);

    desc.output = ARRAY(BUFFER_OF(cl_uint, 77), U32);
    ck_assert_cltick(cltickEnqueueSort(shared.queue, &desc, 0, NULL, NULL));
    ck_assert_buffer(desc.output.buffer, cl_uint, 9);
}
END_TEST

START_TEST(large_payloads_follow_their_keys)
{
    enum { COUNT = 33, SIZE = 84 };
    cl_ulong keys[COUNT];
    cl_uchar payloads[COUNT][SIZE];
    for (size_t i = 0; i < COUNT; i++) {
        keys[i] = COUNT - i;
        for (size_t k = 0; k < SIZE; k++)
            payloads[i][k] = (cl_uchar)(i * 7 + k);
    }
    cl_mem sorted = BUFFER_FILLED(cl_uchar, 0, sizeof payloads);
    ENQUEUE(Sort, cltick_sort_desc, .count = COUNT,
            .input = ARRAY(buffer_copy_of(keys, sizeof keys), U64),
            .values_input = {buffer_copy_of(payloads, sizeof payloads), CLTICK_U8, SIZE},
            .values_output = {sorted});
    cl_uchar *bytes = BUFFER_ITEMS(cl_uchar, sorted, sizeof payloads);
    ck_assert_all(i, COUNT, memcmp(bytes + i * SIZE, payloads[COUNT - 1 - i], SIZE) == 0);
}
END_TEST

START_TEST(nans_and_zeros_keep_their_order_and_bits)
{
    const cl_uint minus = 0x80000000;
    const cl_uint one = 0x3f800000;
    const cl_uint infinity = 0x7f800000;
    const cl_uint nan = infinity + 1;
    cl_mem keys = BUFFER_OF(cl_uint, minus | nan, 0, one, minus, nan + 5, minus | infinity, 0, 1);
    cl_mem sorted = BUFFER_FILLED(cl_uint, 77, 8);
    cl_mem order = BUFFER_FILLED(cl_uint, 77, 8);
    ENQUEUE(Sort, cltick_sort_desc, .count = 8, .input = ARRAY(keys, F32), .output = {sorted},
            .output_indices = {order});
    ck_assert_buffer(sorted, cl_uint, minus | infinity, 0, minus, 0, 1, one, minus | nan, nan + 5);
    ck_assert_buffer(order, cl_uint, 5, 1, 3, 6, 7, 2, 0, 4);
    ENQUEUE(Sort, cltick_sort_desc, .count = 8, .input = ARRAY(keys, F32), .output = {sorted},
            .output_indices = {order}, .descending = CL_TRUE);
    ck_assert_buffer(order, cl_uint, 0, 4, 2, 7, 1, 3, 6, 5);
}
END_TEST

START_TEST(sorting_and_runs_agree_on_denormals)
{
    cltick_array keys = ARRAY(BUFFER_OF(cl_uint, 2, 0, 0x80000001, 1, 0x80000000, 2), F32);
    cl_mem distinct = BUFFER_FILLED(cl_uint, 77, 6);
    ENQUEUE(Sort, cltick_sort_desc, .count = 6, .input = keys, .output = keys);
    ENQUEUE(Unique, cltick_unique_desc, .count = 6, .input = keys, .output = {distinct});
    ck_assert_buffer(distinct, cl_uint, 0x80000001, 0, 1, 2, 77);
}
END_TEST

START_TEST(wide_values_follow_wide_indices)
{
    struct trial trial = plain_trial(PRIMITIVE_Sort, shared.context, shared.queue, 594);
    trial.variant = variant_parse("input=u32,output=u32,indices=u64,values=u32x5,extra=u32x5");
    ck_assert_msg(property_holds(&trial), "%s", trial.failure);
}
END_TEST

START_TEST(records_sort_in_place_by_a_field)
{
    struct record {
        cl_uint origin;
        cl_int key;
        cl_uint check;
    };
    size_t count = _i ? 200003 : 50;
    struct record *records = scratch_memory(count * sizeof *records);
    struct random random = {harness_setting("TEST_SEED", 1)};
    for (cl_uint i = 0; i < count; i++)
        records[i] = (struct record){i, (cl_int)random_below(&random, count) - 20, ~i};
    cl_mem buffer = buffer_copy_of(records, count * sizeof *records);
    cltick_array whole = {buffer, CLTICK_U32, 3};
    ENQUEUE(Sort, cltick_sort_desc, .count = count, .values_input = whole, .values_output = whole,
            .input = {buffer, CLTICK_I32, .stride = sizeof *records,
                      .field_offset = offsetof(struct record, key)});
    struct record *sorted = BUFFER_ITEMS(struct record, buffer, count);
    ck_assert_all(i, count,
                  sorted[i].origin < count &&
                      memcmp(&sorted[i], &records[sorted[i].origin], sizeof *sorted) == 0);
    ck_assert_all(i, count - 1,
                  sorted[i].key < sorted[i + 1].key || (sorted[i].key == sorted[i + 1].key &&
                                                        sorted[i].origin < sorted[i + 1].origin));
}
END_TEST

/* Records of an odd size, whose sorted keys land inside the sorted records. */
START_TEST(a_key_may_be_written_into_its_own_record)
{
    cl_mem records = BUFFER_OF(cl_uchar, 'a', 3, 'A', 'b', 1, 'B', 'c', 3, 'C', 'd', 0, 'D');
    cltick_array key = {records, CLTICK_U8, .stride = 3, .field_offset = 1};
    cltick_array whole = {records, CLTICK_U8, 3};
    ENQUEUE(Sort, cltick_sort_desc, .count = 4, .input = key, .output = key, .values_input = whole,
            .values_output = whole);
    ck_assert_buffer(records, cl_uchar, 'd', 0, 'D', 'b', 1, 'B', 'a', 3, 'A', 'c', 3, 'C');
}
END_TEST

START_TEST(the_most_columns_move_together)
{
    cl_mem table = BUFFER_FILLED(cl_uint, 0, 3 * CLTICK_MAX_COLUMNS);
    cl_uint numbers[CLTICK_MAX_COLUMNS + 1];
    for (cl_uint i = 0; i <= CLTICK_MAX_COLUMNS; i++)
        numbers[i] = 100 + i;
    cl_mem source = buffer_copy_of(numbers, sizeof numbers);
    cltick_column columns[CLTICK_MAX_COLUMNS];
    for (size_t c = 0; c < CLTICK_MAX_COLUMNS; c++)
        columns[c] = (cltick_column){{source, CLTICK_U32, .offset = c}, {table, .offset = 3 * c}};
    /* The shortest column has two items, so 2 is out of range. */
    ENQUEUE(Gather, cltick_gather_desc, .count = 3,
            .indices = ARRAY(BUFFER_OF(cl_uint, 1, 2, 0), U32), .columns = columns,
            .column_count = CLTICK_MAX_COLUMNS);
    cl_uint *rows = BUFFER_ITEMS(cl_uint, table, 3 * CLTICK_MAX_COLUMNS);
    ck_assert_all(c, CLTICK_MAX_COLUMNS,
                  rows[3 * c] == 101 + c && rows[3 * c + 1] == 0 && rows[3 * c + 2] == 100 + c);
}
END_TEST

/* CMakeLists.txt gives this shapes that split such short inputs, on the word of a poor sample.
 * NVIDIA's own shapes need TEST_SPLIT_ITEMS=3200000. */
START_TEST(clustered_keys_sort_however_they_are_split)
{
    static const char *const splittable[] = {
        "input=u64,in_place,descending,device_count=u32", "input=f32,output=f32,indices=u32",
        "input=f64s,values=u32x3,extra=u32x3", "input=i32,in_place,values=u32"};
    struct random random = {harness_setting("TEST_SEED", 1)};
    for (int round = 0; round < 12; round++) {
        size_t length = harness_setting("TEST_SPLIT_ITEMS", 12000);
        struct trial trial = plain_trial(PRIMITIVE_Sort, shared.context, shared.queue,
                                         length + random_below(&random, length));
        trial.variant = variant_parse(splittable[_i]);
        trial.keys_pattern = round % 3 ? pattern_clusters : pattern_few;
        ck_assert_msg(property_holds(&trial), "%s, round %d: %s", splittable[_i], round,
                      trial.failure);
    }
}
END_TEST

/* A tile blanks sectors that it shares with the next, and must spoil nothing in them.
 * CMakeLists.txt gives this shapes that do so for such short inputs; NVIDIA's own need
 * TEST_SEAM_ITEMS=9000000. */
START_TEST(tiles_that_share_sectors_lose_no_items)
{
    static const char *const variants_with_seams[] = {
        "input=u32,output=u32,values=u16x3,extra=u16x3", "input=u64,in_place,indices=u64"};
    for (size_t round = 0; round < 6; round++) {
        struct trial trial = plain_trial(PRIMITIVE_Sort, shared.context, shared.queue,
                                         harness_setting("TEST_SEAM_ITEMS", 100000) + 777 * round);
        trial.variant = variant_parse(variants_with_seams[_i]);
        trial.keys_pattern = pattern_clusters;
        ck_assert_msg(property_holds(&trial), "%s, round %zu: %s", variants_with_seams[_i], round,
                      trial.failure);
    }
}
END_TEST

Suite *sort_hazards_suite(void)
{
    Suite *suite = suite_create("SortHazards");
    suite_add(suite, "contract", a_sort_keeps_to_its_range);
    suite_add(suite, "contract", large_payloads_follow_their_keys);
    suite_add(suite, "contract", nans_and_zeros_keep_their_order_and_bits);
    suite_add_loop(suite, "contract", records_sort_in_place_by_a_field, 2);
    suite_add(suite, "once", a_key_may_be_written_into_its_own_record);
    suite_add(suite, "once", one_item_in_place_is_launched_only_for_an_event);
    suite_add(suite, "once", the_most_columns_move_together);
    suite_add(suite, "contract", sorting_and_runs_agree_on_denormals);
    suite_add(suite, "contract", wide_values_follow_wide_indices);
    suite_add_loop(suite, "split", clustered_keys_sort_however_they_are_split, 4);
    suite_add_loop(suite, "seams", tiles_that_share_sectors_lose_no_items, 2);
    return suite;
}
