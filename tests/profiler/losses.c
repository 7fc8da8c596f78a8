/* Nothing is lost silently, however the program behaves or ends. */
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

START_TEST(a_program_that_never_waits_is_timed)
{
    shell_ok("cltick run -o r -- subject %s 500", _i ? "polls" : "callbacks");
    ck_assert_counts(report_of("r"), 500, 0, 0);
}
END_TEST

START_TEST(a_cancelled_command_has_failed)
{
    struct outcome run =
        shell_ok("cltick run --sample %d -o r -- subject cancelled 50", _i ? 1000 : 1);
    ck_assert_contains(run.err, "quick: 1 failed");
    ck_assert_counts(report_of("r"), 50, 1, 0);
}
END_TEST

START_TEST(work_in_flight_at_exit_is_named)
{
    ck_assert_contains(shell_ok("cltick run -o r -- subject abandons 50").err,
                       "In flight at the end");
    json_t *report = report_of("r");
    ck_assert_counts(report, 50, 0, 2);
    ck_assert_str_eq(text(report, "in_flight.0.name"), "slow");
    ck_assert_int_eq(integer(report, "in_flight.0.id"), 51);
    ck_assert(json_is_true(member(report, "processes.0.ran_exit_handlers")));
}
END_TEST

START_TEST(a_crash_loses_no_command)
{
    struct outcome run = shell("exec cltick run -o r -- subject crashes 50");
    ck_assert_int_eq(run.status, -SIGSEGV);
    ck_assert_contains(run.err, "ended by signal 11");
    ck_assert_contains(run.err, "slow: 2 unfinished");
    json_t *report = report_of("r");
    ck_assert_counts(report, 50, 0, 2);
    ck_assert(json_is_false(member(report, "processes.0.ran_exit_handlers")));
}
END_TEST

/* Reads the recording while it is being written. */
static json_t *await_hang(void)
{
    for (;; (void)usleep(50000)) {
        struct outcome report = shell("cltick report --format json r");
        json_t *json = report.status == 0 ? parse_json(report.out) : NULL;
        if (json && integer(json, "commands.timed") == 50 &&
            json_array_size(member(json, "unreturned_calls")) == 1)
            return json;
    }
}

START_TEST(a_hang_names_what_is_stuck)
{
    enum { KILL_PROGRAM, KILL_CLTICK, TERMINATE_CLTICK };
    pid_t cltick = shell_start("exec cltick run -o r -- subject hangs 50");
    pid_t program = (pid_t)integer(await_hang(), "processes.0.pid");
    int signal = _i == TERMINATE_CLTICK ? SIGTERM : SIGKILL;
    ck_assert_int_eq(kill(_i == KILL_PROGRAM ? program : cltick, signal), 0);
    struct outcome run = shell_wait(cltick);
    ck_assert_int_eq(run.status, -signal);
    if (_i != KILL_CLTICK)
        ck_assert_contains(run.err, "clFinish never returned");
    /* The program goes too, and leaves at most a zombie. */
    while (shell("grep -qs '^State:.[^Z]' /proc/%ld/status", (long)program).status == 0)
        (void)usleep(10000);

    json_t *report = report_of("r");
    ck_assert_counts(report, 50, 0, 2);
    ck_assert_str_eq(text(report, "in_flight.0.name"), "slow");
    ck_assert_str_eq(text(report, "unreturned_calls.0.name"), "clFinish");
    ck_assert_str_eq(text(named(trace_of("r"), "enqueue slow"), "args.state"), "unfinished");
}
END_TEST

void add_losses(Suite *suite)
{
    TCase *tests = profiler_case(suite, "losses");
    tcase_add_loop_test(tests, a_program_that_never_waits_is_timed, 0, 2);
    tcase_add_loop_test(tests, a_cancelled_command_has_failed, 0, 2);
    tcase_add_test(tests, work_in_flight_at_exit_is_named);
    tcase_add_test(tests, a_crash_loses_no_command);
    tcase_add_loop_test(tests, a_hang_names_what_is_stuck, 0, 3);
}
