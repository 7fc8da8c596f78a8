/* Timestamp sets on a real driver. */
#include "tests/core/rig.h"
#include "tests/core/suites.h"

#include <semaphore.h>

enum { CAPACITY = 3 };

static cltick_timestamps set;

static void open_set(void)
{
    rig_open(PROFILING);
    ck_assert_cl(CALL(cltickCreateTimestamps)(CAPACITY, &set));
}

static void close_set(void)
{
    ck_assert_cl(CALL(cltickReleaseTimestamps)(set));
    rig_close();
}

static size_t reserve(size_t count)
{
    size_t first = CAPACITY;
    ck_assert_cl(CALL(cltickReserveTimestamps)(set, count, &first));
    return first;
}

static cl_int stamp(size_t slot, cl_event awaited)
{
    return CALL(cltickEnqueueTimestamp)(rig.queue, set, slot, awaited != NULL,
                                        awaited ? &awaited : NULL, NULL);
}

static size_t length(void)
{
    size_t count = CAPACITY + 1;
    ck_assert_cl(CALL(cltickGetTimestampsLength)(set, &count));
    return count;
}

static size_t resolve(void)
{
    size_t pending = CAPACITY + 1;
    ck_assert_cl(CALL(cltickResolveTimestamps)(set, &pending));
    return pending;
}

START_TEST(a_pair_brackets_its_work_again_after_a_clear)
{
    for (int round = 0; round < 2; round++) {
        ck_assert_uint_eq(length(), 0);
        ck_assert_uint_eq(reserve(1), 0);
        size_t pair = reserve(2);
        ck_assert_uint_eq(pair, 1);
        ck_assert_uint_eq(length(), CAPACITY);

        cl_event marker = NULL;
        cl_event before = rig_work(1000, NULL);
        ck_assert_cl(stamp(pair, NULL));
        cl_event work = rig_work(5000, NULL);
        ck_assert_cl(CALL(cltickEnqueueTimestamp)(rig.queue, set, pair + 1, 0, NULL, &marker));
        cl_ulong ns[2];
        double ms[2];
        ck_assert_cl(CALL(cltickReadTimestamps)(set, pair, 2, CLTICK_NANOSECONDS, ns));
        ck_assert_uint_eq(resolve(), 0);
        ck_assert_cl(CALL(cltickReadTimestamps)(set, pair, 2, CLTICK_MILLISECONDS, ms));
        ck_assert_uint_ge(ns[0], rig_times(before).end.ns);
        ck_assert_uint_le(ns[0], rig_times(work).start.ns);
        ck_assert_uint_ge(ns[1], rig_times(work).end.ns);
        ck_assert_uint_eq(ns[1], rig_times(marker).end.ns);
        ck_assert_double_eq(ms[0], 0);
        ck_assert_double_eq_tol(ms[1], (double)(ns[1] - ns[0]) / 1e6, 1e-9);

        ck_assert_cl(CALL(cltickClearTimestamps)(set));
        ck_assert_cl(clReleaseEvent(before) | clReleaseEvent(work) | clReleaseEvent(marker));
    }
}
END_TEST

START_TEST(resolving_never_waits_and_gets_there)
{
    cl_event gate = rig_gate();
    size_t pair = reserve(2);
    ck_assert_cl(stamp(pair + 1, NULL));
    while (resolve() > 0)
        host_sleep(MILLISECOND);
    ck_assert_cl(stamp(pair, gate));
    ck_assert_uint_eq(resolve(), 1);
    host_sleep(5 * MILLISECOND);
    ck_assert_uint_eq(resolve(), 1);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    while (resolve() > 0)
        host_sleep(MILLISECOND);
    double ms[2];
    ck_assert_cl(CALL(cltickReadTimestamps)(set, pair, 2, CLTICK_MILLISECONDS, ms));
    ck_assert_double_lt(ms[1], -4);
    ck_assert_cl(clReleaseEvent(gate));
}
END_TEST

struct outcome {
    sem_t done;
    cl_int status;
};

static void note_outcome(cl_int status, void *data)
{
    struct outcome *outcome = data;
    outcome->status = status;
    sem_post(&outcome->done);
}

/* The second time the gate fails, and the read must still end. */
START_TEST(an_asynchronous_read_survives_a_clear)
{
    struct outcome outcome;
    sem_init(&outcome.done, 0, 0);
    cl_event gate = rig_gate();
    cl_ulong ns = 0;
    ck_assert_cl(stamp(reserve(1), gate));
    ck_assert_cl(CALL(cltickReadTimestampsAsync)(set, 0, 1, CLTICK_NANOSECONDS, &ns, note_outcome,
                                                 &outcome));
    ck_assert_cl(CALL(cltickClearTimestamps)(set));
    host_sleep(5 * MILLISECOND);
    ck_assert_int_ne(sem_trywait(&outcome.done), 0);
    ck_assert_cl(clSetUserEventStatus(gate, _i ? -1 : CL_COMPLETE));
    ck_assert_int_eq(sem_wait(&outcome.done), 0);
    ck_assert_int_eq(outcome.status, _i ? NOT_AVAILABLE : CL_SUCCESS);
    ck_assert((ns == 0) == _i);
    ck_assert_cl(clReleaseEvent(gate));
}
END_TEST

START_TEST(misuse_is_refused)
{
    cltick_timestamps other = NULL;
    size_t first = 0;
    cl_ulong ns[CAPACITY];
    ck_assert_refused(CALL(cltickCreateTimestamps)(0, &other), CL_INVALID_VALUE, "capacity");
    ck_assert_refused(CALL(cltickCreateTimestamps)(SIZE_MAX, &other), CL_INVALID_VALUE, "capacity");
    ck_assert_refused(stamp(0, NULL), CL_INVALID_VALUE, "not reserved");
    (void)reserve(2);
    ck_assert_refused(CALL(cltickReserveTimestamps)(set, 2, &first), CL_OUT_OF_RESOURCES,
                      "is full");
    ck_assert_refused(CALL(cltickReserveTimestamps)(set, SIZE_MAX, &first), CL_OUT_OF_RESOURCES,
                      "full");
    ck_assert_uint_eq(length(), 2);
    ck_assert_cl(stamp(0, NULL));
    ck_assert_refused(stamp(0, NULL), CL_INVALID_OPERATION, "already written");

    cltickReadTimestamps_fn read = CALL(cltickReadTimestamps);
    ck_assert_refused(read(set, 0, 2, CLTICK_NANOSECONDS, ns), CL_INVALID_OPERATION, "slot 1");
    ck_assert_refused(read(set, 1, SIZE_MAX, CLTICK_NANOSECONDS, ns), CL_INVALID_VALUE, "count");
    ck_assert_refused(read(set, 0, 1, 7, ns), CL_INVALID_VALUE, "unit");
    ck_assert_refused(read(set, 0, 1, CLTICK_NANOSECONDS, NULL), CL_INVALID_VALUE, "values");
    ck_assert_refused(read(NULL, 0, 1, CLTICK_NANOSECONDS, ns), CL_INVALID_VALUE, "set");
    ck_assert_cl(read(set, 2, 0, CLTICK_NANOSECONDS, NULL));

    cl_command_queue plain = harness_queue(rig.context, 0);
    ck_assert_refused(CALL(cltickEnqueueTimestamp)(plain, set, 1, 0, NULL, NULL),
                      CL_INVALID_QUEUE_PROPERTIES, "CL_QUEUE_PROFILING_ENABLE");
    ck_assert_refused(CALL(cltickEnqueueTimestamp)(rig.queue, set, 1, 1, NULL, NULL),
                      CL_INVALID_EVENT_WAIT_LIST, "event_wait_list");
    ck_assert_cl(clReleaseCommandQueue(plain));
    ck_assert_cl(stamp(1, NULL));
    ck_assert_cl(read(set, 0, 2, CLTICK_NANOSECONDS, ns));
}
END_TEST

START_TEST(appending_takes_the_next_slot_or_none)
{
    cltickAppendTimestamp_fn append = CALL(cltickAppendTimestamp);
    ck_assert_refused(append(rig.queue, set, NULL, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST,
                      "event_wait_list");
    ck_assert_refused(append(rig.queue, NULL, NULL, 0, NULL, NULL), CL_INVALID_VALUE, "set");
    ck_assert_uint_eq(length(), 0);
    cl_event marker = NULL;
    for (size_t i = 0; i < CAPACITY; i++) {
        size_t slot = CAPACITY;
        ck_assert_cl(append(rig.queue, set, &slot, 0, NULL, i == 1 ? &marker : NULL));
        ck_assert_uint_eq(slot, i);
    }
    ck_assert_refused(append(rig.queue, set, NULL, 0, NULL, NULL), CL_OUT_OF_RESOURCES, "full");
    cl_ulong ns[CAPACITY];
    ck_assert_cl(CALL(cltickReadTimestamps)(set, 0, CAPACITY, CLTICK_NANOSECONDS, ns));
    ck_assert_uint_eq(ns[1], rig_times(marker).end.ns);
    ck_assert_cl(clReleaseEvent(marker));
}
END_TEST

START_TEST(a_score_needs_a_device)
{
    double score = 0;
    ck_assert_refused(CALL(cltickGetComputeScore)(NULL, &score), CL_INVALID_DEVICE, "device");
    ck_assert_refused(CALL(cltickGetComputeScore)(rig.device, NULL), CL_INVALID_VALUE, "score");
}
END_TEST

Suite *timestamps_suite(void)
{
    Suite *suite = suite_create("Timestamps");
    TCase *tests = rig_case(suite, "timestamps");
    tcase_add_checked_fixture(tests, open_set, close_set);
    tcase_add_test(tests, a_pair_brackets_its_work_again_after_a_clear);
    tcase_add_test(tests, resolving_never_waits_and_gets_there);
    tcase_add_loop_test(tests, an_asynchronous_read_survives_a_clear, 0, 2);
    tcase_add_test(tests, appending_takes_the_next_slot_or_none);
    tcase_add_test(tests, a_score_needs_a_device);
    tcase_add_test(tests, misuse_is_refused);
    return suite;
}
