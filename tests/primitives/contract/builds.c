/* A descriptor's `build`: compiler options, and the caller's own types. */
#include "tests/primitives/contract/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

START_TEST(options_give_folders_and_macros)
{
    char folder[] = "/tmp/cltick-options-XXXXXX", path[64], options[128];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/own.h", folder);
    FILE *header = fopen(path, "w");
    ck_assert(header && fputs("#define OWN 100\n", header) >= 0 && fclose(header) == 0);
    /* The kernels have a GROUP and a TILE of their own. */
    (void)snprintf(options, sizeof options, "-I%s -D GROUP=\"(10 + 10)\"\n-DTILE", folder);
    cl_mem output = BUFFER_OF(cl_uint, 0, 0);
    cl_int status =
        cltickTransform(shared.queue, &(cltick_transform_desc){.count = 2,
                                                               .output = ARRAY(output, U32),
                                                               .map = "OWN + GROUP + TILE + i",
                                                               .preamble = "#include \"own.h\"",
                                                               .build = &(cltick_build){options}});
    unlink(path);
    rmdir(folder);
    ck_assert_cltick(status);
    ck_assert_buffer(output, cl_uint, 121, 122);
}
END_TEST

struct stats {
    cl_float least;
    cl_int sum;
    cl_ushort count;
};

static const char stats_text[] =
    "struct stats { float least; int sum; ushort count; };\n"
    "struct stats join(struct stats a, struct stats b)\n"
    "{ return (struct stats){fmin(a.least, b.least), a.sum + b.sum, a.count + b.count}; }";

START_TEST(items_and_results_may_be_the_callers_structs)
{
    enum { COUNT = 3000, WORDS = sizeof(struct stats) / sizeof(cl_uint) };
    cltick_array stats = {BUFFER_FILLED(cl_uint, 0, COUNT * WORDS), CLTICK_U32, WORDS};
    ENQUEUE(Scan, cltick_scan_desc, COUNT, .output = stats, .map = "(result_t){5.0f - i, -2, 1}",
            .custom_op = {"join(a, b)", "(result_t){INFINITY, 0, 0}"}, .preamble = stats_text,
            .build = &(cltick_build){.result_type = "struct stats"});
    const struct stats *found = BUFFER_ITEMS(struct stats, stats.buffer, COUNT);
    ck_assert_all(i, COUNT,
                  found[i].least == 5 - (float)i && found[i].sum == -2 * ((int)i + 1) &&
                      found[i].count == i + 1);

    cl_mem count = BUFFER_OF(cl_uint, 0);
    ENQUEUE(Compact, cltick_compact_desc, COUNT, .input = stats, .output_count = {count},
            .predicate = "x.least > 0", .preamble = stats_text,
            .build = &(cltick_build){.item_type = "struct stats"});
    ck_assert_buffer(count, cl_uint, 5);
}
END_TEST

static void expect_bad_build(cltick_build build, cl_int code, const char *word)
{
    cltick_transform_desc desc = {1, .input = ARRAY(BUFFER_OF(cl_float, 0), F32),
                                  .output = ARRAY(BUFFER_OF(cl_uint, 0), U32), .map = "0",
                                  .build = &build};
    expect_refusal(PRIMITIVE_Transform, &desc, code, word, word);
}

START_TEST(bad_builds_are_refused)
{
    expect_bad_build((cltick_build){"-DA -cl-fast-relaxed-math"}, CL_INVALID_VALUE, "'-cl-fast");
    expect_bad_build((cltick_build){"-I "}, CL_INVALID_VALUE, "build.options");
    expect_bad_build((cltick_build){"-I \"open"}, CL_INVALID_VALUE, "build.options");
    expect_bad_build((cltick_build){.item_type = "float"}, CL_INVALID_VALUE, "build.item_type");
    expect_bad_build((cltick_build){.reserved[4] = 1}, CL_INVALID_VALUE, "build.reserved");
    expect_bad_build((cltick_build){.result_type = "ulong"}, CL_BUILD_PROGRAM_FAILURE,
                     "build.result_type: does not compile");
}
END_TEST

Suite *builds_suite(void)
{
    Suite *suite = suite_create("builds");
    suite_add(suite, "once", options_give_folders_and_macros);
    suite_add(suite, "contract", items_and_results_may_be_the_callers_structs);
    suite_add(suite, "once", bad_builds_are_refused);
    return suite;
}
