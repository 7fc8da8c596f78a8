/* Inputs that are known to break scans and reductions, with their right results written out. */
#include "runtime/primitives/hash.h"
#include "tests/primitives/buffers.h"
#include "tests/support/random.h"
#include "tests/support/spy.h"

#include <math.h>
#include <stdio.h>

enum { MANY = 600001 };

START_TEST(an_empty_input_gives_the_identity)
{
    cl_mem results = BUFFER_OF(cl_uint, 77, 77, 77);
    /* OpenCL has no buffers of size zero, so an empty array may have none. */
    ENQUEUE(Reduce, cltick_reduce_desc, .input = {.type = CLTICK_U32}, .output = {results});
    ENQUEUE(Reduce, cltick_reduce_desc, .op = CLTICK_MIN, .input = {.type = CLTICK_F32},
            .output = {results, .offset = 1}, .output_index = {results, .offset = 2});
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, results, 0), 0);
    ck_assert(BUFFER_ITEM(cl_float, results, 1) == INFINITY);
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, results, 2), CL_UINT_MAX);
}
END_TEST

START_TEST(a_maximum_propagates_nan)
{
    cl_mem input = BUFFER_OF(cl_float, 1, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN);
    cl_mem result = BUFFER_OF(cl_float, 77);
    ENQUEUE(Reduce, cltick_reduce_desc, .count = 10, .op = CLTICK_MAX, .input = ARRAY(input, F32),
            .output = {result});
    ck_assert(isnan(BUFFER_ITEM(cl_float, result, 0)));
}
END_TEST

START_TEST(an_input_of_identities_has_a_first_minimum)
{
    cl_mem results = BUFFER_OF(cl_uint, 77, 77);
    ENQUEUE(Reduce, cltick_reduce_desc, .count = 10, .op = CLTICK_MIN,
            .input = ARRAY(BUFFER_FILLED(cl_float, INFINITY, 10), F32), .output = {results},
            .output_index = {results, .offset = 1});
    ck_assert(BUFFER_ITEM(cl_float, results, 0) == INFINITY);
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, results, 1), 0);
}
END_TEST

/* As integers, both of the first two distances would be 0. */
START_TEST(an_absent_output_gives_an_extremes_map_its_type)
{
    cl_mem results = BUFFER_OF(cl_uint, 77, 77);
    cltick_array items = ARRAY(BUFFER_OF(cl_uint, 3, 4, 9), U32);
    const char *distance = "fabs(x - 3.9f)";
    ENQUEUE(Reduce, cltick_reduce_desc, .count = 3, .op = CLTICK_MIN, .input = items,
            .map = distance, .output.type = CLTICK_F32, .output_index = {results});
    ENQUEUE(ReduceRows, cltick_reduce_rows_desc, .count = 1, .rows.length = 3, .op = CLTICK_MIN,
            .input = items, .map = distance, .output.type = CLTICK_F32,
            .output_indices = {results, .offset = 1});
    ck_assert_buffer(results, cl_uint, 1, 1);
}
END_TEST

START_TEST(an_exclusive_scan_works_in_place)
{
    size_t count = _i ? MANY - 1 : 4;
    cl_mem buffer = buffer_repeating((cl_uint[]){0, 1}, 2 * sizeof(cl_uint), count / 2);
    ENQUEUE(Scan, cltick_scan_desc, .count = count, .exclusive = CL_TRUE,
            .input = ARRAY(buffer, U32), .output = {buffer});
    cl_uint *sums = BUFFER_ITEMS(cl_uint, buffer, count);
    ck_assert_all(i, count, sums[i] == i / 2);
}
END_TEST

START_TEST(no_carry_survives_from_an_earlier_call)
{
    enum { CALLS = 1000, LONGEST = 300000 };
    cl_uint *items = scratch_memory(LONGEST * sizeof *items);
    for (cl_uint i = 0; i < LONGEST; i++)
        items[i] = i % 3;
    cl_mem input = buffer_copy_of(items, LONGEST * sizeof *items);
    cl_mem output = BUFFER_FILLED(cl_uint, 0, LONGEST);
    struct random random = {harness_setting("TEST_SEED", 1)};
    for (cl_uint call = 0; call < CALLS; call++) {
        size_t count = 1 + (random_below(&random, LONGEST) >> random_below(&random, 6));
        /* With one start for all calls, a stale carry would be the right one. */
        ENQUEUE(Scan, cltick_scan_desc, .count = count, .exclusive = CL_TRUE, .initial = &call,
                .input = ARRAY(input, U32), .output = {output});
        buffer_read(output, 0, count * sizeof *items, items);
        ck_assert_all(k, (count + 2) / 3, items[3 * k] == 3 * k + call);
    }
}
END_TEST

START_TEST(a_narrow_input_is_summed_in_the_outputs_type)
{
    cl_mem sums = BUFFER_FILLED(cl_uint, 0, 300);
    ENQUEUE(Scan, cltick_scan_desc, .count = 300,
            .input = ARRAY(BUFFER_FILLED(cl_uchar, 1, 300), U8), .output = ARRAY(sums, U32));
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, sums, 299), 300);
}
END_TEST

static bool is_accurate(float sum, size_t terms)
{
    double exact = (double)terms * 0.1F;
    return fabs(sum - exact) <= 1e-5 * exact;
}

START_TEST(float_sums_are_accurate_and_the_same_every_time)
{
    size_t count = _i ? 20000001 : 250000;
    cl_mem tenths = BUFFER_FILLED(cl_float, 0.1F, count);
    cl_mem output = BUFFER_FILLED(cl_float, 0, count + 2);
    cl_float *runs[2];
    for (size_t run = 0; run < 2; run++) {
        ENQUEUE(Scan, cltick_scan_desc, .count = count, .input = ARRAY(tenths, F32),
                .output = {output}, .total = {output, .offset = count});
        ENQUEUE(Reduce, cltick_reduce_desc, .count = count, .input = ARRAY(tenths, F32),
                .output = {output, .offset = count + 1});
        runs[run] = BUFFER_ITEMS(cl_float, output, count + 2);
    }
    ck_assert_all(i, count + 2, is_accurate(runs[0][i], i < count ? i + 1 : count));
    ck_assert_all(i, count + 2, runs[0][i] == runs[1][i]);
}
END_TEST

/* Of mixed sign and size, so that any change of grouping changes the bits. Every other run is in
 * place. */
START_TEST(float_sums_do_not_depend_on_timing)
{
    bool is_brief = !harness_setting("TEST_EFFORT", 1);
    size_t count = is_brief ? 200003 : 2000003, runs = is_brief ? 2 : 6;
    cl_float *items = scratch_memory((count + 2) * sizeof *items);
    struct random random = {harness_setting("TEST_SEED", 1)};
    for (size_t i = 0; i < count; i++)
        items[i] =
            ldexpf((float)random_below(&random, 2001) - 1000, (int)random_below(&random, 60) - 40);
    cl_mem input = buffer_copy_of(items, count * sizeof *items);
    cl_uint *first = NULL;
    for (size_t run = 0; run < runs; run++) {
        cl_mem output = buffer_copy_of(items, (count + 2) * sizeof *items);
        ENQUEUE(Scan, cltick_scan_desc, .count = count,
                .input = ARRAY(run % 2 ? output : input, F32), .output = {output},
                .total = {output, .offset = count});
        ENQUEUE(Reduce, cltick_reduce_desc, .count = count, .input = ARRAY(input, F32),
                .output = {output, .offset = count + 1});
        cl_uint *bits = BUFFER_ITEMS(cl_uint, output, count + 2);
        first = first ? first : bits;
        ck_assert_all(i, count + 2, bits[i] == first[i]);
    }
    /* same_bits.sh compares this between processes. */
    printf("Digest: %llx\n", (unsigned long long)XXH3_64bits(first, (count + 2) * sizeof *first));
}
END_TEST

/* Compensated carries can turn an infinity into NaN. */
START_TEST(an_infinity_stays_one_across_tiles)
{
    cl_float *items = scratch_memory(MANY * sizeof *items);
    items[5] = INFINITY;
    cl_mem buffer = buffer_copy_of(items, MANY * sizeof *items);
    cl_mem results = BUFFER_OF(cl_float, 0, 0);
    ENQUEUE(Reduce, cltick_reduce_desc, .count = MANY, .input = ARRAY(buffer, F32),
            .output = {results});
    ENQUEUE(Scan, cltick_scan_desc, .count = MANY, .input = ARRAY(buffer, F32), .output = {buffer},
            .total = {results, .offset = 1});
    buffer_read(buffer, 0, MANY * sizeof *items, items);
    ck_assert_all(i, MANY, items[i] == (i < 5 ? 0 : INFINITY));
    ck_assert_buffer(results, cl_float, INFINITY, INFINITY);
}
END_TEST

/* The identity is 1 and real items are 7. Anything else sets bit 7, which then spreads. */
START_TEST(an_operator_sees_no_padding)
{
    const cltick_custom_op fussy = {"(a == 1 || a == 7) && (b == 1 || b == 7) ? a | b : 128", "1"};
    cl_mem output = BUFFER_FILLED(cl_uint, 0, MANY + 1);
    cl_uint *items = scratch_memory((MANY + 1) * sizeof *items);
    for (size_t tile = 256; tile < MANY; tile += tile < 24576 ? 256 : tile / 3) {
        size_t count = (tile > 24576 ? (size_t)1 << (int)log2((double)tile) : tile) + 1;
        cltick_array sevens = ARRAY(BUFFER_FILLED(cl_uint, 7, count), U32);
        ENQUEUE(Scan, cltick_scan_desc, .count = count, .custom_op = fussy, .input = sevens,
                .output = {output});
        ENQUEUE(Reduce, cltick_reduce_desc, .count = count, .custom_op = fussy, .input = sevens,
                .output = {output, .offset = count});
        buffer_read(output, 0, (count + 1) * sizeof *items, items);
        ck_assert_all(i, count + 1, items[i] == 7);
    }
}
END_TEST

static cl_uint4 matrix_product(cl_uint4 a, cl_uint4 b)
{
    return (cl_uint4){{a.s[0] * b.s[0] + a.s[1] * b.s[2], a.s[0] * b.s[1] + a.s[1] * b.s[3],
                       a.s[2] * b.s[0] + a.s[3] * b.s[2], a.s[2] * b.s[1] + a.s[3] * b.s[3]}};
}

START_TEST(matrices_multiply_left_to_right)
{
    cl_uint4 *matrices = scratch_memory(MANY * sizeof *matrices);
    struct random random = {harness_setting("TEST_SEED", 1)};
    for (size_t i = 0; i < MANY; i++) {
        /* An odd determinant keeps the product from decaying to zero. */
        cl_uint bits = (cl_uint)random_bits(&random);
        matrices[i] = (cl_uint4){{bits | 1, bits >> 8, bits << 1, bits >> 16 | 1}};
    }
    cl_mem buffer = buffer_copy_of(matrices, MANY * sizeof *matrices);
    ENQUEUE(Scan, cltick_scan_desc, .count = MANY, .input = {buffer, CLTICK_U32, 4},
            .output = {buffer},
            .custom_op = {"a.xxzz * b.xyxy + a.yyww * b.zwzw", "(uint4)(1, 0, 0, 1)"});
    for (size_t i = 1; i < MANY; i++)
        matrices[i] = matrix_product(matrices[i - 1], matrices[i]);
    cl_uint4 *products = BUFFER_ITEMS(cl_uint4, buffer, MANY);
    ck_assert_all(i, 4 * MANY, products[i / 4].s[i % 4] == matrices[i / 4].s[i % 4]);
}
END_TEST

START_TEST(disordered_offsets_touch_nothing_outside)
{
    cl_mem sums = BUFFER_FILLED(cl_uint, 77, 7);
    ENQUEUE(SegmentedReduce, cltick_segmented_reduce_desc, .count = 5,
            .input = ARRAY(BUFFER_FILLED(cl_uint, 1, 1000), U32), .output = {sums, .offset = 1},
            .offsets = ARRAY(BUFFER_OF(cl_uint, 900, 3, CL_UINT_MAX, 0, 1U << 31, 2), U32));
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, sums, 0), 77);
    ck_assert_uint_eq(BUFFER_ITEM(cl_uint, sums, 6), 77);
}
END_TEST

/* Each output lies between two guard words. */
START_TEST(disordered_rows_and_keys_touch_nothing_outside)
{
    enum { ITEMS = 50000, GUARD = 77 };
    cl_uint *noise = scratch_memory(ITEMS * sizeof *noise);
    for (cl_uint i = 0; i < ITEMS; i++)
        noise[i] = i * i * 2654435761U % (2 * ITEMS);
    noise[0] = 1;
    cltick_array keys = ARRAY(buffer_copy_of(noise, ITEMS * sizeof *noise), U32);
    cltick_array output = {BUFFER_FILLED(cl_uint, GUARD, ITEMS + 2), .offset = 1};
    ENQUEUE(ScanRows, cltick_scan_rows_desc, .count = 999, .input = keys, .output = output,
            .rows = {keys, .item_limit = CLTICK_LIMIT(ITEMS)});
    ENQUEUE(Merge, cltick_merge_desc, .count = ITEMS / 3, .input = keys, .other_input = keys,
            .other_count = ITEMS - ITEMS / 3, .output_indices = output);
    const cl_uint *indices = BUFFER_ITEMS(cl_uint, output.buffer, ITEMS + 1);
    ck_assert_all(i, ITEMS, indices[i + 1] < ITEMS);
    ENQUEUE(Search, cltick_search_desc, .count = ITEMS, .input = keys, .keys = keys,
            .key_count = ITEMS, .output_upper = output);
    const cl_uint *bounds = BUFFER_ITEMS(cl_uint, output.buffer, ITEMS + 2);
    ck_assert_all(i, ITEMS, bounds[i + 1] <= ITEMS);
    ck_assert_uint_eq(bounds[0], GUARD);
    ck_assert_uint_eq(bounds[ITEMS + 1], GUARD);
}
END_TEST

START_TEST(rows_that_are_only_read_may_share_items)
{
    cl_mem sums = BUFFER_FILLED(cl_uint, 77, 4);
    ENQUEUE(ReduceRows, cltick_reduce_rows_desc, .count = 3, .rows = {.length = 3, .outer_step = 1},
            .input = ARRAY(BUFFER_OF(cl_uint, 1, 2, 4, 8, 16), U32), .output = {sums});
    ck_assert_buffer(sums, cl_uint, 7, 14, 28, 77);
}
END_TEST

/* A core folds these as more and shorter columns, and then joins those. */
START_TEST(the_columns_of_narrow_matrices_are_whole)
{
    enum { LENGTH = 5003 };
    for (size_t width = 2; width <= 8; width *= 2) {
        cltick_array ones = ARRAY(BUFFER_FILLED(cl_uint, 1, LENGTH * width), U32);
        cltick_rows columns = {.length = LENGTH, .inner = width};
        cl_mem sums = BUFFER_FILLED(cl_uint, 77, width);
        ENQUEUE(ReduceRows, cltick_reduce_rows_desc, .count = width, .rows = columns, .input = ones,
                .output = {sums});
        const cl_uint *totals = BUFFER_ITEMS(cl_uint, sums, width);
        ck_assert_all(i, width, totals[i] == LENGTH);
    }
}
END_TEST

/* A core takes a cache line of narrow items at a time, and rows of one item side by side. */
START_TEST(the_greatest_bytes_of_columns_are_found)
{
    static const cltick_rows shapes[] = {{.length = 1, .inner = 1},
                                         {.length = 2003, .inner = 100},
                                         {.length = 667, .inner = 300},
                                         {.length = 39, .inner = 5003}};
    enum { COUNT = 200300 };
    struct random random = {harness_setting("TEST_SEED", 1)};
    cl_uchar *items = scratch_memory(COUNT), *found = scratch_memory(COUNT);
    for (size_t i = 0; i < COUNT; i++)
        items[i] = (cl_uchar)(random_bits(&random) % 256 >> random_bits(&random) % 8);
    for (const cltick_rows *rows = shapes; rows < shapes + 4; rows++) {
        size_t count = rows->length == 1 ? COUNT : rows->inner;
        cltick_reduce_rows_desc desc = {count, .rows = *rows, .op = CLTICK_MAX,
                                        .input = {.host = items, .type = CLTICK_U8},
                                        .output = {.host = found}};
        ck_assert_cltick(cltickReduceRows(shared.queue, &desc));
        for (size_t column = 0; column < count; column++) {
            cl_uchar greatest = 0;
            for (size_t k = 0; k < rows->length; k++)
                greatest =
                    items[k * count + column] > greatest ? items[k * count + column] : greatest;
            if (found[column] != greatest)
                ck_abort_msg("column %zu of %zu has %d, not %d", column, count, found[column],
                             greatest);
        }
    }
}
END_TEST

/* Whatever is not a real item indexes far outside the table. */
static cltick_operand table_of_one(cl_uint entry)
{
    return (cltick_operand){.name = "table", .array = ARRAY(BUFFER_OF(cl_uint, entry), U32)};
}

START_TEST(a_map_sees_nothing_outside_the_segments)
{
    cl_uint items[64];
    for (size_t i = 0; i < 64; i++)
        items[i] = i >= 2 && i < 11 ? 0 : 0x7fffffff;
    cl_mem sums = BUFFER_FILLED(cl_uint, 77, 3);
    cltick_operand table = table_of_one(5);
    ENQUEUE(SegmentedReduce, cltick_segmented_reduce_desc, .count = 3, .map = "table[x]",
            .input = ARRAY(buffer_copy_of(items, sizeof items), U32), .output = {sums},
            .offsets = {BUFFER_OF(cl_uint, 2, 6, 6, 11)}, .operands = &table, .operand_count = 1);
    ck_assert_buffer(sums, cl_uint, 20, 0, 25);
}
END_TEST

/* It needs more threads than cores, so that owners of tiles are kept waiting. */
START_TEST(a_map_in_place_sees_no_results)
{
    enum { COUNT = 4000000, ENTRY = 0x10000001 };
    cltick_operand table = table_of_one(ENTRY);
    cltick_array keys = ARRAY(BUFFER_FILLED(cl_uchar, 0, COUNT), U8);
    for (int round = 0; round < 20; round++) {
        cltick_array items = ARRAY(BUFFER_FILLED(cl_uint, 0, COUNT), U32);
        if (_i)
            ENQUEUE(ScanByKey, cltick_scan_by_key_desc, .count = COUNT, .keys = keys,
                    .input = items, .output = items, .map = "table[x]", .operands = &table,
                    .operand_count = 1);
        else
            ENQUEUE(Scan, cltick_scan_desc, .count = COUNT, .input = items, .output = items,
                    .map = "table[x]", .operands = &table, .operand_count = 1);
        ck_assert_uint_eq(BUFFER_ITEM(cl_uint, items.buffer, COUNT - 1), (cl_uint)COUNT * ENTRY);
    }
}
END_TEST

/* The halves of an item are the factor and the term of an affine map. */
static cl_uint compose(cl_uint a, cl_uint b)
{
    return (a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff);
}

/* On groups, each chunk of a column gets its prefix from the chunks before it. A group takes all of
 * a narrow matrix's columns, and some of a wide one's. */
START_TEST(the_columns_of_a_tall_matrix_are_scanned_in_order)
{
    static const size_t widths[] = {3, 3, 7, 100};
    size_t columns = widths[_i], length = 420003 / columns, count = length * columns;
    struct random random = {harness_setting("TEST_SEED", 1)};
    cl_uint *items = scratch_memory(count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = (cl_uint)random_bits(&random) | 1 << 16;
    cltick_array matrix = {buffer_copy_of(items, count * sizeof *items), CLTICK_U32};
    cltick_array output = _i % 2 ? matrix : ARRAY(BUFFER_FILLED(cl_uint, 0, count), U32);
    ENQUEUE(ScanRows, cltick_scan_rows_desc, columns, .rows = {.length = length, .inner = columns},
            .input = matrix, .output = output,
            .custom_op = {"(a >> 16) * (b >> 16) << 16 | (a * (b >> 16) + b) & 0xffff", "1 << 16"});
    for (size_t i = columns; i < count; i++)
        items[i] = compose(items[i - columns], items[i]);
    cl_uint *found = BUFFER_ITEMS(cl_uint, output.buffer, count);
    ck_assert_all(i, count, found[i] == items[i]);
}
END_TEST

/* Cores add bytes in short lanes, which the greatest and the least must not overflow. The last map
 * is just too great for them. */
START_TEST(extreme_bytes_sum_exactly_into_a_wide_type)
{
    static const struct {
        cltick_type type;
        cl_uchar bits;
        const char *map;
        cl_long value;
    } cases[] = {{CLTICK_U8, 255, NULL, 255},
                 {CLTICK_I8, 128, NULL, -128},
                 {CLTICK_U8, 255, "x != 0", 1},
                 {CLTICK_U8, 255, "x + 2", 257}};
    cl_mem sum = BUFFER_FILLED(cl_long, 0, 1);
    ENQUEUE(Reduce, cltick_reduce_desc, MANY, .map = cases[_i].map, .output = ARRAY(sum, I64),
            .input = {BUFFER_FILLED(cl_uchar, cases[_i].bits, MANY), cases[_i].type});
    ck_assert_buffer(sum, cl_long, cases[_i].value * MANY);
}
END_TEST

/* CMakeLists.txt has these calls checked. The first also builds what every check needs. */
START_TEST(a_check_of_rows_runs_the_program_that_it_is_for)
{
    if (!suite_has_spy())
        return;
    static const cltick_rows shapes[] = {{.length = 1},
                                         {.length = 3, .inner = 6},
                                         {.length = 7, .inner = 6},
                                         {.length = 100, .inner = 6},
                                         {.length = 20000, .inner = 6}};
    cltick_array items = ARRAY(BUFFER_FILLED(cl_ulong, 1, 120000), U64);
    cltick_array sums = ARRAY(BUFFER_FILLED(cl_ulong, 0, 120000), U64);
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        unsigned long sources = spy.programs_from_source;
        ENQUEUE(ScanRows, cltick_scan_rows_desc, 6, .rows = shapes[s], .input = items,
                .output = sums);
        ck_assert(s == 0 || spy.programs_from_source <= sources + 1);
    }
}
END_TEST

/* On groups they are scanned as vectors, whose offsets would count whole rows. */
START_TEST(a_few_columns_are_summed_from_any_offset)
{
    enum { LENGTH = 5001, FROM = 1, TO = 2 };
    /* On groups, four are scanned as vectors, and three along an axis. */
    size_t columns = 3 + (size_t)_i, count = LENGTH * columns;
    struct random random = {harness_setting("TEST_SEED", 1)};
    cl_ushort *items = scratch_memory((FROM + count) * sizeof *items);
    cl_uint *sums = scratch_memory((TO + count) * sizeof *sums);
    for (size_t i = 0; i < FROM + count; i++)
        items[i] = (cl_ushort)random_bits(&random);
    cltick_scan_rows_desc desc = {columns, .rows = {.length = LENGTH, .inner = columns},
                                  .input = {.host = items, .type = CLTICK_U16, .offset = FROM},
                                  .output = {.host = sums, .type = CLTICK_U32, .offset = TO}};
    ck_assert_cltick(cltickScanRows(shared.queue, &desc));
    ck_assert_all(i, TO, sums[i] == 0);
    ck_assert_all(i, count,
                  sums[TO + i] == items[FROM + i] + (i < columns ? 0 : sums[TO + i - columns]));
}
END_TEST

Suite *fold_hazards_suite(void)
{
    Suite *suite = suite_create("FoldHazards");
    suite_add(suite, "contract", an_empty_input_gives_the_identity);
    suite_add(suite, "contract", a_maximum_propagates_nan);
    suite_add(suite, "contract", an_input_of_identities_has_a_first_minimum);
    suite_add(suite, "contract", an_absent_output_gives_an_extremes_map_its_type);
    suite_add_loop(suite, "contract", an_exclusive_scan_works_in_place, 2);
    suite_add(suite, "contract", no_carry_survives_from_an_earlier_call);
    suite_add(suite, "contract", a_narrow_input_is_summed_in_the_outputs_type);
    suite_add(suite, "contract", float_sums_are_accurate_and_the_same_every_time);
    suite_add_case(suite, "long_float_sums_are_accurate", "long",
                   float_sums_are_accurate_and_the_same_every_time, 1, 2);
    suite_add(suite, "contract", float_sums_do_not_depend_on_timing);
    suite_add(suite, "contract", an_infinity_stays_one_across_tiles);
    suite_add(suite, "contract", an_operator_sees_no_padding);
    suite_add(suite, "contract", matrices_multiply_left_to_right);
    suite_add(suite, "contract", disordered_offsets_touch_nothing_outside);
    suite_add(suite, "contract", disordered_rows_and_keys_touch_nothing_outside);
    suite_add(suite, "contract", rows_that_are_only_read_may_share_items);
    suite_add(suite, "contract", the_columns_of_narrow_matrices_are_whole);
    suite_add(suite, "contract", the_greatest_bytes_of_columns_are_found);
    suite_add(suite, "contract", a_map_sees_nothing_outside_the_segments);
    suite_add_loop(suite, "columns", the_columns_of_a_tall_matrix_are_scanned_in_order, 4);
    suite_add_loop(suite, "once", extreme_bytes_sum_exactly_into_a_wide_type, 4);
    suite_add(suite, "checked", a_check_of_rows_runs_the_program_that_it_is_for);
    suite_add_loop(suite, "contract", a_few_columns_are_summed_from_any_offset, 2);
    suite_add_loop(suite, "crowded", a_map_in_place_sees_no_results, 2);
    return suite;
}
