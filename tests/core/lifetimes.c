/* What the event core holds, and for how long; alone and among threads. */
#include "tests/core/faked.h"
#include "tests/core/suites.h"
#include "tests/support/random.h"

#include <malloc.h>
#include <pthread.h>

static const struct fake_script drivers[] = {
    {FAKE_NVIDIA, .faults = {[FAKE_BARRIER] = FAKE_ZEROS}},
    {.faults = {[FAKE_BARRIER] = FAKE_ZEROS, [FAKE_TRANSFER] = FAKE_END_BEFORE_START}},
    {.faults = FAKE_EVERY_KIND(FAKE_PLACEHOLDERS)},
};

static void close_and_count(void)
{
    rig_close();
    ck_assert_int_eq(fake_objects_left(0), 0);
}

/* These loops assert rarely, since libcheck writes to a file at each assertion. */
START_TEST(memory_is_flat_over_a_million_events)
{
    enum { PER_WAIT = 1000 };
    fake = drivers[1];
    rig_open(PROFILING);
    let_cltick_learn();
    size_t total = harness_setting("TEST_EVENTS", 1000000);
    size_t early = 0;
    size_t one = 1;
    cl_int status = CL_SUCCESS;
    for (size_t done = 0; done < total; done += PER_WAIT) {
        cl_event events[PER_WAIT];
        for (int i = 0; i < PER_WAIT; i++)
            status |= i % 8 ? clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &one, &one, 0,
                                                     NULL, &events[i])
                            : clEnqueueBarrierWithWaitList(rig.queue, 0, NULL, &events[i]);
        status |= clFinish(rig.queue);
        for (int i = 0; i < PER_WAIT; i++)
            status |= rig_query(events[i]) | clReleaseEvent(events[i]);
        if (done == (size_t)5 * PER_WAIT)
            early = mallinfo2().uordblks;
    }
    ck_assert_cl(status);
    ck_assert_uint_le(mallinfo2().uordblks, early + (64 << 10));
    close_and_count();
}
END_TEST

struct heard {
    _Atomic cl_ulong length;
    cl_event kept;
};

static void CL_CALLBACK ask_in_callback(cl_event event, cl_int status, void *data)
{
    struct heard *heard = data;
    cltick_event_times times;
    if (status == CL_COMPLETE && clRetainEvent(event) == CL_SUCCESS)
        heard->kept = event;
    if (cltickGetEventTimes(event, &times) == CL_SUCCESS)
        heard->length = times.end.ns - times.queued.ns;
}

START_TEST(a_released_event_has_times_in_its_callback)
{
    fake = drivers[_i];
    fake.status_lags_callbacks = true;
    rig_open(PROFILING);
    let_cltick_learn();
    struct heard heard = {0};
    cl_event gate = rig_gate();
    cl_event event = rig_work(2000, gate);
    ck_assert_cl(clSetEventCallback(event, CL_COMPLETE, ask_in_callback, &heard));
    ck_assert_cl(clReleaseEvent(event));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFlush(rig.queue));
    fake_settle();
    ck_assert_uint_ge(heard.length, 2 * MILLISECOND);

    cltick_event_times times = rig_times(heard.kept);
    ck_assert_uint_eq(times.end.ns - times.queued.ns, heard.length);
    ck_assert_cl(clReleaseEvent(heard.kept));
    ck_assert_cl(clReleaseEvent(gate));
    close_and_count();
}
END_TEST

START_TEST(an_event_outlives_its_queue_and_keeps_its_count)
{
    fake = drivers[_i];
    rig_open(PROFILING);
    let_cltick_learn();
    cl_event event = NULL;
    ck_assert_cl(clEnqueueBarrierWithWaitList(rig.queue, 0, NULL, &event));
    ck_assert_cl(clRetainEvent(event));
    ck_assert_cl(cltickBeginRange(rig.queue, "never closed"));
    ck_assert_cl(clReleaseEvent(rig_work(10, NULL)));
    rig_close();
    fake_settle();
    for (cl_uint held = 2; held > 0; held--) {
        cl_uint count = 0;
        ck_assert_cl(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, NULL));
        ck_assert_uint_eq(count, held);
        (void)rig_times(event);
        ck_assert_cl(clReleaseEvent(event));
    }
    ck_assert_int_eq(fake_objects_left(0), 0);
}
END_TEST

enum { THREADS = 4, TURNS = 300 };
static cltick_timestamps shared_set;
static atomic_int faults;
static _Atomic(cl_event) handed_over;

static cl_int enqueue_something(struct random *random, cl_event *event)
{
    size_t size = 20;
    size_t slot = 0;
    char byte = 0;
    switch (random_below(random, 5)) {
    case 0:
        return clEnqueueBarrierWithWaitList(rig.queue, 0, NULL, event);
    case 1:
        return clEnqueueReadBuffer(rig.queue, rig.buffer, CL_TRUE, 0, 1, &byte, 0, NULL, event);
    case 2:
        return cltickReserveTimestamps(shared_set, 1, &slot) ||
               cltickEnqueueTimestamp(rig.queue, shared_set, slot, 0, NULL, event) ||
               cltickResolveTimestamps(shared_set, NULL);
    case 3:
        return cltickBeginRange(rig.queue, "shared") ||
               clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &size, NULL, 0, NULL, NULL) ||
               cltickEndRange(rig.queue, event);
    default:
        return clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &size, NULL, 0, NULL, event);
    }
}

/* However the threads' commands interleave, a time is true within its bound or not given. */
static void check_event(cl_event event)
{
    cltick_event_times times;
    cl_command_type type = 0;
    faults += clWaitForEvents(1, &event) != CL_SUCCESS;
    faults += clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL) != CL_SUCCESS;
    cl_int status = cltickGetEventTimes(event, &times);
    faults += status != CL_SUCCESS && status != NOT_AVAILABLE;
    if (status == CL_SUCCESS && times.end.source != CLTICK_SOURCE_HOST &&
        type != CL_COMMAND_MARKER) {
        cl_ulong truth = fake_count_at(fake_truth_of(event).end);
        faults +=
            times.end.ns + times.end.error_ns < truth || times.end.ns > truth + times.end.error_ns;
    }
}

static void *share_a_queue(void *seed)
{
    struct random random = {(uintptr_t)seed};
    for (int turn = 0; turn < TURNS; turn++) {
        cl_event event = NULL;
        if (enqueue_something(&random, &event) != CL_SUCCESS) {
            faults++;
            break;
        }
        faults += clRetainEvent(event) != CL_SUCCESS;
        cl_event theirs = atomic_exchange(&handed_over, event);
        cl_event both[] = {event, theirs};
        for (int i = 0; i < 2 && both[i]; i++) {
            check_event(both[i]);
            faults += clReleaseEvent(both[i]) != CL_SUCCESS;
        }
    }
    return NULL;
}

START_TEST(threads_share_a_queue_its_ranges_and_a_set)
{
    fake = drivers[_i];
    rig_open(PROFILING);
    let_cltick_learn();
    ck_assert_cl(cltickCreateTimestamps((size_t)THREADS * TURNS, &shared_set));
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, share_a_queue, (void *)(i + 1)), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(faults, 0);
    ck_assert_cl(clReleaseEvent(handed_over));
    ck_assert_cl(cltickReleaseTimestamps(shared_set));
    close_and_count();
}
END_TEST

Suite *lifetimes_suite(void)
{
    Suite *suite = suite_create("Lifetimes");
    TCase *tests = rig_case(suite, "lifetimes");
    tcase_add_test(tests, memory_is_flat_over_a_million_events);
    tcase_add_loop_test(tests, a_released_event_has_times_in_its_callback, 0, COUNT(drivers));
    tcase_add_loop_test(tests, an_event_outlives_its_queue_and_keeps_its_count, 0, COUNT(drivers));
    tcase_add_loop_test(tests, threads_share_a_queue_its_ranges_and_a_set, 0, COUNT(drivers));
    return suite;
}
