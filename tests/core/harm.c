/* The promise, on drivers that were modelled from their source, both under their own name and as
 * unknown ones: a true time is never replaced or refused, a wrong one is never passed as exact, and
 * a valid program never waits or fails. */
#include "tests/core/faked.h"
#include "tests/core/suites.h"

#include <stdlib.h>

static void play(const char *personality, bool as_unknown)
{
    fake_play(personality);
    if (as_unknown)
        fake.platform_name = NULL;
}

/* The length must be true within the bounds, and those no wider than `most_error`. Releases it. */
static void check_length(cl_event event, cl_ulong most_error)
{
    ck_assert_cl(clWaitForEvents(1, &event));
    cltick_event_times times = rig_times(event);
    struct fake_truth truth = fake_truth_of(event);
    cl_ulong error = times.start.error_ns + times.end.error_ns;
    ck_assert_double_eq_tol((double)(times.end.ns - times.start.ns),
                            (double)(truth.end - truth.start), (double)error + 1);
    ck_assert_uint_le(error, most_error);
    ck_assert_cl(clReleaseEvent(event));
}

static void check_untouched(cl_event event)
{
    ck_assert_cl(clWaitForEvents(1, &event));
    cltick_event_times times = rig_times(event);
    ck_assert_uint_eq(times.start.ns, rig_bare_time(event, CL_PROFILING_COMMAND_START));
    ck_assert_uint_eq(times.end.ns, rig_bare_time(event, CL_PROFILING_COMMAND_END));
    check_length(event, 100 * MICROSECOND);
}

static cl_event write_all(void)
{
    static char host[RIG_BYTES];
    cl_event event = NULL;
    ck_assert_cl(
        clEnqueueWriteBuffer(rig.queue, rig.buffer, CL_TRUE, 0, RIG_BYTES, host, 0, NULL, &event));
    return event;
}

static void launch_without_event(size_t microseconds)
{
    ck_assert_cl(
        clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &microseconds, NULL, 0, NULL, NULL));
}

START_TEST(borrowed_markers_spoil_no_map_or_transfer)
{
    play(_i / 2 ? "rocm-suspended" : "rocm", _i % 2);
    fake.map_ns = 20 * MILLISECOND;
    rig_open(PROFILING);
    for (int i = 0; i < 8; i++) {
        cl_event map = NULL;
        ck_assert_ptr_nonnull(clEnqueueMapBuffer(rig.queue, rig.buffer, CL_TRUE, CL_MAP_READ, 0, 64,
                                                 0, NULL, &map, NULL));
        check_untouched(map);
        check_untouched(write_all());
        check_untouched(rig_work(1000, NULL));
        if (i == 5) {
            fake.faults[FAKE_TRANSFER] = FAKE_END_BEFORE_START;
            cl_event bad = write_all();
            ck_assert_int_eq(rig_query(bad), NOT_AVAILABLE);
            ck_assert_cl(clReleaseEvent(bad));
            fake.faults[FAKE_TRANSFER] = FAKE_TRUE;
        }
    }
    rig_close();
}
END_TEST

static const char *const paired[] = {"rocm", "rocm-suspended", "intel-gpu"};

START_TEST(a_timestamp_pair_times_the_kernel)
{
    play(paired[_i / 2], _i % 2);
    fake.bytes_per_ns = 2000;
    rig_open(PROFILING);
    cltick_timestamps set = NULL;
    double ms[2];
    ck_assert_cl(cltickCreateTimestamps(2, &set));
    cl_ulong began = host_now();
    ck_assert_cl(cltickAppendTimestamp(rig.queue, set, NULL, 0, NULL, NULL));
    launch_without_event(30000);
    ck_assert_cl(cltickAppendTimestamp(rig.queue, set, NULL, 0, NULL, NULL));
    double enqueues_ms = (double)(host_now() - began) / 1e6;
    ck_assert_cl(cltickReadTimestamps(set, 0, 2, CLTICK_MILLISECONDS, ms));
    ck_assert_double_eq_tol(ms[1], 30, 0.1 + enqueues_ms);
    ck_assert_cl(cltickReleaseTimestamps(set));
    rig_close();
}
END_TEST

/* The fake driver aborts if the context is used. A failed check would want it for a calibration. */
START_TEST(an_event_outlives_a_context_that_it_does_not_hold)
{
    play("rocm", _i % 2);
    fake.faults[FAKE_KERNEL] = _i / 2 ? FAKE_NO_LENGTH : FAKE_TRUE;
    rig_open(PROFILING);
    cl_event event = rig_work(60000, NULL);
    rig_close();
    check_length(event, CL_ULONG_MAX);
    ck_assert_int_eq(fake_objects_left(0), 0);
}
END_TEST

/* The long kernel stands for one that waits for the host, so it must still be running at the end.
 */
START_TEST(nothing_waits_behind_a_long_kernel)
{
    play(_i / 2 == 2 ? "rusticl-26" : "intel-gpu", _i % 2);
    if (_i / 2 == 1)
        fake.faults[FAKE_KERNEL] = FAKE_NO_LENGTH;
    rig_open(PROFILING);
    cltick_timestamps set = NULL;
    ck_assert_cl(cltickCreateTimestamps(1, &set));
    cl_event finished = rig_work(1000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    host_sleep(30 * MILLISECOND);

    cl_ulong began = host_now();
    ck_assert_cl(cltickBeginRange(rig.queue, "folds as it grows"));
    for (int i = 0; i < 300; i++) {
        launch_without_event(i ? 1 : 60000000);
        ck_assert_cl(clFlush(rig.queue));
    }
    ck_assert_cl(cltickAppendTimestamp(rig.queue, set, NULL, 0, NULL, NULL));
    ck_assert_cl(cltickResolveTimestamps(set, NULL));
    check_length(finished, CL_ULONG_MAX);
    cl_ulong ns[2];
    ck_assert_cl(clGetDeviceAndHostTimer(rig.device, &ns[0], &ns[1]));
    ck_assert_cl(clReleaseCommandQueue(harness_queue(rig.context, 0)));
    (void)harness_queue(rig.context, PROFILING);
    ck_assert_cl(cltickReleaseTimestamps(set));
    ck_assert_uint_lt(host_now() - began, 30 * SECOND);
}
END_TEST

static const struct fake_script counters[] = {
    {.jump = 60000000000},
    {.jump = -((cl_long)1 << 44) + 1000000},
    {.wrap_bits = 36, .first_count = ((cl_ulong)1 << 36) - 25 * MILLISECOND},
};

/* A set resolves its times as a recording does. */
START_TEST(times_go_on_after_the_counter_jumps_resets_or_wraps)
{
    fake = counters[_i];
    rig_open(PROFILING);
    cltick_timestamps set = NULL;
    ck_assert_cl(cltickCreateTimestamps(2, &set));
    for (int i = 0; i < 8; i++) {
        if (i == 3 && fake.jump)
            fake.jump_time = host_now();
        ck_assert_cl(cltickAppendTimestamp(rig.queue, set, NULL, 0, NULL, NULL));
        cl_event event = rig_work(10000, NULL);
        ck_assert_cl(cltickAppendTimestamp(rig.queue, set, NULL, 0, NULL, NULL));
        ck_assert_cl(clFinish(rig.queue));
        ck_assert_cl(cltickResolveTimestamps(set, NULL));
        double ms[2];
        ck_assert_cl(cltickReadTimestamps(set, 0, 2, CLTICK_MILLISECONDS, ms));
        ck_assert_double_eq_tol(ms[1], 10, 0.1);
        check_length(event, 100 * MICROSECOND);
        ck_assert_cl(cltickClearTimestamps(set));
    }
    ck_assert_cl(cltickReleaseTimestamps(set));
    rig_close();
}
END_TEST

START_TEST(a_write_has_its_whole_length)
{
    play("zink", _i);
    fake.bytes_per_ns = 1;
    rig_open(PROFILING);
    check_length(write_all(), CL_ULONG_MAX);
    let_cltick_learn();
    bool is_close = false;
    for (int attempt = 0; attempt < 40 && !is_close; attempt++)
        is_close = labs((long)rig_take_duration(write_all()) - RIG_BYTES) < RIG_BYTES / 100;
    ck_assert(is_close);
    rig_close();
}
END_TEST

/* The call lasts longer than the write, which waits behind a kernel or else runs at once. */
START_TEST(a_slow_enqueue_hides_no_missing_length)
{
    bool is_unknown = _i > 0;
    bool is_idle = _i == 2;
    play("zink", is_unknown);
    fake.bytes_per_ns = 1;
    fake.write_call_ns = 20 * MILLISECOND;
    fake.is_eager = is_idle;
    rig_open(PROFILING);
    launch_without_event(is_idle ? 1 : 100000);
    static char host[RIG_BYTES];
    cl_event event = NULL;
    ck_assert_cl(
        clEnqueueWriteBuffer(rig.queue, rig.buffer, CL_FALSE, 0, RIG_BYTES, host, 0, NULL, &event));
    ck_assert_cl(clFinish(rig.queue));
    cltick_event_times times = rig_times(event);
    if (!is_unknown)
        ck_assert_uint_ge(times.end.ns - times.start.ns, RIG_BYTES);
    check_length(event, CL_ULONG_MAX);
    rig_close();
}
END_TEST

static const struct {
    struct fake_script script;
    cl_ulong most_error; /* once cltick has seen the fault */
} blurred[] = {
    {{.faults = {FAKE_BATCH}, .completes_in_batches = true}, 100 * MICROSECOND},
    {{.faults = FAKE_EVERY_KIND(FAKE_BATCH), .completes_in_batches = true}, 100 * MICROSECOND},
    {{.faults = {FAKE_NO_LENGTH, FAKE_NO_LENGTH}}, SECOND},
    {{.step = 1 << 19}, SECOND},
    {{.step = MILLISECOND}, SECOND},
};

START_TEST(a_blurred_time_is_not_passed_as_exact)
{
    fake = blurred[_i / 2].script;
    rig_open(PROFILING);
    /* These use up the trials, and show no batch. */
    for (int i = 0; _i % 2 && i < 5; i++)
        check_length(rig_work(700, NULL), CL_ULONG_MAX);
    for (int round = 0; round < 3; round++) {
        cl_event events[] = {rig_work(1300, NULL), rig_work(5100, NULL), rig_work(2700, NULL)};
        ck_assert_cl(clFinish(rig.queue));
        for (int i = 0; i < COUNT(events); i++)
            check_length(events[i], round ? blurred[_i / 2].most_error : CL_ULONG_MAX);
    }
    rig_close();
}
END_TEST

START_TEST(a_remote_kernel_keeps_its_length_on_the_hosts_clock)
{
    fake_play("pocl-remote");
    rig_open(PROFILING);
    cl_ulong began = host_now();
    cl_event event = rig_work(5000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    cltick_event_times times = rig_times(event);
    ck_assert(times.queued.ns >= began && times.end.ns <= host_now());
    ck_assert_uint_le(times.end.ns - times.start.ns, 5 * MILLISECOND);
    check_length(event, CL_ULONG_MAX);
    rig_close();
}
END_TEST

static void CL_CALLBACK note_read(cl_int status, void *result)
{
    *(atomic_int *)result = status;
}

START_TEST(a_set_is_read_where_only_waits_complete_commands)
{
    fake_play("pocl-cuda");
    rig_open(PROFILING);
    cltick_timestamps set = NULL;
    double ms[2];
    ck_assert_cl(cltickCreateTimestamps(2, &set));
    ck_assert_cl(cltickAppendTimestamp(rig.queue, set, NULL, 0, NULL, NULL));
    launch_without_event(50000);
    ck_assert_cl(cltickAppendTimestamp(rig.queue, set, NULL, 0, NULL, NULL));
    if (_i) {
        atomic_int result = 1;
        ck_assert_cl(
            cltickReadTimestampsAsync(set, 0, 2, CLTICK_MILLISECONDS, ms, note_read, &result));
        ck_assert_cl(clFinish(rig.queue));
        while (result > 0)
            host_sleep(MILLISECOND);
        ck_assert_cl(result);
    } else {
        size_t pending = 0;
        for (size_t poll = 0; poll < 4; poll++) {
            ck_assert_cl(cltickResolveTimestamps(set, &pending));
            ck_assert_uint_eq(pending, poll ? 3 - poll : 2);
        }
        ck_assert_cl(cltickReadTimestamps(set, 0, 2, CLTICK_MILLISECONDS, ms));
    }
    ck_assert_double_eq_tol(ms[1], 50, 0.1);
    ck_assert_cl(cltickReleaseTimestamps(set));
    rig_close();
}
END_TEST

/* The probe cannot run for a minute. */
START_TEST(a_time_converts_while_the_only_engine_is_busy)
{
    play("intel-gpu", _i);
    rig_open(PROFILING);
    cl_event event = rig_work(1000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    cltick_time end = rig_times(event).end;
    launch_without_event(60000000);
    cl_ulong host_ns = 0;
    cl_ulong error_ns = 0;
    ck_assert_cl(cltickDeviceToHostTime(rig.device, end.ns, &host_ns, &error_ns));
    ck_assert_uint_le((cl_ulong)labs((long)(host_ns - fake_truth_of(event).end)), error_ns);
}
END_TEST

Suite *harm_suite(void)
{
    Suite *suite = suite_create("Harm");
    TCase *tests = rig_case(suite, "harm");
    tcase_add_loop_test(tests, borrowed_markers_spoil_no_map_or_transfer, 0, 4);
    tcase_add_loop_test(tests, a_timestamp_pair_times_the_kernel, 0, 2 * COUNT(paired));
    tcase_add_loop_test(tests, an_event_outlives_a_context_that_it_does_not_hold, 0, 4);
    tcase_add_loop_test(tests, nothing_waits_behind_a_long_kernel, 0, 5);
    tcase_add_loop_test(tests, times_go_on_after_the_counter_jumps_resets_or_wraps, 0,
                        COUNT(counters));
    tcase_add_loop_test(tests, a_write_has_its_whole_length, 0, 2);
    tcase_add_loop_test(tests, a_slow_enqueue_hides_no_missing_length, 0, 3);
    tcase_add_loop_test(tests, a_blurred_time_is_not_passed_as_exact, 0, 2 * COUNT(blurred));
    tcase_add_test(tests, a_remote_kernel_keeps_its_length_on_the_hosts_clock);
    tcase_add_loop_test(tests, a_set_is_read_where_only_waits_complete_commands, 0, 2);
    tcase_add_loop_test(tests, a_time_converts_while_the_only_engine_is_busy, 0, 2);
    return suite;
}
