/* What the random trials of the merge sorts and top-k do not reach. */
#include "tests/primitives/contract/sample.h"
#include "tests/support/random.h"
#include "tests/support/spy.h"

#include <stdlib.h>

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

static int compare_pairs(const void *left, const void *right)
{
    const cl_ulong *a = left, *b = right;
    size_t field = a[0] == b[0];
    return (a[field] > b[field]) - (a[field] < b[field]);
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

/* Cores copy a few columns of bare keys, and hold more, or those with indices, whole. The keys
 * differ in their highest bits and their lowest, and some are zeros and NaNs of either sign. */
START_TEST(long_columns_of_doubles_sort_stably_and_keep_their_bits)
{
    const struct {
        size_t length, columns;
        bool has_indices;
    } shape = (__typeof__(shape)[]){{140000, 2, false}, {70001, 7, false}, {70001, 7, true}}[_i];
    const cl_ulong sign = (cl_ulong)1 << 63, nan = (cl_ulong)0x7ff1 << 48;
    size_t count = shape.length * shape.columns;
    cl_uint *noise = random_words(count, CL_UINT_MAX);
    cl_ulong *keys = scratch_memory(count * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        cl_ulong odd = (noise[i] & 1 ? sign : 0) | (noise[i] & 2 ? nan | i : 0);
        keys[i] = noise[i] % 97 ? (cl_ulong)(noise[i] % 1000 + 1) << 52 | noise[i] >> 24 : odd;
    }
    cltick_array sorted = ARRAY(buffer_copy_of(keys, count * sizeof *keys), F64);
    cl_mem indices = BUFFER_FILLED(cl_uint, 0, count);
    cltick_sort_rows_desc desc = {shape.columns,
                                  .rows = {.length = shape.length, .inner = shape.columns},
                                  .input = sorted, .output = sorted};
    desc.output_indices = shape.has_indices ? ARRAY(indices, U32) : desc.output_indices;
    ck_assert_cltick(cltickSortRows(shared.queue, &desc));

    cl_ulong *found = BUFFER_ITEMS(cl_ulong, sorted.buffer, count);
    cl_uint *origins = BUFFER_ITEMS(cl_uint, indices, count);
    cl_ulong(*ranked)[2] = scratch_memory(shape.length * sizeof *ranked);
    for (size_t column = 0; column < shape.columns; column++) {
        for (size_t k = 0; k < shape.length; k++) {
            cl_ulong size = keys[k * shape.columns + column] & ~sign;
            ranked[k][0] = size < nan ? size : nan;
            ranked[k][1] = k;
        }
        qsort(ranked, shape.length, sizeof *ranked, compare_pairs);
        ck_assert_all(
            k, shape.length,
            found[k * shape.columns + column] == keys[ranked[k][1] * shape.columns + column] &&
                (!shape.has_indices || origins[k * shape.columns + column] == ranked[k][1]));
    }
}
END_TEST

/* Cores rank the shortest rows in batches, of which these have several and a part. */
START_TEST(rows_of_every_short_length_sort_stably)
{
    enum { ROWS = 601, LONGEST = 14, ALL = ROWS * LONGEST };
    cl_uint *keys = random_words(ALL, 9);
    cl_mem input = buffer_copy_of(keys, ALL * sizeof *keys);
    cl_mem output = BUFFER_FILLED(cl_uint, 0, ALL), indices = BUFFER_FILLED(cl_uint, 0, ALL);
    for (size_t length = 1; length <= LONGEST; length++) {
        cltick_sort_rows_desc desc = {ROWS, .rows = {.length = length}, .input = ARRAY(input, U32),
                                      .output_indices = ARRAY(indices, U32)};
        ck_assert_cltick(cltickSortRows(shared.queue, &desc));
        ENQUEUE(SortRows, cltick_sort_rows_desc, ROWS, .rows = desc.rows, .input = desc.input,
                .output = ARRAY(output, U32));
        cl_uint *found = BUFFER_ITEMS(cl_uint, output, ALL);
        cl_uint *origins = BUFFER_ITEMS(cl_uint, indices, ALL);
        ck_assert_all(i, ROWS * length,
                      origins[i] < length && found[i] == keys[i - i % length + origins[i]] &&
                          (i % length == 0 || found[i - 1] < found[i] ||
                           (found[i - 1] == found[i] && origins[i - 1] < origins[i])));
    }
}
END_TEST

/* CMakeLists.txt has these calls checked. Rows so short have a program that longer ones lack. */
START_TEST(a_check_of_sorted_rows_runs_the_program_that_it_is_for)
{
    if (!suite_has_spy())
        return;
    cltick_array keys = ARRAY(BUFFER_FILLED(cl_uint, 1, 100), U32);
    ENQUEUE(Transform, cltick_transform_desc, 100, .input = keys, .output = keys);
    unsigned long sources = spy.programs_from_source;
    ENQUEUE(SortRows, cltick_sort_rows_desc, 50, .rows = {.length = 2}, .input = keys,
            .output = keys);
    ck_assert_uint_le(spy.programs_from_source, sources + 1);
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
    suite_add_loop(suite, "once", long_columns_of_doubles_sort_stably_and_keep_their_bits, 3);
    suite_add(suite, "once", rows_of_every_short_length_sort_stably);
    suite_add(suite, "checked", a_check_of_sorted_rows_runs_the_program_that_it_is_for);
    suite_add(suite, "once", rows_of_records_sort_in_place_by_a_field);
    suite_add(suite, "once", a_comparator_sees_the_callers_own_type);
    suite_add(suite, "once", bad_comparators_and_overlaps_are_refused);
    return suite;
}
