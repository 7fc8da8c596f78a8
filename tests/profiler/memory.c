/* Each allocation of the command and of the recorder fails in turn. */
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#include <unistd.h>

#define FAILING "LD_PRELOAD=programs/libfailing_malloc.so TEST_FAIL_AT=%ld TEST_FAIL_IN="

/* Later allocations repeat earlier ones for more rows, so ever more of them are stepped over. */
static long next_allocation(long number)
{
    return number + 1 + number / (long)harness_setting("TEST_THOROUGHNESS", 100);
}

static bool an_allocation_failed(void)
{
    return unlink("failed") == 0;
}

START_TEST(a_report_is_right_or_says_that_memory_ran_out)
{
    static const char *const commands[] = {"report " VERSION_1_RECORDING,
                                           "report -f json " VERSION_1_RECORDING,
                                           "report -f chrome " VERSION_1_RECORDING,
                                           "diff " VERSION_1_RECORDING " " VERSION_1_RECORDING};
    const char *expected = shell_ok("cltick %s", commands[_i]).out;
    long number = 1;
    for (;; number = next_allocation(number)) {
        struct outcome outcome = shell(FAILING "cltick exec cltick %s", number, commands[_i]);
        if (!an_allocation_failed())
            break;
        ck_assert_msg(outcome.status == 0 ? strcmp(outcome.out, expected) == 0
                                          : outcome.status == 2 && strstr(outcome.err, "memory"),
                      "allocation %ld gave %d: %s", number, outcome.status, outcome.err);
    }
    ck_assert_int_gt(number, 50);
}
END_TEST

START_TEST(the_program_runs_and_keeps_its_status_or_is_not_started)
{
    long number = 1;
    for (;; number++) {
        shell_ok("echo precious >r");
        struct outcome run =
            shell(FAILING "cltick exec cltick run -o r sh -c 'echo ran; exit 7'", number);
        if (!an_allocation_failed())
            break;
        ck_assert_msg(run.status == (*run.out ? 7 : 125), "allocation %ld gave %d: %s", number,
                      run.status, run.err);
        if (!*run.out)
            ck_assert_str_eq(shell_ok("cat r").out, "precious\n");
    }
    ck_assert_int_gt(number, 10);
}
END_TEST

START_TEST(the_recorder_stops_and_says_so)
{
    int stops = 0;
    for (long number = 1;; number++) {
        struct outcome run = shell(FAILING "opens_loader TEST_FAIL_FROM=libcltick "
                                           "cltick run -q -o r opens_loader libOpenCL.so.1",
                                   number);
        if (!an_allocation_failed())
            break;
        /* Status 1: the event core ran out, and gave the program an OpenCL error. */
        ck_assert_msg(run.status == 0 || run.status == 1, "allocation %ld gave %d", number,
                      run.status);
        json_t *report = report_of("r");
        bool stopped = strstr(run.err, "no longer recorded: Cannot allocate memory") != NULL;
        ck_assert_int_eq(json_object_get(member(report, "recordings.0"), "stopped_early") != NULL,
                         stopped);
        if (run.status == 0)
            ck_assert_int_eq(
                integer(report, "commands.enqueued") + integer(report, "commands.unrecorded"), 3);
        stops += stopped;
    }
    ck_assert_int_ge(stops, 5);
}
END_TEST

void add_memory(Suite *suite)
{
    TCase *tests = profiler_case(suite, "memory");
    tcase_add_loop_test(tests, a_report_is_right_or_says_that_memory_ran_out, 0, 4);
    tcase_add_test(tests, the_program_runs_and_keeps_its_status_or_is_not_started);
    tcase_add_test(tests, the_recorder_stops_and_says_so);
}
