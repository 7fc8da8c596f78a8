/* What the random trials of the merge sorts and top-k do not reach. */
#include "tests/primitives/contract/sample.h"
#include "tests/support/random.h"

/* Enough for two merges on a core. */
enum { COUNT = 70001 };

static cl_uint *random_words(size_t count, size_t bound)
{
    struct random random = {harness_setting("TEST_SEED", 1)};
    cl_uint *words = scratch_memory(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = (cl_uint)random_below(&random, bound);
    return words;
}

/* A toss of a coin, always, and an order with a few items that compare as NaN does. */
START_TEST(a_comparator_that_contradicts_itself_loses_nothing)
{
    cl_uint *keys = random_words(COUNT, CL_UINT_MAX), kind = (cl_uint)_i;
    cl_mem buffer = buffer_copy_of(keys, COUNT * sizeof *keys);
    cl_mem indices = BUFFER_FILLED(cl_uint, 0, COUNT);
    ENQUEUE(SortBy, cltick_sort_by_desc, COUNT, .input = ARRAY(buffer, U32),
            .output = ARRAY(buffer, U32), .output_indices = ARRAY(indices, U32),
            .less = "kind == 0 ? (a * 77 + b) >> 9 & 1 : kind == 1 || (a < b && a % 99 && b % 99)",
            .operands = &(cltick_operand){"kind", &kind, CLTICK_U32}, .operand_count = 1);
    cl_uint *sorted = BUFFER_ITEMS(cl_uint, buffer, COUNT);
    cl_uint *origins = BUFFER_ITEMS(cl_uint, indices, COUNT);
    cl_uchar *seen = scratch_memory(COUNT);
    ck_assert_all(i, COUNT,
                  origins[i] < COUNT && !seen[origins[i]]++ && sorted[i] == keys[origins[i]]);
}
END_TEST

START_TEST(offsets_that_decrease_stay_within_the_arrays)
{
    enum { ROWS = 40, GUARD = 1000, ALL = COUNT + 2 * GUARD, UNSET = 7 };
    cl_mem offsets = buffer_copy_of(random_words(ROWS + 1, ALL), (ROWS + 1) * sizeof(cl_uint));
    cl_mem keys = buffer_copy_of(random_words(COUNT, COUNT), COUNT * sizeof(cl_uint));
    cl_mem output = BUFFER_FILLED(cl_uint, UNSET, ALL);
    ENQUEUE(SortRows, cltick_sort_rows_desc, ROWS, .rows = {ARRAY(offsets, U32)},
            .input = ARRAY(keys, U32), .output = {output, .offset = GUARD});
    cl_uint *found = BUFFER_ITEMS(cl_uint, output, ALL);
    ck_assert_all(i, GUARD, found[i] == UNSET && found[GUARD + COUNT + i] == UNSET);
}
END_TEST

START_TEST(fewer_rows_need_no_more_scratch_for_their_top_k)
{
    enum { ROWS = 64, LENGTH = 20000 };
    cltick_top_k_rows_desc desc = {ROWS, .rows = {.length = LENGTH}, .k = 1,
                                   .input =
                                       ARRAY(BUFFER_FILLED(cl_uint, 0, (size_t)ROWS * LENGTH), U32),
                                   .output = ARRAY(BUFFER_FILLED(cl_uint, 0, ROWS), U32)};
    size_t for_all = 0, for_one = 0;
    ck_assert_cltick(cltickReserveTopKRows(shared.queue, &desc, &for_all));
    desc.count = 1;
    ck_assert_cltick(cltickReserveTopKRows(shared.queue, &desc, &for_one));
    ck_assert_uint_le(for_one, for_all);
}
END_TEST

/* Rows that follow each other, lie side by side, and have gaps; in place, with wide values. */
START_TEST(a_few_long_rows_sort_stably_after_a_reservation)
{
    enum { LENGTH = 140000, ROWS = 2, ALL = 3 * LENGTH, WIDTH = 5 };
    const size_t item_step = (size_t[]){1, 2, 3}[_i], row_step = _i ? 1 : LENGTH;
    cl_uint *keys = random_words(ALL, 1000), *values = random_words((size_t)ALL * WIDTH, COUNT);
    cltick_array moved = {buffer_copy_of(values, sizeof *values * ALL * WIDTH), CLTICK_U32, WIDTH};
    cltick_array sorted = ARRAY(buffer_copy_of(keys, ALL * sizeof *keys), U32);
    cl_mem indices = BUFFER_FILLED(cl_uint, 0, ALL);
    cltick_sort_rows_desc desc = {
        ROWS,
        .rows = {.length = LENGTH, .inner = _i ? ROWS : 1, .item_step = item_step},
        .input = sorted,
        .output = sorted,
        .values_input = moved,
        .values_output = moved,
        .output_indices = ARRAY(indices, U32)};
    ck_assert_cltick(cltickReserveSortRows(shared.queue, &desc, NULL));
    ck_assert_cltick(cltickSortRows(shared.queue, &desc));
    cl_uint *found = BUFFER_ITEMS(cl_uint, sorted.buffer, ALL);
    cl_uint *found_values = BUFFER_ITEMS(cl_uint, moved.buffer, (size_t)ALL * WIDTH);
    cl_uint *origins = BUFFER_ITEMS(cl_uint, indices, ALL);
    bool is_right = true;
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t k = 0, i = row * row_step; k < LENGTH; k++, i += item_step) {
            size_t from = row * row_step + origins[i] % LENGTH * item_step, last = i - item_step;
            is_right &= found[i] == keys[from] &&
                        found_values[i * WIDTH + WIDTH - 1] == values[from * WIDTH + WIDTH - 1] &&
                        (!k || found[last] < found[i] ||
                         (found[last] == found[i] && origins[last] < origins[i]));
        }
    }
    ck_assert(is_right);
    ck_assert_all(i, ALL,
                  (_i < 2 ? i < ROWS * (size_t)LENGTH : i % 3 < ROWS) || found[i] == keys[i]);
}
END_TEST

START_TEST(rows_of_records_sort_in_place_by_a_field)
{
    cl_mem records = BUFFER_OF(cl_uchar, 'a', 3, 'b', 1, 'c', 3, 'd', 2, 'e', 2, 'f', 0);
    cltick_array whole = {records, CLTICK_U8, 2};
    ENQUEUE(SortRows, cltick_sort_rows_desc, 2, .rows = {.length = 3}, .values_input = whole,
            .values_output = whole, .input = {records, CLTICK_U8, .stride = 2, .field_offset = 1});
    ck_assert_buffer(records, cl_uchar, 'b', 1, 'a', 3, 'c', 3, 'f', 0, 'd', 2, 'e', 2);
}
END_TEST

START_TEST(a_comparator_sees_the_callers_own_type)
{
    cltick_array pairs = {BUFFER_OF(cl_int, 2, 5, 1, 9, 2, 7, 1, 3), CLTICK_I32, 2};
    ENQUEUE(SortBy, cltick_sort_by_desc, 4, .input = pairs, .output = pairs,
            .preamble = "struct sale { int shop, price; };",
            .build = &(cltick_build){.item_type = "struct sale"},
            .less = "a.shop != b.shop ? a.shop < b.shop : a.price > b.price");
    ck_assert_buffer(pairs.buffer, cl_int, 1, 9, 1, 3, 2, 7, 2, 5);
}
END_TEST

START_TEST(bad_comparators_and_overlaps_are_refused)
{
    cltick_array keys = ARRAY(BUFFER_OF(cl_uint, 1, 2), U32);
    cltick_sort_by_desc desc = {2, .input = keys, .output = keys};
    expect_refusal(PRIMITIVE_SortBy, &desc, CL_INVALID_VALUE, "less", "no comparator");
    desc.less = "a <";
    expect_refusal(PRIMITIVE_SortBy, &desc, CL_BUILD_PROGRAM_FAILURE, "less", "half of one");
    desc.operands = &(cltick_operand){"b", &(cl_uint){0}, CLTICK_U32};
    desc.operand_count = 1;
    expect_refusal(PRIMITIVE_SortBy, &desc, CL_INVALID_VALUE, "operands[0].name", "a taken name");
    expect_refusal(PRIMITIVE_TopK, &(cltick_top_k_desc){2, .input = keys, .output = keys, .k = 1},
                   CL_MEM_COPY_OVERLAP, "output", "in place");
}
END_TEST

Suite *merge_sort_hazards_suite(void)
{
    Suite *suite = suite_create("MergeSortHazards");
    suite_add_loop(suite, "contract", a_comparator_that_contradicts_itself_loses_nothing, 3);
    suite_add(suite, "contract", offsets_that_decrease_stay_within_the_arrays);
    suite_add(suite, "once", fewer_rows_need_no_more_scratch_for_their_top_k);
    suite_add_loop(suite, "once", a_few_long_rows_sort_stably_after_a_reservation, 3);
    suite_add(suite, "once", rows_of_records_sort_in_place_by_a_field);
    suite_add(suite, "once", a_comparator_sees_the_callers_own_type);
    suite_add(suite, "once", bad_comparators_and_overlaps_are_refused);
    return suite;
}
