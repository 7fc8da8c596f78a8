/* What a recording holds of a well-behaved program. */
#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#include <stdlib.h>

static bool on_rusticl(void)
{
    return getenv("RUSTICL_ENABLE") != NULL;
}

START_TEST(totals_equal_the_programs_own_events)
{
    struct outcome run = shell_ok("cltick run -o r -- subject timed 5");
    json_t *own = parse_json(run.out);
    json_t *report = report_of("r");
    ck_assert_counts(report, 6, 0, 0);
    json_t *slow = named(member(report, "rows"), "slow");
    json_t *write = named(member(report, "rows"), "write buffer");
    ck_assert_int_eq(integer(slow, "total_ns"), integer(own, "slow"));
    ck_assert_int_gt(integer(slow, "median_ns"), 10000);
    ck_assert_int_eq(integer(slow, "first_launches.count"), 1);
    ck_assert_int_eq(integer(write, "total_ns"), integer(own, "write buffer"));
    ck_assert_int_eq(integer(write, "bytes"), 1 << 20);
    ck_assert_int_eq(integer(named(member(report, "host"), "clWaitForEvents"), "count"), 5);
    ck_assert_int_eq(integer(named(member(report, "host"), "clBuildProgram"), "count"), 1);
    ck_assert_int_eq(integer(named(member(report, "host"), "blocking enqueues"), "count"), 1);
    /* Older versions of rusticl say that every command takes a nanosecond. */
    bool driver_lies = integer(parse_json(shell_ok("subject timed 1").out), "slow") <= 1;
    ck_assert_int_eq(integer(report, "commands.repaired"), driver_lies ? 6 : 0);
    ck_assert_int_eq(strstr(run.err, "were repaired") != NULL, driver_lies);
    ck_assert_contains(run.err, "6 enqueued = 6 timed + 0 failed + 0 unfinished");
    (void)trace_of("r");
}
END_TEST

START_TEST(forced_profiling_is_hidden)
{
    shell_ok("cltick run -o r -- subject hidden");
    json_t *report = report_of("r");
    ck_assert_counts(report, 1, 0, 0);
    ck_assert_int_eq(integer(report, "commands.rejected"), 1);
}
END_TEST

START_TEST(kernels_of_one_name_stay_apart)
{
    ck_assert_contains(shell_ok("cltick run -o r -- subject namesakes").err, "quick #2");
    json_t *rows = member(report_of("r"), "rows");
    ck_assert_uint_eq(json_array_size(rows), 3);
    for (size_t i = 0; i < 3; i++) {
        json_t *row = json_array_get(rows, i);
        bool is_slow = strcmp(text(row, "name"), "slow") == 0;
        bool is_other = strcmp(text(row, "options"), "-DOTHER") == 0;
        ck_assert_int_eq(integer(row, "count"), is_slow ? 3 : is_other ? 6 : 2);
    }
}
END_TEST

START_TEST(an_unordered_queue_keeps_its_wait_lists)
{
    if (on_rusticl()) {
        harness_note_skip("an out-of-order queue", "rusticl has none");
        return;
    }
    shell_ok("cltick run -o r -- subject unordered 30");
    ck_assert_counts(report_of("r"), 32, 0, 0);
    json_t *events = trace_of("r");
    ck_assert_int_eq(integer(named(events, "quick"), "args.waits_for.0"), 0);
    ck_assert_int_eq(integer(named(events, "quick"), "args.global_size.0"), 1);
    int waiting_for_second = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *waits =
            json_object_get(json_object_get(json_array_get(events, i), "args"), "waits_for");
        waiting_for_second += waits && integer(waits, "0") == 2;
    }
    ck_assert_int_eq(waiting_for_second, 30);
}
END_TEST

START_TEST(a_pause_only_counts)
{
    shell_ok("cltick run -o r -- subject pauses");
    json_t *report = report_of("r");
    ck_assert_counts(report, 301, 0, 0);
    ck_assert_int_eq(integer(report, "commands.unrecorded"), 20);
    ck_assert_int_eq(integer(report, "ranges.0.count"), 3);

    shell_ok("cltick run --paused -o r -- subject pauses");
    report = report_of("r");
    ck_assert_counts(report, 300, 0, 0);
    ck_assert_int_eq(integer(report, "commands.unrecorded"), 21);
    ck_assert_int_eq(integer(report, "ranges.0.count"), 2);
    ck_assert_uint_eq(json_array_size(member(report_of("r --to 1us"), "ranges")), 0);
}
END_TEST

START_TEST(sampling_keeps_counts_exact)
{
    struct outcome run = shell_ok("cltick run --sample 16 -o r -- subject plain %d", 32 + 16 * 20);
    ck_assert_contains(run.err, "~ Estimated");
    json_t *report = report_of("r");
    ck_assert_counts(report, 32 + 16 * 20, 0, 0);
    ck_assert_int_eq(integer(report, "commands.estimated"), 15 * 20);
    ck_assert(json_is_true(member(report, "rows.0.is_estimate")));
}
END_TEST

START_TEST(primitives_and_ranges_keep_their_structure)
{
    shell_ok("CLTICK_KERNELS=portable cltick run -o r -- subject primitives 3");
    json_t *report = report_of("r");
    ck_assert_counts(report, 6, 0, 0);
    json_t *total = named(member(report, "rows"), "total");
    json_t *steps = member(total, "steps");
    json_int_t step_count = 0;
    json_int_t steps_ns = 0;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        step_count += integer(json_array_get(steps, i), "count");
        steps_ns += integer(json_array_get(steps, i), "total_ns");
    }
    ck_assert_int_ge(step_count, 3);
    ck_assert_int_gt(steps_ns, 0);
    ck_assert_int_le(steps_ns, integer(total, "total_ns"));

    json_t *frame = named(member(report, "ranges"), "frame \"1\"");
    ck_assert_int_eq(integer(frame, "count"), 3);
    ck_assert_int_eq(integer(named(member(report, "ranges"), "inner"), "total_ns"),
                     integer(total, "total_ns"));
    ck_assert_int_gt(integer(frame, "busy_ns"), integer(total, "total_ns"));
    ck_assert_int_ge(integer(frame, "total_ns"), integer(frame, "busy_ns"));
    (void)named(trace_of("r"), "frame \"1\"");
}
END_TEST

START_TEST(a_sleep_is_an_idle_gap)
{
    shell_ok("cltick run -o r -- subject idles 200");
    json_t *gaps = member(report_of("r"), "idle_gaps");
    json_t *gap = member(gaps, strcmp(text(gaps, "0.after"), "slow") == 0 ? "0" : "1");
    ck_assert_str_eq(text(gap, "before"), "quick");
    ck_assert_int_gt(integer(gap, "duration_ns"), 190000000);
}
END_TEST

void add_recording(Suite *suite)
{
    TCase *tests = profiler_case(suite, "recording");
    tcase_add_test(tests, totals_equal_the_programs_own_events);
    tcase_add_test(tests, forced_profiling_is_hidden);
    tcase_add_test(tests, kernels_of_one_name_stay_apart);
    tcase_add_test(tests, an_unordered_queue_keeps_its_wait_lists);
    tcase_add_test(tests, a_pause_only_counts);
    tcase_add_test(tests, sampling_keeps_counts_exact);
    tcase_add_test(tests, primitives_and_ranges_keep_their_structure);
    tcase_add_test(tests, a_sleep_is_an_idle_gap);
}

START_TEST(threads_share_queues)
{
    shell_ok("cltick run --sample %d -o r -- subject threads 1000", _i ? 4 : 1);
    json_t *report = report_of("r");
    ck_assert_counts(report, 8000, 0, 0);
    ck_assert_uint_eq(json_array_size(member(report, "queues")), 5);
    ck_assert_int_eq(integer(report, "queues.0.enqueued"), 4000);
}
END_TEST

void add_threads(Suite *suite)
{
    tcase_add_loop_test(profiler_case(suite, "threads"), threads_share_queues, 0, 2);
}
