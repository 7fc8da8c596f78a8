/* The caller's own OpenCL C. */
#include "tests/primitives/contract/sample.h"
#include "tests/support/spy.h"

#include <string.h>

static cl_uint sum_of(cltick_reduce_desc desc)
{
    desc.count = 3;
    desc.input = ARRAY(BUFFER_OF(cl_uint, 1, 2, 3), U32);
    desc.output = ARRAY(BUFFER_OF(cl_uint, 77), U32);
    ck_assert_cltick(cltickEnqueueReduce(shared.queue, &desc, 0, NULL, NULL));
    return BUFFER_ITEM(cl_uint, desc.output.buffer, 0);
}

static void expect_blame(const struct sample *sample, const char *field)
{
    expect_refusal(sample->primitive, &sample->desc, CL_BUILD_PROGRAM_FAILURE, "misspelt", field);
    const char *message = cltickGetLastError();
    const char *blame = strstr(message, field);
    ck_assert_msg(blame && blame < strstr(message, "misspelt"), "%s is not blamed in: %s", field,
                  message);
}

START_TEST(a_broken_snippet_is_named_with_the_compilers_words)
{
    static const char *const fields[] = {"map", "preamble", "combine", "identity"};
    struct sample sample;
    sample_init(&sample, PRIMITIVE_Scan, 1, false);
    cltick_scan_desc *desc = &sample.desc.Scan;
    desc->map = _i == 0 ? "x + misspelt" : "x";
    desc->preamble = _i == 1 ? "uint twice(uint n) { return misspelt; }" : "";
    desc->custom_op.combine = _i == 2 ? "a + misspelt" : "a + b";
    desc->custom_op.identity = _i == 3 ? "misspelt" : "0";
    expect_blame(&sample, fields[_i]);
    expect_property(PRIMITIVE_Scan, shared.context, shared.queue, 1000);
}
END_TEST

START_TEST(a_broken_predicate_is_named)
{
    struct sample sample;
    sample_init(&sample, PRIMITIVE_Mask, 1, false);
    sample.desc.Mask.predicate = "x > misspelt";
    expect_blame(&sample, "predicate");
}
END_TEST

START_TEST(a_snippet_may_have_a_mebibyte_and_no_more)
{
    enum { LIMIT = 1 << 20 };
    char *text = memset(scratch_memory(LIMIT + 2), ' ', LIMIT + 1);
    text[LIMIT + 1] = '\0';
    struct sample sample;
    sample_init(&sample, PRIMITIVE_Reduce, 1, false);
    sample.desc.Reduce.preamble = text;
    expect_refusal(PRIMITIVE_Reduce, &sample.desc, CL_INVALID_VALUE, "1 MiB", "preamble");
    ck_assert_uint_eq(sum_of((cltick_reduce_desc){.preamble = text + 1}), 6);
}
END_TEST

/* Comments, line ends, a byte order mark, a comma, and names that the kernels may use too. */
START_TEST(snippets_may_be_written_as_people_write)
{
    cltick_operand operands[] = {{.name = "count", .value = &(cl_uint){100}, .type = CLTICK_U32},
                                 {.name = "input", .value = &(cl_short){-1}, .type = CLTICK_I16},
                                 {.name = "a", .value = &(cl_half){0x4000}, .type = CLTICK_F16}};
    cltick_reduce_desc desc = {
        .preamble = "\xef\xbb\xbf#define WIDTH 10\r\n#define T uint\r\n"
                    "constant T weights[] = {1, 2, 3};\r\n"
                    "T combine(T n) { return n % WIDTH; } // 100% of \"it\", and no line end",
        .map = "max(combine(x), 2u) * weights[i]\n  + count + input + (uint)a // or %s",
        .operands = operands,
        .operand_count = 3};
    ck_assert_uint_eq(sum_of(desc), 2 * 1 + 2 * 2 + 3 * 3 + 3 * (100 - 1 + 2));
}
END_TEST

START_TEST(snippets_are_known_by_their_text)
{
    char map[] = "x * 2";
    ck_assert_uint_eq(sum_of((cltick_reduce_desc){.map = map}), 12);
    map[4] = '3';
    ck_assert_uint_eq(sum_of((cltick_reduce_desc){.map = map}), 18);
}
END_TEST

START_TEST(operands_are_copied_and_compile_nothing)
{
    enum { CALLS = 4 };
    cl_mem input = BUFFER_OF(cl_uint, 0, 1, 2, 3);
    cl_mem masks = BUFFER_FILLED(cl_uchar, 0, CALLS);
    cl_event gate = suite_new_gate(shared.context);
    unsigned long objects = 0;
    for (cl_uint call = 0; call < CALLS; call++) {
        char predicate[] = "x <= limit";
        cl_uint limit = call;
        cltick_operand operand = {.name = "limit", .value = &limit, .type = CLTICK_U32};
        cltick_mask_desc desc = {4,
                                 .input = ARRAY(input, U32),
                                 .output = {masks, CLTICK_BIT, .offset = 8 * call},
                                 .predicate = predicate,
                                 .operands = &operand,
                                 .operand_count = 1};
        ck_assert_cltick(cltickEnqueueMask(shared.queue, &desc, 1, &gate, NULL));
        explicit_bzero(predicate, sizeof predicate);
        explicit_bzero(&limit, sizeof limit);
        explicit_bzero(&desc, sizeof desc);
        if (call == 0)
            objects = spy.objects_made;
    }
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_buffer(masks, cl_uchar, 0x1, 0x3, 0x7, 0xf);
    if (suite_has_spy())
        ck_assert_uint_eq(spy.objects_made, objects);
}
END_TEST

START_TEST(a_map_may_change_the_width)
{
    cl_mem points = BUFFER_OF(cl_float, 1, 2, 2, 2, 3, 6);
    cl_mem sums = BUFFER_OF(cl_float, 77, 77, 77);
    ENQUEUE(Reduce, cltick_reduce_desc, .count = 2, .input = {points, CLTICK_F32, 3},
            .output = {sums, CLTICK_F32, 2}, .map = "(float2)(dot(x, x), 1)");
    ck_assert_buffer(sums, cl_float, 9 + 49, 2, 77);
}
END_TEST

Suite *snippets_suite(void)
{
    Suite *suite = suite_create("Snippets");
    suite_add_loop(suite, "once", a_broken_snippet_is_named_with_the_compilers_words, 4);
    suite_add(suite, "once", a_broken_predicate_is_named);
    suite_add(suite, "contract", snippets_may_be_written_as_people_write);
    suite_add(suite, "once", snippets_are_known_by_their_text);
    suite_add(suite, "contract", operands_are_copied_and_compile_nothing);
    suite_add(suite, "once", a_map_may_change_the_width);
    suite_add(suite, "once", a_snippet_may_have_a_mebibyte_and_no_more);
    return suite;
}
