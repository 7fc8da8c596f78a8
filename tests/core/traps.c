/* Where real drivers hang, abort or return early, and what cltick adds must not bring that on. */
#include "tests/core/rig.h"
#include "tests/core/suites.h"

#include <pthread.h>
#include <stdatomic.h>

static cl_uint context_references(void)
{
    cl_uint count = 0;
    ck_assert_cl(
        clGetContextInfo(rig.context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static void CL_CALLBACK do_nothing(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

START_TEST(a_cancelled_command_has_no_times_and_leaves_nothing)
{
    /* PoCL leaks what a cancelled kernel holds, so this is a marker. */
    cl_uint references = context_references();
    cl_command_queue queue = harness_queue(rig.context, PROFILING);
    cl_event gate = rig_gate();
    cl_event event = NULL;
    ck_assert_cl(clEnqueueMarkerWithWaitList(queue, 1, &gate, &event));
    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, do_nothing, NULL));
    ck_assert_cl(clFlush(queue));
    ck_assert_cl(clSetUserEventStatus(gate, -1));
    (void)clWaitForEvents(1, &event);
    ck_assert_int_eq(rig_query(event), NOT_AVAILABLE);
    ck_assert_cl(clReleaseEvent(event) | clReleaseEvent(gate) | clReleaseCommandQueue(queue));
    for (int tries = 0; tries < 5000 && context_references() > references; tries++)
        host_sleep(MILLISECOND);
    ck_assert_uint_eq(context_references(), references);
}
END_TEST

/* PoCL 3.1 aborts if nobody holds the event of a command that it cancels. */
START_TEST(a_primitive_without_an_event_may_be_cancelled)
{
    cltick_array array = {.buffer = rig.buffer, .type = CLTICK_U32};
    cltick_scan_desc desc = {.count = 1 << 20, .input = array, .output = array};
    ck_assert_cl(CALL(cltickReserveScan)(rig.queue, &desc, NULL));
    ck_assert_cl(clFinish(rig.queue));
    cl_event gate = rig_gate();
    cl_event last = NULL;
    for (int i = 0; i < 40; i++)
        ck_assert_cl(CALL(cltickEnqueueScan)(rig.queue, &desc, i == 0, i ? NULL : &gate, NULL));
    ck_assert_cl(CALL(cltickEnqueueScan)(rig.queue, &desc, 1, &gate, &last));
    ck_assert_cl(clSetUserEventStatus(gate, -1));
    (void)clWaitForEvents(1, &last);
    ck_assert_int_eq(rig_query(last), NOT_AVAILABLE);
    ck_assert_cl(clReleaseEvent(last) | clReleaseEvent(gate));
}
END_TEST

START_TEST(finish_after_flush_waits)
{
    for (int round = 0; round < 20; round++) {
        cl_event events[] = {rig_work(500, NULL), rig_work(500, NULL)};
        if (round % 2)
            ck_assert_cl(clFlush(rig.queue));
        ck_assert_cl(clFinish(rig.queue));
        for (int i = 0; i < 2; i++) {
            ck_assert_cl(rig_query(events[i]));
            ck_assert_int_eq(rig_status(events[i]), CL_COMPLETE);
            ck_assert_cl(clReleaseEvent(events[i]));
        }
    }
}
END_TEST

static void CL_CALLBACK ask_for_end(cl_event event, cl_int status, void *answer)
{
    (void)status;
    *(atomic_int *)answer = rig_query(event);
}

/* On rusticl a status query there would deadlock. */
START_TEST(times_can_be_asked_for_in_a_callback)
{
    atomic_int answer = 1;
    cl_event gate = rig_gate();
    cl_event event = rig_work(500, gate);
    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, ask_for_end, &answer));
    ck_assert_cl(clReleaseEvent(event));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFinish(rig.queue));
    while (answer == 1)
        host_sleep(MILLISECOND);
    ck_assert_cl(answer);
    ck_assert_cl(clReleaseEvent(gate));
}
END_TEST

START_TEST(a_blocking_read_has_read_and_has_times)
{
    cl_uint word = 0;
    cl_event read = NULL;
    ck_assert_cl(clEnqueueWriteBuffer(rig.queue, rig.buffer, CL_TRUE, 0, 4, &word, 0, NULL, NULL));
    cl_event work = rig_work(5000, NULL);
    ck_assert_cl(clEnqueueReadBuffer(rig.queue, rig.buffer, CL_TRUE, 0, 4, &word, 0, NULL, &read));
    ck_assert_uint_ne(word, 0);
    ck_assert_uint_ge(rig_times(read).start.ns, rig_times(work).end.ns);
    ck_assert_cl(clReleaseEvent(read) | clReleaseEvent(work));
}
END_TEST

static atomic_bool flushing;

static void *keep_flushing(void *unused)
{
    while (flushing)
        (void)clFlush(rig.queue);
    return unused;
}

/* On rusticl they may come between a command, its timing marker and their callbacks. */
START_TEST(another_threads_flushes_leave_times_in_order)
{
    ck_assert_cl(clReleaseEvent(rig_work(1, NULL)) | clFinish(rig.queue));
    for (int round = 0; round < 30; round++) {
        pthread_t thread;
        flushing = true;
        ck_assert_int_eq(pthread_create(&thread, NULL, keep_flushing, NULL), 0);
        cl_event events[8];
        for (int i = 0; i < COUNT(events); i++)
            events[i] = rig_work(1, NULL);
        flushing = false;
        pthread_join(thread, NULL);
        ck_assert_cl(clFinish(rig.queue));
        for (int i = 1; i < COUNT(events); i++)
            ck_assert_uint_ge(rig_times(events[i]).start.ns, rig_times(events[i - 1]).end.ns);
        for (int i = 0; i < COUNT(events); i++)
            ck_assert_cl(clReleaseEvent(events[i]));
    }
}
END_TEST

/* Short of the length at which rusticl overflows its stack on the release. */
START_TEST(a_chain_of_events_is_no_deeper)
{
    cl_event last = rig_marker();
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < 5000; i++) {
        cl_event before = last;
        status |= clEnqueueFillBuffer(rig.queue, rig.buffer, &i, 4, 0, 4, 1, &before, &last);
        status |= clReleaseEvent(before);
    }
    ck_assert_cl(status | clWaitForEvents(1, &last));
    (void)rig_times(last);
    ck_assert_cl(clReleaseEvent(last));
}
END_TEST

Suite *traps_suite(void)
{
    Suite *suite = suite_create("Traps");
    TCase *tests = rig_case(suite, "traps");
    tcase_add_checked_fixture(tests, rig_open_profiling, rig_close);
    tcase_add_test(tests, a_cancelled_command_has_no_times_and_leaves_nothing);
    tcase_add_test(tests, a_primitive_without_an_event_may_be_cancelled);
    tcase_add_test(tests, finish_after_flush_waits);
    tcase_add_test(tests, times_can_be_asked_for_in_a_callback);
    tcase_add_test(tests, a_blocking_read_has_read_and_has_times);
    tcase_add_test(tests, another_threads_flushes_leave_times_in_order);
    tcase_add_test(tests, a_chain_of_events_is_no_deeper);
    return suite;
}
