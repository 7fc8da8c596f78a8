/* Events that span several commands, to the nanosecond, which only the fake driver allows. */
#include "tests/core/rig.h"
#include "tests/core/suites.h"
#include "tests/fake_driver/fake.h"

#include <CL/cl_icd.h>

enum { ITEMS = 1 << 20, MOST_SPANS = 64 };

/* On this device a scan of many items is several kernels. */
static cl_int scan(cl_command_queue queue, size_t count, cl_event awaited, cl_event *event)
{
    cltick_array array = {.buffer = rig.buffer, .type = CLTICK_U32};
    cltick_scan_desc desc = {.count = count, .input = array, .output = array, .label = "my scan"};
    return cltickEnqueueScan(queue, &desc, awaited != NULL, awaited ? &awaited : NULL, event);
}

/* There the program's commands are the only ones. */
static void open_trusted(cl_command_queue_properties properties)
{
    fake = (struct fake_script){.platform_name = "Oclgrind"};
    rig_open(properties);
}

START_TEST(a_call_spans_its_kernels)
{
    open_trusted(PROFILING | (_i ? OUT_OF_ORDER : 0));
    cl_event gate = rig_gate();
    cl_event event = NULL;
    long before = fake.commands;
    ck_assert_cl(scan(rig.queue, ITEMS, gate, &event));
    size_t launches = (size_t)(fake.commands - before);
    ck_assert_refused(cltickGetEventSpans(event, 0, NULL, NULL), NOT_AVAILABLE, "not completed");
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &event));

    cltick_span spans[MOST_SPANS];
    size_t count = 0;
    ck_assert_cl(cltickGetEventSpans(event, MOST_SPANS, spans, &count));
    ck_assert_uint_gt(count, 1);
    ck_assert_uint_eq(count, launches);
    cltick_event_times times = rig_times(event);
    ck_assert_uint_eq(times.start.ns, spans[0].start.ns);
    ck_assert_uint_eq(times.end.ns, spans[count - 1].end.ns);
    ck_assert_uint_eq(times.end.ns, fake_count_at(fake_truth_of(event).end));
    ck_assert_uint_eq(times.busy_ns, count * 2000);
    for (size_t i = 0; i < count; i++) {
        ck_assert_str_ne(spans[i].label, "");
        ck_assert(i == 0 || spans[i].start.ns >= spans[i - 1].end.ns);
    }

    spans[1].label = "untouched";
    ck_assert_cl(cltickGetEventSpans(event, 1, spans, &count));
    ck_assert_uint_eq(count, launches);
    ck_assert_str_eq(spans[1].label, "untouched");
    ck_assert_cl(clReleaseEvent(event));
    ck_assert_cl(clReleaseEvent(gate));
    rig_close();
}
END_TEST

START_TEST(a_queue_that_no_door_saw_gets_no_wrong_time)
{
    rig_open(PROFILING);
    const cl_icd_dispatch *bare = *(cl_icd_dispatch **)rig.context;
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, PROFILING, 0};
    cl_command_queue queue =
        bare->clCreateCommandQueueWithProperties(rig.context, rig.device, list, NULL);
    ck_assert_uint_eq(cltickGetDoor(queue), CLTICK_DOOR_NONE);
    ck_assert_refused(cltickBeginRange(queue, "name"), CL_INVALID_OPERATION, "-lcltick");

    cl_event event = NULL;

    /* Timestamps need no door. */
    cltick_timestamps set = NULL;
    size_t slot = 0;
    cl_ulong ns = 0;
    ck_assert_cl(cltickCreateTimestamps(1, &set));
    ck_assert_cl(cltickReserveTimestamps(set, 1, &slot));
    ck_assert_cl(cltickEnqueueTimestamp(queue, set, slot, 0, NULL, &event));
    ck_assert_cl(cltickReadTimestamps(set, slot, 1, CLTICK_NANOSECONDS, &ns));
    ck_assert_uint_eq(ns, fake_count_at(fake_truth_of(event).end));
    ck_assert_cl(cltickReleaseTimestamps(set));
    ck_assert_refused(cltickGetEventTimes(event, &(cltick_event_times){0}), NOT_AVAILABLE,
                      "trusted");
    ck_assert_cl(bare->clReleaseEvent(event));
    ck_assert_cl(bare->clReleaseCommandQueue(queue));
    ck_assert_cl(cltickReleaseCaches(NULL));
    rig_close();
    ck_assert_int_eq(fake_objects_left(0), 0);
}
END_TEST

START_TEST(a_context_may_have_many_devices)
{
    fake = (struct fake_script){FAKE_NVIDIA, .more_devices = 300};
    rig_open(PROFILING);
    const cl_icd_dispatch *bare = *(cl_icd_dispatch **)rig.context;
    cl_event unseen = NULL;
    ck_assert_cl(
        bare->clEnqueueFillBuffer(rig.queue, rig.buffer, "", 1, 0, RIG_BYTES, 0, NULL, &unseen));
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_cl(cltickGetEventTimes(unseen, &(cltick_event_times){0}));
    ck_assert_cl(bare->clReleaseEvent(unseen));
    rig_close();
}
END_TEST

START_TEST(overlapping_commands_are_busy_once)
{
    open_trusted(PROFILING | OUT_OF_ORDER);
    cl_event gates[] = {rig_gate(), rig_gate()};
    cl_event ranges[2];
    ck_assert_cl(cltickBeginRange(rig.queue, "outer"));
    cl_event late = rig_work(1000, gates[1]);
    ck_assert_cl(cltickBeginRange(rig.queue, "inner"));
    cl_event events[] = {rig_work(5000, gates[0]), rig_work(2000, gates[0]), late};
    ck_assert_cl(cltickEndRange(rig.queue, &ranges[1]));
    ck_assert_cl(cltickEndRange(rig.queue, &ranges[0]));
    ck_assert_cl(clFlush(rig.queue));
    ck_assert_cl(clSetUserEventStatus(gates[0], CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(2, events));
    ck_assert_cl(clSetUserEventStatus(gates[1], CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(2, ranges));

    cltick_event_times outer = rig_times(ranges[0]);
    cltick_event_times inner = rig_times(ranges[1]);
    ck_assert_uint_eq(inner.busy_ns, 5 * MILLISECOND);
    ck_assert_uint_eq(inner.end.ns - inner.start.ns, 5 * MILLISECOND);
    ck_assert_uint_eq(outer.busy_ns, 6 * MILLISECOND);
    ck_assert_uint_eq(outer.start.ns, inner.start.ns);
    ck_assert_uint_eq(outer.end.ns, rig_times(late).end.ns);
    for (int i = 0; i < 3; i++)
        ck_assert_cl(clReleaseEvent(events[i]));
    for (int i = 0; i < 2; i++)
        ck_assert_cl(clReleaseEvent(ranges[i]) | clReleaseEvent(gates[i]));
    rig_close();
}
END_TEST

START_TEST(a_primitive_is_one_span_of_a_range)
{
    open_trusted(PROFILING);
    cl_event range = NULL;
    long before = fake.commands;
    ck_assert_cl(cltickBeginRange(rig.queue, "range"));
    ck_assert_cl(scan(rig.queue, ITEMS, NULL, NULL));
    cl_ulong launches = (cl_ulong)(fake.commands - before);
    ck_assert_cl(cltickEndRange(rig.queue, &range));
    ck_assert_cl(clFinish(rig.queue));
    cltick_span span;
    size_t count = 0;
    ck_assert_cl(cltickGetEventSpans(range, 1, &span, &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(span.label, "my scan");
    ck_assert_uint_eq(rig_times(range).busy_ns, launches * 2000);
    ck_assert_uint_gt(span.end.ns - span.start.ns, launches * 2000);
    ck_assert_cl(clReleaseEvent(range));
    rig_close();
}
END_TEST

START_TEST(a_long_range_holds_few_events)
{
    enum { LAUNCHES = 20000, PER_WAIT = 100 };
    open_trusted(PROFILING | (_i ? OUT_OF_ORDER : 0));
    ck_assert_cl(cltickBeginRange(rig.queue, "long"));
    for (int i = 0; i < LAUNCHES; i++) {
        ck_assert_cl(clReleaseEvent(rig_work(1, NULL)));
        if (i % PER_WAIT == PER_WAIT - 1)
            ck_assert_cl(clFinish(rig.queue));
        ck_assert_int_lt(fake.live_events, 1000);
    }
    cl_event range = NULL;
    size_t count = 0;
    ck_assert_cl(cltickEndRange(rig.queue, &range));
    ck_assert_cl(clWaitForEvents(1, &range));
    ck_assert_uint_eq(rig_times(range).busy_ns,
                      (_i ? LAUNCHES / PER_WAIT : LAUNCHES) * MICROSECOND);
    ck_assert_cl(cltickGetEventSpans(range, 0, NULL, &count));
    ck_assert_uint_eq(count, CLTICK_MAX_SPANS);
    ck_assert_cl(clReleaseEvent(range));
    rig_close();
}
END_TEST

Suite *spans_suite(void)
{
    Suite *suite = suite_create("Spans");
    TCase *tests = rig_case(suite, "spans");
    tcase_add_loop_test(tests, a_call_spans_its_kernels, 0, 2);
    tcase_add_test(tests, a_queue_that_no_door_saw_gets_no_wrong_time);
    tcase_add_test(tests, a_context_may_have_many_devices);
    tcase_add_test(tests, overlapping_commands_are_busy_once);
    tcase_add_test(tests, a_primitive_is_one_span_of_a_range);
    tcase_add_loop_test(tests, a_long_range_holds_few_events, 0, 2);
    return suite;
}
