/* `cltick run` as a wrapper: output, status, signals, files and mistakes. */
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#include <signal.h>

START_TEST(streams_and_status_are_the_programs)
{
    struct outcome run = shell("echo in | cltick run -- sh -c 'cat; echo err >&2; exit 7'");
    ck_assert_int_eq(run.status, 7);
    ck_assert_str_eq(run.out, "in\n");
    ck_assert_contains(run.err, "err\ncltick: no OpenCL call was seen");
    ck_assert_int_eq(shell("exec cltick run -- sh -c 'kill -USR1 $$'").status, -SIGUSR1);
    ck_assert_int_eq(shell("cltick run -- sh -c 'exit 3' 2>&-").status, 3);
}
END_TEST

START_TEST(the_program_inherits_what_it_would_have)
{
    static const char *const probes[] = {"grep -E '^Sig(Blk|Ign)' /proc/self/status",
                                         "ls /proc/self/fd"};
    const char *alone = shell_ok("env --ignore-signal=INT,CHLD %s", probes[_i]).out;
    ck_assert_str_eq(shell_ok("env --ignore-signal=INT,CHLD cltick run -- %s", probes[_i]).out,
                     alone);
}
END_TEST

START_TEST(the_summary_fits_one_screen)
{
    struct outcome run = shell_ok(
        "cltick run -- sh -c 'for s in fails leaks \"trickles 9000\" \"rebuilds 9\" namesakes "
        "\"abandons 5\"; do subject $s; done 2>/dev/null' 2>&1 | awk 'length > 80 || NR > 23'");
    ck_assert_str_eq(run.out, "");
}
END_TEST

START_TEST(the_summary_marks_a_sampled_budget)
{
    shell_ok("cltick run -o r --sample 8 -- subject lockstep 200 2>&1 | grep '^Wall time: .* ~'");
    shell_ok("cltick run -o r -- subject lockstep 200 2>&1 | grep '^Wall time: [^~]*$'");
}
END_TEST

START_TEST(only_a_named_recording_is_replaced)
{
    shell_ok("echo precious >subject.cltick");
    ck_assert_contains(shell_ok("cltick run subject plain 1").err, "recorded to subject.2.cltick");
    ck_assert_str_eq(shell_ok("cat subject.cltick").out, "precious\n");

    ck_assert_int_eq(shell("cltick run -o subject.cltick -- no-such-program").status, 127);
    ck_assert_int_eq(shell("cltick run -o subject.cltick -- ./subject.2.cltick").status, 126);
    ck_assert_str_eq(shell_ok("cat subject.cltick").out, "precious\n");

    shell_ok("cltick run -o subject.cltick -- sh -c 'cd / && subject plain 2'");
    ck_assert_counts(report_of("subject.cltick"), 2, 0, 0);
    ck_assert_str_eq(shell_ok("ls -A | grep cltick | sort").out,
                     "subject.2.cltick\nsubject.cltick\n");
}
END_TEST

START_TEST(closed_streams_leave_the_recording_whole)
{
    static const char *const closings[] = {"2>&-", "<&- 2>&-", "<&- >&- 2>&-"};
    shell_ok("cltick run -o r -- subject idles 1 %s", closings[_i]);
    ck_assert_counts(report_of("r"), 3, 0, 0);
}
END_TEST

/* As a script with Windows line ends would name it. */
START_TEST(a_name_may_end_in_a_blank)
{
    shell_ok("cltick run -o 'r\r' -- subject plain 2");
    ck_assert_counts(report_of("'r\r'"), 2, 0, 0);
}
END_TEST

START_TEST(a_full_disk_stops_only_the_recording)
{
    struct outcome run = shell_ok("cltick run -o r -- subject fills 5000");
    ck_assert_str_eq(run.out, "done\n");
    ck_assert_contains(run.err, "no longer recorded: File too large");
    ck_assert_contains(run.err, "stopped early");
    json_t *report = report_of("r");
    json_int_t recorded = integer(report, "commands.enqueued");
    ck_assert_int_gt(recorded, 500);
    ck_assert_counts(report, recorded, 0, 0);
    ck_assert_int_eq(integer(report, "commands.unrecorded"), 5000 - recorded);
    ck_assert_ptr_null(strstr(shell_ok("cltick report r").err, "truncated"));

    run = shell("(ulimit -f 1; cltick run -o tiny -- sh -c 'exit 5')");
    ck_assert_int_eq(run.status, 5);
    ck_assert_contains(run.err, "running the program unrecorded");
}
END_TEST

START_TEST(a_moved_tree_finds_its_library)
{
    shell_ok("mkdir -p 'a b:c/bin' 'a b:c/lib' tmp && cp \"$(command -v cltick)\" 'a b:c/bin'");
    struct outcome lost = shell("'./a b:c/bin/cltick' run true");
    ck_assert_int_eq(lost.status, 125);
    ck_assert_contains(lost.err, "cannot find libcltick");
    shell_ok("cp -a \"$(dirname \"$(command -v cltick)\")\"/../lib/libcltick.so* 'a b:c/lib'");
    shell_ok("TMPDIR=$PWD/tmp './a b:c/bin/cltick' run -o r -- subject plain 3 && rmdir tmp");
    ck_assert_counts(report_of("r"), 3, 0, 0);
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *message;
} mistakes[] = {
    {"", 2, "Usage:"},
    {"frobnicate", 2, "unknown command 'frobnicate'"},
    {"run", 125, "name a program"},
    {"run --sample 0 true", 125, "--sample takes a whole number"},
    {"run --sample 4x true", 125, "not '4x'"},
    {"run --smaple 4 true", 125, "unknown option '--smaple'"},
    {"run -x true", 125, "unknown option '-x'"},
    {"run -o", 125, "needs a value"},
    {"run -o . true", 125, "Is a directory"},
    {"run -o /dev/null true", 125, "not a regular file"},
    {"run -o missing/r true", 125, "No such file"},
    {"report", 2, "name a recording"},
    {"report missing", 2, "cannot open missing"},
    {"report --format xml r", 2, "not 'xml'"},
    {"report --from soon r", 2, "--from takes a time"},
    {"report --from 2 --to 1s r", 2, "later than --from"},
    {"report --top 0 r", 2, "--top takes"},
    {"diff one", 2, "name two recordings"},
    {"diff a b --fail-above lots", 2, "not 'lots'"},
    {"diff a b --fail-above -1", 2, "not '-1'"},
};

START_TEST(a_mistake_is_named)
{
    struct outcome outcome = shell("cltick %s", mistakes[_i].arguments);
    ck_assert_int_eq(outcome.status, mistakes[_i].status);
    ck_assert_contains(outcome.err, mistakes[_i].message);
    ck_assert_str_eq(outcome.out, "");
}
END_TEST

START_TEST(the_manual_has_every_option)
{
    static const char *const commands[] = {"run", "report", "diff", "doctor", "tune"};
    ck_assert_contains(shell_ok("cltick --help").out, commands[_i]);
    shell_ok("sed 's/\\\\-/-/g' source/cli/cltick.1 >page");
    shell_ok("cltick %s --help | grep -oE -- '--[a-z][a-z-]+' >options && "
             "while read -r option; do grep -q -- $option page || exit; done <options",
             commands[_i]);
}
END_TEST

void add_running(Suite *suite)
{
    TCase *tests = profiler_case(suite, "running");
    tcase_add_test(tests, streams_and_status_are_the_programs);
    tcase_add_loop_test(tests, the_program_inherits_what_it_would_have, 0, 2);
    tcase_add_test(tests, the_summary_fits_one_screen);
    tcase_add_test(tests, the_summary_marks_a_sampled_budget);
    tcase_add_test(tests, only_a_named_recording_is_replaced);
    tcase_add_loop_test(tests, closed_streams_leave_the_recording_whole, 0, 3);
    tcase_add_test(tests, a_name_may_end_in_a_blank);
    tcase_add_test(tests, a_full_disk_stops_only_the_recording);
    tcase_add_test(tests, a_moved_tree_finds_its_library);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, sizeof mistakes / sizeof *mistakes);
    tcase_add_loop_test(tests, the_manual_has_every_option, 0, 5);
}
