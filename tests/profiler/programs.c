/* The many ways in which programs reach OpenCL, and spread over processes. */
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#define PLAIN_LOADER "programs/libplain_loader.so"

START_TEST(a_program_may_open_the_loader_itself)
{
    shell_ok("cltick run -o r -- opens_loader libOpenCL.so.1");
    ck_assert_counts(report_of("r"), 3, 0, 0);
}
END_TEST

START_TEST(a_loader_without_layers_is_replaced)
{
    shell_ok("ln -s " PLAIN_LOADER " libOpenCL.so.1 && ln -s libOpenCL.so.1 libOpenCL.so");
    shell_ok("LD_LIBRARY_PATH=$PWD cltick run -o r -- opens_loader libOpenCL.so%s", _i ? ".1" : "");
    ck_assert_counts(report_of("r"), 3, 0, 0);
}
END_TEST

START_TEST(the_replacement_finds_the_same_drivers_in_the_same_order)
{
    shell_ok("ln -s " PLAIN_LOADER " libOpenCL.so.1 && mkdir vendors && echo last >vendors/z.icd");
    struct outcome run = shell_ok(
        "LD_LIBRARY_PATH=$PWD OCL_ICD_VENDORS=vendors/ OCL_ICD_FILENAMES=a:libpocl.so.2:c:a:d "
        "cltick run -o r -- "
        "sh -c 'opens_loader libOpenCL.so.1 && cd \"$OCL_ICD_VENDORS\" && cat $(ls -U | grep "
        ".icd)'");
    ck_assert_counts(report_of("r"), 3, 0, 0);
    /* A loader that reads the list itself is left to it. */
    if (strcmp(run.out, "last\n") != 0)
        ck_assert_str_eq(run.out, "a\nlibpocl.so.2\nc\nd\nlast\n");
}
END_TEST

START_TEST(silence_gets_a_likely_cause)
{
    ck_assert_contains(shell_ok("cltick run -- opens_loader " PLAIN_LOADER).err,
                       "a loader without layers by its path");
    ck_assert_contains(shell_ok("cp /bin/true t && chmod u+s t && cltick run ./t").err, "set-uid");
    ck_assert_contains(
        shell("mkdir none && OCL_ICD_VENDORS=$PWD/none cltick run subject plain").err,
        "cltick doctor");
}
END_TEST

START_TEST(python_is_recorded)
{
    if (!profiler_has_python())
        return;
    struct outcome run =
        shell_ok("cltick run -o r -- \"$PYTHON\" source/bench/profiler/stencil.py 4");
    json_t *row = named(member(report_of("r"), "rows"), "relax");
    ck_assert_int_eq(integer(row, "count"), 4);
    ck_assert_int_eq(integer(row, "total_ns"), integer(parse_json(run.out), "relax"));
}
END_TEST

START_TEST(child_processes_share_one_time_line)
{
    shell_ok("cltick run -o r -- sh -c 'subject forks 1; subject plain 2000 & subject plain 3000; "
             "wait'");
    json_t *report = report_of("r");
    ck_assert_counts(report, 5002, 0, 0);
    ck_assert_uint_eq(json_array_size(member(report, "processes")), 3);
    ck_assert_uint_eq(json_array_size(member(report, "rows")), 1);
    ck_assert_int_eq(integer(report, "rows.0.first_launches.count"), 3);
}
END_TEST

START_TEST(a_child_may_outlive_the_program)
{
    struct outcome run = shell_ok(
        "cltick run -o r -- sh -c 'subject hangs 5 & echo $! >pid; "
        "until cltick report r | grep -q ^Commands:.7; do sleep 0.05; done'; kill -9 $(cat pid)");
    ck_assert_contains(run.err, "still recording");
    ck_assert_int_eq(integer(report_of("r"), "commands.enqueued"), 7);
}
END_TEST

START_TEST(ranks_are_reported_together)
{
    shell_ok("for rank in 0 1; do PMI_RANK=$rank cltick run subject plain 1$rank || exit; done");
    json_t *report = report_of("subject.rank1.cltick subject.rank0.cltick");
    ck_assert_counts(report, 21, 0, 0);
    ck_assert_int_eq(integer(report, "processes.0.rank"), 1);
    ck_assert_int_eq(integer(report, "recordings.1.start_ns"), 0);
    ck_assert_int_ge(integer(report, "recordings.0.start_ns"),
                     integer(report, "recordings.1.duration_ns"));
    ck_assert_contains(shell_ok("cltick report *.cltick").out, "subject rank 1, queue 1");
    (void)trace_of("*.cltick");
    ck_assert_contains(shell("cltick report *.cltick subject.rank0.cltick").err, "the same run");
}
END_TEST

START_TEST(ranks_that_share_a_name_are_all_kept)
{
    static const char ranks[] = "for rank in $(seq 0 %d); do PMI_RANK=$rank PMI_SIZE=%d cltick run "
                                "-o %s subject plain 10 & done; wait";
    shell_ok("cltick run -o out.cltick subject plain 1");
    shell_ok(ranks, 2, 3, "out.cltick");
    ck_assert_counts(report_of("out.cltick"), 30, 0, 0);
    shell_ok(ranks, 1, 2, "out.cltick");
    ck_assert_counts(report_of("out.cltick"), 20, 0, 0);
    shell_ok(ranks, 1, 2, "own$rank");
    ck_assert_counts(report_of("own0 own1"), 20, 0, 0);
    shell_ok(ranks, 0, 1, "alone");
    ck_assert_str_eq(shell_ok("echo alone* out* own*").out,
                     "alone out.rank0.cltick out.rank1.cltick own0.rank0 own1.rank1\n");
}
END_TEST

START_TEST(mpirun_lands_in_one_recording)
{
    if (shell("mpirun --version | grep -q 'Open MPI'").status != 0) {
        harness_note_skip("mpirun", "Open MPI is not installed");
        return;
    }
    shell_ok(
        "cltick run -o r -- mpirun --allow-run-as-root --oversubscribe --host localhost:2 -n 2 "
        "--mca btl self,vader --mca oob_tcp_if_include lo subject plain 10");
    json_t *report = report_of("r");
    ck_assert_counts(report, 20, 0, 0);
    json_int_t rank_sum = 0;
    json_t *processes = member(report, "processes");
    for (size_t i = 0; i < json_array_size(processes); i++)
        if (strcmp(text(json_array_get(processes, i), "name"), "subject") == 0)
            rank_sum += integer(json_array_get(processes, i), "rank") + 1;
    ck_assert_int_eq(rank_sum, 1 + 2);
}
END_TEST

void add_programs(Suite *suite)
{
    TCase *tests = profiler_case(suite, "programs");
    tcase_add_test(tests, a_program_may_open_the_loader_itself);
    tcase_add_loop_test(tests, a_loader_without_layers_is_replaced, 0, 2);
    tcase_add_test(tests, the_replacement_finds_the_same_drivers_in_the_same_order);
    tcase_add_test(tests, silence_gets_a_likely_cause);
    tcase_add_test(tests, child_processes_share_one_time_line);
    tcase_add_test(tests, a_child_may_outlive_the_program);
    tcase_add_test(tests, ranks_are_reported_together);
    tcase_add_test(tests, ranks_that_share_a_name_are_all_kept);
    tests = profiler_case(suite, "foreign");
    tcase_add_test(tests, python_is_recorded);
    tcase_add_test(tests, mpirun_lands_in_one_recording);
}
