/* Which calls share scratch, and what cancelled commands do to their neighbours.
 *
 * The library takes more care once a process has had a user event, and more again once one has
 * failed. So these run in a process of their own, and in this order. */
#include "tests/primitives/buffers.h"
#include "tests/support/spy.h"

#include <CL/cl_icd.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { KEYS = 1 << 21, CALLS = 12, ODD = 1000003 };

/* A permutation of the numbers below KEYS, to be sorted in place. */
static cltick_sort_desc shuffled(void)
{
    cl_uint *keys = scratch_memory(KEYS * sizeof *keys);
    for (cl_uint i = 0; i < KEYS; i++)
        keys[i] = i * ODD % KEYS;
    cltick_array array = ARRAY(buffer_copy_of(keys, KEYS * sizeof *keys), U32);
    return (cltick_sort_desc){KEYS, .input = array, .output = array};
}

static void expect_sorted(const cltick_sort_desc *desc)
{
    const cl_uint *keys = BUFFER_ITEMS(cl_uint, desc->output.buffer, KEYS);
    ck_assert_all(i, KEYS, keys[i] == i);
}

static cl_event sort_after(cl_command_queue queue, const cltick_sort_desc *desc, cl_event awaited)
{
    cl_event done = NULL;
    ck_assert_cltick(
        cltickEnqueueSort(queue, desc, awaited != NULL, awaited ? &awaited : NULL, &done));
    return suite_keep_event(done);
}

static cl_event fill_after(cl_command_queue queue, cl_mem buffer, cl_event awaited)
{
    cl_event done = NULL;
    ck_assert_cl(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 1, 1, &awaited, &done));
    return suite_keep_event(done);
}

/* Made by the driver itself, so that no door sees it. */
static cl_command_queue doorless_queue(cl_command_queue_properties properties)
{
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)shared.context;
    cl_command_queue queue = suite_keep_queue(
        driver->clCreateCommandQueue(shared.context, shared.device, properties, NULL));
    ck_assert_uint_eq(cltickGetDoor(queue), CLTICK_DOOR_NONE);
    return queue;
}

static bool can_count_slots(void)
{
    if (!shared.unordered)
        harness_note_skip(tcase_name(), "the device has no out-of-order queues");
    return shared.unordered && suite_has_spy();
}

static bool survives_cancelling(cl_command_queue_properties properties)
{
    char vendor[256] = "";
    ck_assert_cl(clGetDeviceInfo(shared.device, CL_DEVICE_VENDOR, sizeof vendor, vendor, NULL));
    bool crashes = properties && strcmp(vendor, "Intel(R) Corporation") == 0;
    if (crashes)
        harness_note_skip(tcase_name(), "Intel's runtime crashes on an out-of-order queue that was "
                                        "waited for while a command was cancelled");
    return !crashes;
}

/* In units of one sort's need. */
static unsigned long scratch_since(unsigned long bytes)
{
    return (spy.buffer_bytes - bytes) / (KEYS * sizeof(cl_uint));
}

START_TEST(a_chain_through_other_commands_keeps_little)
{
    if (!can_count_slots())
        return;
    cl_command_queue queue = suite_new_queue(shared.unordered);
    cltick_sort_desc desc = shuffled();
    cl_mem other = BUFFER_OF(cl_uint, 0);
    unsigned long bytes = spy.buffer_bytes;
    cl_event last = NULL;
    for (int call = 0; call < CALLS; call++)
        last = fill_after(queue, other, sort_after(queue, &desc, last));
    ck_assert_cl(clFinish(queue));
    ck_assert_uint_le(scratch_since(bytes), 2);
    expect_sorted(&desc);
}
END_TEST

/* In the first round, the first sort is older than any user event. Odd ones have no door. */
START_TEST(a_cancelled_command_between_two_sorts_spoils_neither)
{
    cl_command_queue queue = _i % 2 ? doorless_queue(0) : suite_new_queue(0);
    cltick_sort_desc first = shuffled(), second = shuffled();
    cl_mem other = BUFFER_OF(cl_uint, 0);
    ck_assert_cltick(cltickReserveSort(queue, &first, NULL));
    ck_assert_cltick(cltickEnqueueSort(queue, &first, 0, NULL, NULL));
    cl_event gate = suite_new_gate(shared.context);
    fill_after(queue, other, gate);
    ck_assert_cl(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
    cl_event done = sort_after(queue, &second, NULL);
    cl_int outcome = clWaitForEvents(1, &done);
    (void)clFinish(queue);
    expect_sorted(&first);
    if (outcome == CL_SUCCESS)
        expect_sorted(&second);
}
END_TEST

enum link { DIRECT, THROUGH_A_CALL, THROUGH_A_BARRIER, FORK_AND_JOIN, DOORLESS, LINK_COUNT };

/* The gate keeps them all in flight. */
START_TEST(calls_that_wait_for_each_other_share)
{
    if (!can_count_slots())
        return;
    cl_command_queue queue =
        _i == DOORLESS ? doorless_queue(shared.unordered) : suite_new_queue(shared.unordered);
    cltick_sort_desc left = shuffled(), right = shuffled();
    cltick_sort_desc nothing = {0, .input = left.input, .output = left.output};
    unsigned long bytes = spy.buffer_bytes;
    cl_event gate = suite_new_gate(shared.context), last = gate;
    for (int call = 0; call < CALLS / 2; call++) {
        cl_event ends[2] = {sort_after(queue, &left, last)};
        ends[1] = sort_after(queue, &right, _i == FORK_AND_JOIN ? last : ends[0]);
        last = ends[1];
        if (_i == THROUGH_A_BARRIER) {
            ck_assert_cl(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            last = NULL;
        } else if (_i == THROUGH_A_CALL || _i == FORK_AND_JOIN) {
            ck_assert_cltick(cltickEnqueueSort(queue, &nothing, 2, ends, &last));
            suite_keep_event(last);
        }
    }
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFinish(queue));
    ck_assert_uint_eq(scratch_since(bytes), _i == FORK_AND_JOIN ? 2 : 1);
    expect_sorted(&left);
    expect_sorted(&right);
}
END_TEST

/* An out-of-order queue may still keep its commands in order, as NVIDIA's does. */
static bool overtakes_held_commands(cl_command_queue queue)
{
    cl_event open = suite_new_gate(shared.context), last = open;
    ck_assert_cl(clSetUserEventStatus(open, CL_COMPLETE));
    for (int fill = 0; fill < CALLS; fill++)
        last = fill_after(queue, BUFFER_OF(cl_uint, 0), last);
    ck_assert_cl(clFlush(queue));
    for (int turn = 0; turn < 500 && rig_status(last) > CL_COMPLETE; turn++)
        usleep(10000);
    if (rig_status(last) != CL_COMPLETE)
        harness_note_skip(tcase_name(), "the driver runs nothing past a held command");
    return rig_status(last) == CL_COMPLETE;
}

/* Nor does a cancelled call in a chain free the scratch of the one before it. */
START_TEST(held_calls_hold_up_no_other)
{
    if (!can_count_slots() || !survives_cancelling(shared.unordered))
        return;
    cl_command_queue queue = suite_new_queue(shared.unordered);
    cltick_sort_desc held[] = {shuffled(), shuffled(), shuffled()}, free_to_run = shuffled();
    cl_event gate = suite_new_gate(shared.context), doomed = suite_new_gate(shared.context),
             ends[3], done = NULL;
    unsigned long bytes = spy.buffer_bytes;
    for (size_t h = 0; h < 3; h++)
        ends[h] = sort_after(queue, &held[h], gate);
    ck_assert_cltick(cltickEnqueueSort(queue, &held[2], 2, (cl_event[]){ends[2], doomed}, &done));
    suite_keep_event(done);
    ck_assert_cl(clSetUserEventStatus(doomed, CL_OUT_OF_RESOURCES));
    done = sort_after(queue, &free_to_run, NULL);
    ck_assert_uint_eq(scratch_since(bytes), 4);
    bool overtakes = overtakes_held_commands(queue);
    if (overtakes)
        ck_assert_cl(clWaitForEvents(1, &done));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    (void)clFinish(queue);
    /* A driver that keeps them in order may cancel others too. */
    if (overtakes || rig_status(done) == CL_COMPLETE)
        expect_sorted(&free_to_run);
    for (size_t h = 0; h < 3; h++)
        if (overtakes || rig_status(ends[h]) == CL_COMPLETE)
            expect_sorted(&held[h]);
}
END_TEST

static void *fail_soon(void *gate)
{
    usleep(100000);
    (void)clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES);
    return NULL;
}

static cltick_sort_desc host_sort(cl_uint *input, cl_uint *output)
{
    return (cltick_sort_desc){3, .input = {.host = input, .type = CLTICK_U32},
                              .output = {.host = output}};
}

/* Some drivers run the commands behind a cancelled one, and then the call may succeed. */
static void expect_error_or_result(cl_command_queue queue, cl_int status,
                                   const cltick_sort_desc *desc)
{
    const cl_uint *output = desc->output.host;
    if (status != CL_SUCCESS) {
        /* NVIDIA's passes on the status that fail_soon set. */
        if (status != CL_OUT_OF_RESOURCES)
            ck_assert_int_eq(status, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        ck_assert_cltick(cltickSort(queue, desc));
    }
    ck_assert_all(i, 3, output[i] == i + 4);
}

START_TEST(a_blocking_call_behind_a_cancelled_command_says_so)
{
    cl_command_queue_properties properties = _i % 2 ? shared.unordered : 0;
    if (!survives_cancelling(properties))
        return;
    cl_command_queue queue = _i / 2 ? doorless_queue(properties) : suite_new_queue(properties);
    cltick_sort_desc desc = host_sort((cl_uint[]){6, 4, 5}, (cl_uint[3]){0});
    cltick_sort_desc warm_up = host_sort((cl_uint[]){9, 8, 7}, (cl_uint[3]){0});
    ck_assert_cltick(cltickSort(queue, &warm_up));
    cl_event gate = suite_new_gate(shared.context);
    fill_after(queue, BUFFER_OF(cl_uint, 0), gate);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_soon, gate), 0);
    cl_int status = cltickSort(queue, &desc);
    pthread_join(thread, NULL);
    expect_error_or_result(queue, status, &desc);
}
END_TEST

/* Plays another thread, which puts a doomed command on the queue in the midst of a call. */
static struct {
    cl_command_queue queue;
    cl_mem buffer;
    cl_event gate;
    pthread_t thread;
    int countdown;
} intruder;

static bool intrude(void)
{
    if (--intruder.countdown == 0) {
        fill_after(intruder.queue, intruder.buffer, intruder.gate);
        ck_assert_int_eq(pthread_create(&intruder.thread, NULL, fail_soon, intruder.gate), 0);
    }
    return false;
}

START_TEST(a_blocking_call_may_be_cancelled_at_any_command)
{
    if (!suite_has_spy())
        return;
    intruder.queue = suite_new_queue(0);
    intruder.buffer = BUFFER_OF(cl_uint, 0);
    for (int moment = 1; intruder.countdown <= 0; moment++) {
        cltick_sort_desc desc = host_sort((cl_uint[]){6, 4, 5}, (cl_uint[3]){0});
        cltick_sort_desc warm_up = host_sort((cl_uint[]){9, 8, 7}, (cl_uint[3]){0});
        ck_assert_cltick(cltickSort(intruder.queue, &warm_up));
        intruder.gate = suite_new_gate(shared.context);
        intruder.countdown = moment;
        spy.must_fail = intrude;
        cl_int status = cltickSort(intruder.queue, &desc);
        spy.must_fail = NULL;
        if (intruder.countdown <= 0)
            pthread_join(intruder.thread, NULL);
        expect_error_or_result(intruder.queue, status, &desc);
    }
}
END_TEST

Suite *scratch_suite(void)
{
    Suite *suite = suite_create("Scratch");
    suite_add(suite, "fresh", a_chain_through_other_commands_keeps_little);
    suite_add_loop(suite, "fresh", a_cancelled_command_between_two_sorts_spoils_neither, 6);
    suite_add_loop(suite, "fresh", calls_that_wait_for_each_other_share, LINK_COUNT);
    suite_add(suite, "fresh", held_calls_hold_up_no_other);
    suite_add_loop(suite, "fresh cancel", a_blocking_call_behind_a_cancelled_command_says_so, 4);
    suite_add(suite, "fresh cancel", a_blocking_call_may_be_cancelled_at_any_command);
    return suite;
}
