/* The caller's own OpenCL C. */
#include "runtime/primitives/compile/build_log.h"
#include "tests/primitives/contract/sample.h"
#include "tests/support/spy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* A line that includes a new file with this text. The caller removes the file at `path`. */
static const char *include_of(const char *text, char *path)
{
    enum { LINE_SIZE = 100 };
    int file = mkstemp(path);
    ck_assert(file >= 0 && write(file, text, strlen(text)) == (ssize_t)strlen(text) &&
              close(file) == 0);
    char *line = scratch_memory(LINE_SIZE);
    (void)snprintf(line, LINE_SIZE, "#include \"%s\"", path);
    return line;
}

START_TEST(the_field_at_fault_is_blamed)
{
    char path[] = "/tmp/cltick-header-XXXXXX";
    const struct {
        const char *blamed, *preamble, *map, *operand;
    } faults[] = {{"preamble:", include_of("uint heap_map = misspelt;", path), "x", "k"},
                  {"preamble:", "uint twice(uint n) { return 2 * n;", "x", "k"},
                  {"preamble:", "typedef uint number", "x", "k"},
                  {"map:", "typedef struct { uint n; } pair; pair wrap(uint n);", "wrap(x)", "k"},
                  {"map:", "", "(x", "k"},
                  {"operands:", "", "x", "while"}};
    for (size_t f = 0; f < sizeof faults / sizeof *faults; f++) {
        struct sample sample;
        sample_init(&sample, PRIMITIVE_Reduce, 1, false);
        sample.desc.Reduce.preamble = faults[f].preamble;
        sample.desc.Reduce.map = faults[f].map;
        sample.desc.Reduce.operands =
            &(cltick_operand){faults[f].operand, &(cl_uint){1}, CLTICK_U32};
        sample.desc.Reduce.operand_count = 1;
        cl_int status = sample_enqueue(&sample, shared.queue, 0, NULL, NULL);
        (void)unlink(path);
        ck_assert_int_eq(status, CL_BUILD_PROGRAM_FAILURE);
        const char *message = cltickGetLastError();
        ck_assert_msg(strstr(message, faults[f].blamed) == message, "fault %zu: %s", f, message);
    }
}
END_TEST

START_TEST(logs_that_count_the_whole_text_are_understood)
{
    static const char source[] =
        "#line 7 \"scan.cl\"\n2\n#line 1 \"preamble\"\n4\n5\n#line 1 \"map\"\n7\n";
    static const struct {
        const char *log, *file;
        bool is_certain;
    } logs[] = {
        {"<kernel>:2:1: error: wrong", "scan.cl", true},
        {"<kernel>:5:9: error: wrong\n<kernel>:7:1: error: so is this", "preamble", true},
        {"<kernel>:4:1: warning: odd\n:7:3: error: wrong\n<kernel>:4:1: note: see", "map", true},
        {"In file included from <kernel>:4:\n/my/map:1:1: error: wrong", "", false},
        {"input.cl:7:5: error: wrong", "map", false},
        {"ptxas fatal   : Unresolved extern function 'f'", "", false}};
    for (size_t l = 0; l < sizeof logs / sizeof *logs; l++) {
        struct error_place place = build_log_first_error(source, logs[l].log);
        ck_assert_msg(token_is(place.file, logs[l].file) && place.is_certain == logs[l].is_certain,
                      "%.*s for %s", place.file.length, place.file.start, logs[l].log);
    }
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

/* names.sh shows that the kernels leave every name free. This shows that drivers agree. */
START_TEST(a_header_may_use_any_name)
{
    char path[] = "/tmp/cltick-header-XXXXXX";
    const char *preamble =
        include_of("#ifndef INFINITY\n#define INFINITY 1e30f\n#endif\n"
                   "// #define UINT_MAX 7\n/* #define clamp */\n"
                   "#ifndef GROUP\n#define GROUP 1000\n#endif\n"
                   "#undef min\n#define min(p, q) 20000\n#define count 300000\n"
                   "#define a 4000000\n#define x oops\n#define inline\n#define bool oops\n"
                   "typedef struct { uint n; } value_t, sum_t, call_t;\n"
                   "enum { PACK = 50000000, INLINE };\n"
                   "uint input_load(value_t item) { return item.n; }\n"
                   "uint finish(uint n) { sum_t sum = {n}; return input_load(sum); }\n"
                   "kernel void mine(global uint *out) { *out = finish(1); }\n",
                   path);
    cltick_operand operands[] = {{.name = "OP", .value = &(cl_uint){10}, .type = CLTICK_U32},
                                 {.name = "length", .array = ARRAY(BUFFER_OF(cl_uint, 100), U32)}};
    cl_uint sum = sum_of((cltick_reduce_desc){
        .preamble = preamble,
        .operands = operands,
        .operand_count = 2,
        .map = "finish(x) + (i ? 0 : OP + *length + GROUP + min(0, 0) + count + a + PACK)",
        .custom_op = {.combine = "a + b", .identity = "isinf(INFINITY) ? UINT_MAX + 1 : 7"}});
    ck_assert_int_eq(unlink(path), 0);
    ck_assert_uint_eq(sum, 54321116);
}
END_TEST

/* The scores rise in steps of two items, and then fall to zero. */
START_TEST(an_operator_may_index_an_operand_by_its_items)
{
    enum { COUNT = 100003, BEST = 90000 };
    static cl_uint scores[COUNT], leaders[COUNT];
    for (cl_uint i = 0; i < COUNT; i++)
        scores[i] = i <= BEST + 1 ? i / 2 : 0;
    cltick_operand operands[] = {
        {.name = "scores",
         .array = {.host = scores, .type = CLTICK_U32},
         .array_limit = CLTICK_LIMIT(COUNT)},
        {.name = "none", .value = &(cl_uint){1 << 30}, .type = CLTICK_U32}};
    cltick_scan_desc desc = {
        COUNT,
        .output = {.host = leaders, .type = CLTICK_U32},
        .map = "i",
        .operands = operands,
        .operand_count = 2,
        .custom_op = {"a == none || (b != none && scores[b] > scores[a]) ? b : a", "none"}};
    ck_assert_cltick(cltickScan(shared.queue, &desc));
    for (cl_uint i = 0; i < COUNT; i++)
        if (leaders[i] != (i < BEST ? i / 2 * 2 : BEST))
            ck_abort_msg("item %u is led by %u", i, leaders[i]);
}
END_TEST

START_TEST(a_maps_operands_do_not_hide_what_the_operator_uses)
{
    cltick_operand operands[] = {{.name = "max", .value = &(cl_uint){10}, .type = CLTICK_U32},
                                 {.name = "a", .value = &(cl_uint){100}, .type = CLTICK_U32}};
    cltick_reduce_desc desc = {.map = "x * max + a",
                               .custom_op = {"max (a, b)", "0"},
                               .operands = operands,
                               .operand_count = 2};
    ck_assert_uint_eq(sum_of(desc), 130);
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
    suite_add(suite, "once", the_field_at_fault_is_blamed);
    suite_add(suite, "refusal", logs_that_count_the_whole_text_are_understood);
    suite_add(suite, "contract", a_header_may_use_any_name);
    suite_add(suite, "contract", an_operator_may_index_an_operand_by_its_items);
    suite_add(suite, "once", a_maps_operands_do_not_hide_what_the_operator_uses);
    suite_add(suite, "once", snippets_are_known_by_their_text);
    suite_add(suite, "contract", operands_are_copied_and_compile_nothing);
    suite_add(suite, "once", a_map_may_change_the_width);
    suite_add(suite, "once", a_snippet_may_have_a_mebibyte_and_no_more);
    return suite;
}
