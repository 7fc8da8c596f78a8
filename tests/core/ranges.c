/* Named ranges on a real driver. */
#include "tests/core/rig.h"
#include "tests/core/suites.h"

static size_t read_spans(cl_event range, cltick_span spans[4])
{
    size_t count = 0;
    ck_assert_cl(clWaitForEvents(1, &range));
    ck_assert_cl(CALL(cltickGetEventSpans)(range, 4, spans, &count));
    return count;
}

START_TEST(ranges_nest_and_leave_idle_time_out)
{
    char name[] = "inner \"\xc3\xa9\"";
    cl_event outer = NULL;
    cl_event gate = rig_gate();
    cl_event outside = rig_work(500, NULL);
    ck_assert_cl(CALL(cltickBeginRange)(rig.queue, "outer"));
    cl_event first = rig_work(1000, NULL);
    ck_assert_cl(clWaitForEvents(1, &first));
    ck_assert_cl(CALL(cltickBeginRange)(rig.queue, name));
    name[0] = 'X';
    cl_event second = rig_work(2000, gate);
    ck_assert_cl(CALL(cltickEndRange)(rig.queue, NULL));
    ck_assert_cl(clEnqueueMarkerWithWaitList(rig.queue, 0, NULL, NULL));
    ck_assert_cl(clEnqueueFillBuffer(rig.queue, rig.buffer, "", 1, 0, RIG_BYTES, 0, NULL, NULL));
    ck_assert_cl(CALL(cltickEndRange)(rig.queue, &outer));
    ck_assert_cl(clFlush(rig.queue));
    host_sleep(20 * MILLISECOND);
    ck_assert_int_eq(rig_query(outer), NOT_AVAILABLE);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));

    cltick_span spans[4];
    ck_assert_uint_eq(read_spans(outer, spans), 3);
    ck_assert_str_eq(spans[0].label, "sleep");
    ck_assert_str_eq(spans[1].label, "inner \"\xc3\xa9\"");
    ck_assert_str_eq(spans[2].label, "clEnqueueFillBuffer");
    ck_assert_uint_eq(spans[1].start.ns, rig_times(second).start.ns);
    ck_assert_uint_eq(spans[1].end.ns, rig_times(second).end.ns);

    cltick_event_times times = rig_times(outer);
    ck_assert_uint_eq(times.queued.ns, rig_times(first).queued.ns);
    ck_assert_uint_eq(times.start.ns, rig_times(first).start.ns);
    ck_assert_uint_eq(times.end.ns, spans[2].end.ns);
    ck_assert_uint_ge(times.start.ns, rig_times(outside).end.ns);
    cl_ulong sum = 0;
    for (int i = 0; i < 3; i++)
        sum += spans[i].end.ns - spans[i].start.ns;
    ck_assert_uint_eq(times.busy_ns, sum);
    ck_assert_uint_gt(times.end.ns - times.start.ns - times.busy_ns, 10 * MILLISECOND);
    cl_event events[] = {outer, gate, outside, first, second};
    for (int i = 0; i < COUNT(events); i++)
        ck_assert_cl(clReleaseEvent(events[i]));
}
END_TEST

START_TEST(an_empty_range_is_a_moment)
{
    cl_event before = rig_work(1000, NULL);
    cl_event range = NULL;
    ck_assert_cl(CALL(cltickBeginRange)(rig.queue, ""));
    ck_assert_cl(CALL(cltickEndRange)(rig.queue, &range));
    cltick_span spans[4];
    ck_assert_uint_eq(read_spans(range, spans), 0);
    cltick_event_times times = rig_times(range);
    ck_assert_uint_eq(times.start.ns, times.end.ns);
    ck_assert_uint_eq(times.busy_ns, 0);
    ck_assert_uint_ge(times.start.ns, rig_times(before).end.ns);
    ck_assert_uint_eq(read_spans(before, spans), 0);
    ck_assert_cl(clReleaseEvent(before));
    ck_assert_cl(clReleaseEvent(range));
}
END_TEST

START_TEST(a_range_with_a_cancelled_command_has_no_times)
{
    cl_event gate = rig_gate();
    cl_event range = NULL;
    size_t one = 1;
    ck_assert_cl(CALL(cltickBeginRange)(rig.queue, "doomed"));
    ck_assert_cl(
        clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &one, &one, 1, &gate, NULL));
    ck_assert_cl(CALL(cltickEndRange)(rig.queue, &range));
    ck_assert_cl(clSetUserEventStatus(gate, -1));
    (void)clWaitForEvents(1, &range);
    ck_assert_refused(CALL(cltickGetEventTimes)(range, &(cltick_event_times){0}), NOT_AVAILABLE,
                      "cancelled");
    ck_assert_cl(clReleaseEvent(range));
    ck_assert_cl(clReleaseEvent(gate));
}
END_TEST

START_TEST(misuse_is_refused)
{
    cl_event event = NULL;
    ck_assert_refused(CALL(cltickEndRange)(rig.queue, &event), CL_INVALID_OPERATION,
                      "no open range");
    ck_assert_ptr_null(event);
    ck_assert_refused(CALL(cltickBeginRange)(NULL, "name"), CL_INVALID_COMMAND_QUEUE, "queue");
    ck_assert_refused(CALL(cltickBeginRange)(rig.queue, NULL), CL_INVALID_VALUE, "name");
    for (int depth = 0; depth < CLTICK_MAX_RANGE_DEPTH; depth++)
        ck_assert_cl(CALL(cltickBeginRange)(rig.queue, "deep"));
    ck_assert_refused(CALL(cltickBeginRange)(rig.queue, "deeper"), CL_OUT_OF_RESOURCES, "64");
    for (int depth = 0; depth < CLTICK_MAX_RANGE_DEPTH; depth++)
        ck_assert_cl(CALL(cltickEndRange)(rig.queue, NULL));

    cl_command_queue plain = harness_queue(rig.context, 0);
    ck_assert_cl(CALL(cltickBeginRange)(plain, "untimed"));
    ck_assert_cl(CALL(cltickEndRange)(plain, &event));
    ck_assert_cl(clWaitForEvents(1, &event));
    ck_assert_refused(CALL(cltickGetEventTimes)(event, &(cltick_event_times){0}), NOT_AVAILABLE,
                      "CL_QUEUE_PROFILING_ENABLE");
    ck_assert_cl(clReleaseEvent(event));
    ck_assert_cl(clReleaseCommandQueue(plain));
}
END_TEST

Suite *ranges_suite(void)
{
    Suite *suite = suite_create("Ranges");
    TCase *tests = rig_case(suite, "ranges");
    tcase_add_checked_fixture(tests, rig_open_profiling, rig_close);
    tcase_add_test(tests, ranges_nest_and_leave_idle_time_out);
    tcase_add_test(tests, an_empty_range_is_a_moment);
    tcase_add_test(tests, a_range_with_a_cancelled_command_has_no_times);
    tcase_add_test(tests, misuse_is_refused);
    return suite;
}
