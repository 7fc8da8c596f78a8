/* Timer queries, conversion to host time and wrapping counters, against the fake driver's clock. */
#include "tests/core/faked.h"
#include "tests/core/suites.h"

static const struct fake_script clocks[] = {
    {.drift = 0},
    {.drift = 4e-4},
    {.drift = -8e-6, FAKE_NVIDIA},
    {.ns_per_count = 125.0 / 3, .has_timers = true},
    {.has_timers = true, .timer_offset_ns = 5000000000},
    {.has_timers = true, .wrap_bits = 32},
};

/* A query that takes 5 ms may rest on a reading that a busy machine made too coarse. */
static bool read_timers(cl_ulong *device, cl_ulong *host)
{
    cl_ulong began = host_now();
    ck_assert_cl(clGetDeviceAndHostTimer(rig.device, device, host));
    return host_now() - began < 5 * MILLISECOND;
}

/* A kernel must lie between two readings of the timer, and convert to its true host time. */
static void check_moment(void)
{
    cl_ulong device[2];
    cl_ulong host[3];
    cl_ulong began = host_now();
    bool is_sharp[2] = {read_timers(&device[0], &host[0])};
    cl_event event = rig_work(1000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    is_sharp[1] = read_timers(&device[1], &host[1]);
    ck_assert_cl(clGetHostTimer(rig.device, &host[2]));
    cl_ulong offset = fake.has_timers ? FAKE_HOST_TIMER_OFFSET : 0;
    ck_assert(began + offset <= host[0] && host[0] <= host[1] && host[1] <= host[2] &&
              host[2] <= host_now() + offset);

    cltick_event_times times = rig_times(event);
    cl_ulong converted = 0;
    cl_ulong error = 0;
    ck_assert_cl(cltickDeviceToHostTime(rig.device, times.end.ns, &converted, &error));
    cl_ulong truth = fake_truth_of(event).end;
    error += times.end.error_ns;
    ck_assert_msg(converted + error >= truth && converted <= truth + error,
                  "off by %ld ns, but claims %lu", (long)(converted - truth), (unsigned long)error);
    ck_assert(!is_sharp[0] || device[0] <= times.start.ns + error);
    ck_assert(!is_sharp[1] || device[1] + error >= times.end.ns);
    ck_assert_cl(clReleaseEvent(event));
}

START_TEST(timers_follow_the_clock_of_the_events)
{
    fake = clocks[_i];
    rig_open(PROFILING);
    for (int moment = 0; moment < 6; moment++) {
        check_moment();
        host_sleep(MILLISECOND << moment);
    }
    rig_close();
    ck_assert_int_eq(fake_objects_left(0), 0);
}
END_TEST

static bool converts_truly(cl_event event)
{
    cltick_time end = rig_times(event).end;
    cl_ulong converted = 0;
    cl_ulong error = 0;
    ck_assert_cl(cltickDeviceToHostTime(rig.device, end.ns, &converted, &error));
    cl_ulong truth = fake_truth_of(event).end;
    error += end.error_ns;
    return converted + error >= truth && converted <= truth + error;
}

START_TEST(times_from_both_sides_of_a_jump_convert)
{
    fake = (struct fake_script){FAKE_NVIDIA, .jump = _i ? -600000000000 : 600000000000};
    rig_open(PROFILING);
    cl_event before = rig_work(1000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    ck_assert(converts_truly(before));
    wait_for_prober();
    fake.jump_time = host_now();
    cl_event after = rig_work(1000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    for (int round = 0; round < 2; round++) {
        ck_assert(converts_truly(after));
        ck_assert(converts_truly(before));
        host_sleep(20 * MILLISECOND);
    }
    ck_assert_cl(clReleaseEvent(before) | clReleaseEvent(after));
    rig_close();
}
END_TEST

START_TEST(a_drivers_good_timers_pass_through)
{
    fake.has_timers = true;
    rig_open(PROFILING);
    cl_ulong device = 0;
    cl_ulong host[2];
    cl_ulong before = host_now();
    ck_assert_cl(clGetDeviceAndHostTimer(rig.device, &device, &host[0]));
    ck_assert_cl(clGetHostTimer(rig.device, &host[1]));
    ck_assert(before + FAKE_HOST_TIMER_OFFSET <= host[0] && host[0] <= host[1] &&
              host[1] <= host_now() + FAKE_HOST_TIMER_OFFSET);
    rig_close();
}
END_TEST

/* The origin is seen late, so that it allows a timer far too much. */
START_TEST(a_timer_that_counts_ticks_is_not_passed_on)
{
    fake = (struct fake_script){.ns_per_count = 125.0 / 3, .has_timers = true};
    rig_open(PROFILING);
    host_sleep(20 * MILLISECOND);
    cl_ulong device[2];
    cl_ulong host = 0;
    ck_assert_cl(clGetDeviceAndHostTimer(rig.device, &device[0], &host));
    host_sleep(700 * MICROSECOND);
    ck_assert_cl(clGetDeviceAndHostTimer(rig.device, &device[1], &host));
    ck_assert_uint_ge(device[1], device[0] + 600 * MICROSECOND);
    rig_close();
}
END_TEST

/* NVIDIA's driver can take longer over a context than a query waits for a busy device. */
START_TEST(timers_need_no_queue_and_give_their_context_back)
{
    fake.context_call_ns = 700 * MILLISECOND;
    cl_device_id device = harness_device();
    cl_ulong device_ns = 0;
    cl_ulong host_ns = 0;
    cl_ulong converted = 0;
    cl_ulong error = 0;
    ck_assert_cl(clGetDeviceAndHostTimer(device, &device_ns, &host_ns));
    ck_assert_cl(cltickDeviceToHostTime(device, fake_count_at(host_ns), &converted, &error));
    ck_assert(converted + error >= host_ns && converted <= host_ns + error);

    fake.context_call_ns = 0;
    rig_open(PROFILING);
    check_moment();
    rig_close();
    ck_assert_int_eq(fake_objects_left(0), 0);
}
END_TEST

START_TEST(a_counter_wraps_inside_a_kernel)
{
    fake.wrap_bits = 32;
    fake.first_count = ((cl_ulong)1 << 32) - 150 * MILLISECOND;
    rig_open(PROFILING);
    bool wrapped = false;
    cl_ulong last_end = 0;
    for (int after = 0; after < 2; after += wrapped) {
        cl_event event = rig_work(30000, NULL);
        ck_assert_cl(clFinish(rig.queue));
        cltick_event_times times = rig_times(event);
        ck_assert_uint_eq(times.end.ns - times.start.ns, 30 * MILLISECOND);
        ck_assert_uint_eq((cl_uint)times.end.ns, rig_bare_time(event, CL_PROFILING_COMMAND_END));
        ck_assert_uint_gt(times.start.ns, last_end);
        last_end = times.end.ns;
        wrapped = last_end < fake.first_count || last_end >> 32;
        ck_assert_cl(clReleaseEvent(event));
    }
    rig_close();
}
END_TEST

START_TEST(a_wrap_that_fits_in_two_ways_says_so)
{
    /* The counter comes round after 4.3 s, during which the host is not looking. */
    fake.wrap_bits = 32;
    rig_open(PROFILING);
    cl_event event = rig_work(4400000, NULL);
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_uint_ge(rig_times(event).end.error_ns, (cl_ulong)1 << 32);
    ck_assert_cl(clReleaseEvent(event));
    rig_close();
}
END_TEST

START_TEST(an_unmeasured_drift_costs_no_time_where_the_clock_cannot_be_read)
{
    fake.drift = _i ? 1e-2 : -1e-2;
    rig_open(PROFILING);
    host_sleep(250 * MILLISECOND);
    cltick_timestamps set = NULL;
    size_t slot = 0;
    cl_event marker = NULL;
    ck_assert_cl(cltickCreateTimestamps(1, &set));
    ck_assert_cl(cltickReserveTimestamps(set, 1, &slot));
    ck_assert_cl(cltickEnqueueTimestamp(rig.queue, set, slot, 0, NULL, &marker));
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_cl(cltickResolveTimestamps(set, NULL));
    ck_assert_uint_eq(rig_times(marker).end.ns, rig_bare_time(marker, CL_PROFILING_COMMAND_END));
    ck_assert_cl(cltickReleaseTimestamps(set) | clReleaseEvent(marker));
    rig_close();
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    rig_open(PROFILING);
    cl_ulong ns = 0;
    ck_assert_int_eq(clGetDeviceAndHostTimer(NULL, &ns, &ns), CL_INVALID_DEVICE);
    ck_assert_int_eq(clGetDeviceAndHostTimer(rig.device, NULL, &ns), CL_INVALID_VALUE);
    ck_assert_int_eq(clGetHostTimer(rig.device, NULL), CL_INVALID_VALUE);
    ck_assert_refused(cltickDeviceToHostTime(NULL, 1, &ns, NULL), CL_INVALID_DEVICE, "device");
    ck_assert_refused(cltickDeviceToHostTime(rig.device, 1, NULL, NULL), CL_INVALID_VALUE,
                      "host_ns");
    ck_assert_refused(cltickGetEventTimes(NULL, &(cltick_event_times){0}), CL_INVALID_EVENT,
                      "event");
    ck_assert_refused(cltickGetEventTimes(NULL, NULL), CL_INVALID_VALUE, "times");
    rig_close();
}
END_TEST

Suite *clocks_suite(void)
{
    Suite *suite = suite_create("Clocks");
    TCase *tests = rig_case(suite, "clocks");
    tcase_add_loop_test(tests, timers_follow_the_clock_of_the_events, 0, COUNT(clocks));
    tcase_add_loop_test(tests, times_from_both_sides_of_a_jump_convert, 0, 2);
    tcase_add_test(tests, a_drivers_good_timers_pass_through);
    tcase_add_test(tests, a_timer_that_counts_ticks_is_not_passed_on);
    tcase_add_test(tests, timers_need_no_queue_and_give_their_context_back);
    tcase_add_test(tests, a_counter_wraps_inside_a_kernel);
    tcase_add_test(tests, a_wrap_that_fits_in_two_ways_says_so);
    tcase_add_loop_test(tests, an_unmeasured_drift_costs_no_time_where_the_clock_cannot_be_read, 0,
                        2);
    tcase_add_test(tests, bad_arguments_are_refused);
    return suite;
}
