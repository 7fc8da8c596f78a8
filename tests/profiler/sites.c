/* Reports name the lines of real programs: call sites, findings and failures. */
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#include <stdlib.h>

static json_int_t line_marked(const char *file, const char *mark)
{
    return strtol(
        shell_ok("grep -nE '(/[*]|#) %s( |$)' source/tests/profiler/subject/%s", mark, file).out,
        NULL, 10);
}

static void assert_place(json_t *holder, const char *file, const char *mark)
{
    ck_assert_contains(text(holder, "place.file"), file);
    ck_assert_int_eq(integer(holder, "place.line"), line_marked(file, mark));
}

/* The calls of that name from that line. */
static json_int_t count_at(json_t *report, const char *name, const char *file, const char *mark)
{
    json_int_t line = line_marked(file, mark);
    json_int_t count = 0;
    json_t *sites = member(report, "sites");
    for (size_t i = 0; i < json_array_size(sites); i++) {
        json_t *site = json_array_get(sites, i);
        if (strcmp(text(site, "name"), name) == 0 && strstr(text(site, "place.text"), file) &&
            integer(site, "place.line") == line)
            count += integer(site, "count");
    }
    return count;
}

static const struct {
    const char *scenario;
    const char *finding;
    const char *mark;
    const char *what;
} habits[] = {{"trickles 10000", "small-transfers", "trickle", "10,000 x write buffer"},
              {"lockstep 10000", "wait-per-launch", "lockstep", "10,000 x clFinish"},
              {"rebuilds 12", "rebuild", "build", "11 more builds of again"},
              {"churns 300", "allocation-in-loop", "churn", "300 x clCreateBuffer"},
              {"leaks 0", "leak", "leak", "200 remain from clCreateBuffer, 200 KiB"}};

START_TEST(a_finding_names_its_line)
{
    /* Fills the driver's cache, so that compiling does not take most of the run. */
    shell_ok("subject lockstep 1 && subject rebuilds 1");
    shell_ok("cltick run -o r -- subject %s", habits[_i].scenario);
    json_t *spot = member(named(member(report_of("r"), "findings"), habits[_i].finding), "spots.0");
    assert_place(spot, "habits.c", habits[_i].mark);
    ck_assert_contains(text(spot, "what"), habits[_i].what);
}
END_TEST

START_TEST(only_what_is_not_released_is_a_leak)
{
    shell_ok("cltick run -o r -- subject leaks 500");
    json_t *spots = member(named(member(report_of("r"), "findings"), "leak"), "spots");
    ck_assert_contains(text(spots, "0.what"), "150 remain");
    ck_assert_contains(text(spots, "1.what"), "1,500 events remain");
    ck_assert_ptr_null(
        strstr(shell_ok("cltick run -o r -- subject leaks 2000 && cltick report r").out,
               "never released"));
}
END_TEST

START_TEST(allocation_is_named_and_memory_has_a_peak)
{
    shell_ok("cltick run -o r -- subject churns 20");
    json_t *report = report_of("r");
    ck_assert_int_eq(integer(report, "memory.peak_bytes"), 9 << 20);
    ck_assert_int_eq(integer(named(member(report, "host"), "clCreateBuffer"), "count"), 21);
    ck_assert_int_eq(integer(named(member(report, "host"), "clReleaseMemObject"), "count"), 40);
    ck_assert_int_ge(integer(named(member(report, "budget"), "allocation"), "total_ns") + 10,
                     integer(named(member(report, "host"), "clCreateBuffer"), "total_ns"));
    ck_assert_str_eq(text(report, "builds.0.call"), "clBuildProgram");
    ck_assert_contains(text(report, "builds.0.name"), "slow");
}
END_TEST

START_TEST(shared_memory_counts_too)
{
    long largest = strtol(shell_ok("cltick run -o r -- subject shares").out, NULL, 10);
    if (largest < 3 << 20)
        harness_note_skip(largest ? "USM" : "SVM and USM", "the driver lacks it");
    ck_assert_int_eq(integer(report_of("r"), "memory.peak_bytes"), (1 << 20) + largest);
}
END_TEST

START_TEST(a_refused_free_frees_nothing)
{
    long most = strtol(shell_ok("cltick run -o r -- subject misfrees").out, NULL, 10);
    if (!most)
        harness_note_skip("SVM", "the driver lacks it");
    json_t *report = report_of("r");
    ck_assert_int_eq(integer(report, "memory.peak_bytes"), (1 << 20) + most);
    ck_assert_uint_eq(json_array_size(member(report, "failures")), most != 0);
}
END_TEST

START_TEST(a_failure_has_its_call_error_place_and_log)
{
    struct outcome run = shell_ok("cltick run -o r -- subject fails");
    ck_assert_contains(run.err, "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE");
    json_t *failures = member(report_of("r"), "failures");
    assert_place(named(failures, "clBuildProgram"), "habits.c", "build");
    ck_assert_contains(text(named(failures, "clBuildProgram"), "log"), "no_such_name");
    assert_place(named(failures, "clEnqueueNDRangeKernel"), "habits.c", "bad");
    assert_place(named(failures, "clSetKernelArg"), "habits.c", "argument");
    const char *table = shell_ok("cltick report r").out;
    ck_assert_contains(table, "of quick was refused with CL_INVALID_WORK_DIMENSION");
    ck_assert_contains(table, "clSetKernelArg failed with CL_INVALID_ARG_INDEX");
    ck_assert_contains(table, "no_such_name");
}
END_TEST

START_TEST(each_line_gets_its_own_calls)
{
    shell_ok("cltick run -o r -- subject alternates 6000");
    json_t *report = report_of("r");
    ck_assert_int_eq(count_at(report, "quick", "habits.c", "often"), 6000);
    ck_assert_int_eq(count_at(report, "quick", "habits.c", "seldom"), 2000);
    ck_assert_int_eq(count_at(report, "quick", "habits.c", "late"), 5);
    shell_ok("cltick report r -f folded | grep 'habits.c:%lld .*(launch);quick '",
             line_marked("habits.c", "wrapped"));
}
END_TEST

START_TEST(recursion_is_only_sampled)
{
    shell_ok("cltick run -o r -- subject recurses 14");
    ck_assert_int_eq(count_at(report_of("r"), "quick", "habits.c", "leaf"), 1 << 14);
    /* The flame graph has a line for each stack that was unwound. */
    long stacks = strtol(shell_ok("cltick report r -f folded | grep -c ';quick '").out, NULL, 10);
    ck_assert_int_lt(stacks, 1 << 12);
}
END_TEST

START_TEST(a_killed_program_loses_no_call)
{
    /* With the shell's help, cltick is killed too, and so adds no symbols. */
    (void)shell("exec cltick run -o r -- sh -c 'subject killed 3000; %s'",
                _i ? "kill -9 $PPID" : ":");
    json_t *report = report_of("r");
    ck_assert_counts(report, 3000, 0, 0);
    ck_assert_int_eq(integer(named(member(report, "host"), "clSetKernelArg"), "count"), 3002);
    ck_assert_int_eq(count_at(report, "clFinish", "habits.c", "last"), 1);
}
END_TEST

START_TEST(lines_outlive_the_program_and_symbols_stand_in_for_them)
{
    shell_ok("cp programs/subject copy && strip --strip-debug -o bare copy");
    shell_ok("cltick run -o r -- ./copy trickles 5 && cltick run -o s -- ./bare trickles 5 && rm "
             "copy bare");
    ck_assert_int_eq(count_at(report_of("r"), "write buffer", "habits.c", "trickle"), 5);
    ck_assert_contains(text(named(member(report_of("s"), "sites"), "write buffer"), "place.text"),
                       "scenario_trickles (bare+0x");
    ck_assert_contains(shell_ok("cltick report r -f folded").out, "(main);habits.c:");
}
END_TEST

START_TEST(the_users_frame_is_found_through_templates)
{
    if (shell("test -e programs/templated").status != 0) {
        harness_note_skip("templates", "there is no C++ compiler");
        return;
    }
    shell_ok("cltick run -o r -- templated");
    json_t *site = named(member(report_of("r"), "sites"), "write buffer");
    assert_place(site, "templated.cpp", "assign");
    ck_assert_contains(text(site, "place.text"), "(solver::fill<float>)");
    ck_assert_contains(text(site, "place.called_from"), "(main)");
}
END_TEST

START_TEST(python_lines_are_exact)
{
    if (!profiler_has_python())
        return;
    shell_ok("cltick run -o r -- \"$PYTHON\" source/tests/profiler/subject/lines.py");
    json_t *report = report_of("r");
    ck_assert_int_eq(count_at(report, "read buffer", "lines.py", "inner"), 300);
    ck_assert_int_eq(count_at(report, "read buffer", "lines.py", "outer"), 300);
    ck_assert_contains(shell_ok("cltick report r").out, "(gr\xc3\xb6\xc3\x9f"
                                                        "e)");
    shell_ok("cltick report r -f json | grep -q \"Python's exit\"");
}
END_TEST

START_TEST(a_primitive_and_its_builds_belong_to_the_python_line)
{
    if (!profiler_has_python())
        return;
    /* The package lies in no folder of installed ones. */
    ck_assert_int_eq(setenv("PYTHONPATH", PYTHON_PACKAGES, 1), 0);
    shell_ok("cltick run -o r -- \"$PYTHON\" -B source/tests/profiler/subject/primitive.py");
    json_t *report = report_of("r");
    ck_assert_int_eq(count_at(report, "total", "primitive.py", "sum"), 1);
    assert_place(named(member(report, "builds"), "total"), "primitive.py", "sum");
}
END_TEST

void add_sites(Suite *suite)
{
    TCase *tests = profiler_case(suite, "sites");
    tcase_add_loop_test(tests, a_finding_names_its_line, 0, sizeof habits / sizeof *habits);
    tcase_add_test(tests, only_what_is_not_released_is_a_leak);
    tcase_add_test(tests, allocation_is_named_and_memory_has_a_peak);
    tcase_add_test(tests, shared_memory_counts_too);
    tcase_add_test(tests, a_refused_free_frees_nothing);
    tcase_add_test(tests, a_failure_has_its_call_error_place_and_log);
    tcase_add_test(tests, each_line_gets_its_own_calls);
    tcase_add_test(tests, recursion_is_only_sampled);
    tcase_add_loop_test(tests, a_killed_program_loses_no_call, 0, 2);
    tcase_add_test(tests, lines_outlive_the_program_and_symbols_stand_in_for_them);
    tcase_add_test(tests, the_users_frame_is_found_through_templates);
    tests = profiler_case(suite, "foreign");
    tcase_add_test(tests, python_lines_are_exact);
    tcase_add_test(tests, a_primitive_and_its_builds_belong_to_the_python_line);
}
