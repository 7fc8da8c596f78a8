/* Calls that share a queue, a context or the device. */
#include "tests/primitives/buffers.h"
#include "tests/primitives/properties/properties.h"

#include <pthread.h>
#include <string.h>

enum { THREADS = 8, MANY = 300000 };

START_TEST(a_held_sum_returns_at_once)
{
    static const cl_uint items[] = {1, 2, 3};
    cl_mem input = BUFFER_OF(cl_uint, 0, 0, 0);
    cl_mem sum = BUFFER_OF(cl_uint, 77);
    cl_event gate = suite_new_gate(shared.context);
    cl_event written = NULL;
    cl_event done = NULL;
    ck_assert_cl(clEnqueueWriteBuffer(shared.unordered_queue, input, CL_FALSE, 0, sizeof items,
                                      items, 1, &gate, &written));
    cltick_reduce_desc desc = {.count = 3, .input = ARRAY(input, U32), .output = {sum}};
    ck_assert_cltick(cltickEnqueueReduce(shared.unordered_queue, &desc, 1, &written, &done));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &done));
    ck_assert_buffer(sum, cl_uint, 6);
    clReleaseEvent(done);
    clReleaseEvent(written);
}
END_TEST

/* They must not share scratch, and growing it must not disturb those that are pending. */
START_TEST(pending_scans_of_one_queue_keep_apart)
{
    enum { CALLS = 12 };
    cl_command_queue queue = suite_new_queue(_i ? shared.unordered : 0);
    cl_mem buffers[CALLS];
    for (cl_uint call = 0; call < CALLS; call++)
        buffers[call] = BUFFER_FILLED(cl_uint, call + 1, MANY * (call + 1) / 4);
    cl_event gate = suite_new_gate(shared.context);
    for (cl_uint call = 0; call < CALLS; call++) {
        cltick_scan_desc desc = {.count = MANY * (call + 1) / 4,
                                 .input = ARRAY(buffers[call], U32),
                                 .output = {buffers[call]}};
        ck_assert_cltick(cltickEnqueueScan(queue, &desc, 1, &gate, NULL));
    }
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFinish(queue));
    for (cl_uint call = 0; call < CALLS; call++) {
        size_t count = MANY * (call + 1) / 4;
        ck_assert_uint_eq(BUFFER_ITEM(cl_uint, buffers[call], count - 1), count * (call + 1));
    }
}
END_TEST

START_TEST(a_chain_needs_no_read_back)
{
    cl_uint *items = scratch_memory(MANY * sizeof *items);
    cl_uint running = 0;
    cl_uint expected = 0;
    for (cl_uint i = 0; i < MANY; i++) {
        items[i] = i * 2654435761U >> 24;
        if (items[i] <= 100)
            expected += running += items[i];
    }
    cl_mem kept = BUFFER_FILLED(cl_uint, 77, MANY);
    cl_mem count = BUFFER_OF(cl_uint, 0);
    cl_mem sum = BUFFER_OF(cl_uint, 0);
    cltick_operand limit = {.name = "limit", .value = &(cl_uint){100}, .type = CLTICK_U32};
    cltick_compact_desc compact = {.count = MANY,
                                   .input = ARRAY(buffer_copy_of(items, MANY * sizeof *items), U32),
                                   .output = {kept},
                                   .output_count = {count},
                                   .predicate = "x <= limit",
                                   .operands = &limit,
                                   .operand_count = 1};
    cltick_scan_desc scan = {.count = MANY,
                             .device_count = ARRAY(count, U32),
                             .input = ARRAY(kept, U32),
                             .output = {kept}};
    cltick_reduce_desc reduce = {.count = MANY,
                                 .device_count = ARRAY(count, U32),
                                 .input = ARRAY(kept, U32),
                                 .output = {sum}};
    cl_event steps[3];
    ck_assert_cltick(cltickEnqueueCompact(shared.unordered_queue, &compact, 0, NULL, &steps[0]));
    ck_assert_cltick(cltickEnqueueScan(shared.unordered_queue, &scan, 1, &steps[0], &steps[1]));
    ck_assert_cltick(cltickEnqueueReduce(shared.unordered_queue, &reduce, 1, &steps[1], &steps[2]));
    ck_assert_cl(clWaitForEvents(1, &steps[2]));
    ck_assert_buffer(sum, cl_uint, expected);
    for (size_t i = 0; i < 3; i++)
        clReleaseEvent(steps[i]);
}
END_TEST

struct racer {
    pthread_t thread;
    pthread_barrier_t *start;
    struct trial first;
    struct trial trial;
};

static void *race(void *argument)
{
    struct racer *racer = argument;
    pthread_barrier_wait(racer->start);
    for (size_t round = 0; round < 6; round++) {
        racer->trial = racer->first;
        racer->trial.random.state += round;
        racer->trial.covered = MANY >> (2 * round);
        if (!property_holds(&racer->trial))
            break;
    }
    return NULL;
}

/* On a queue each (0), on one in-order queue (1) and on one out-of-order queue (2). */
START_TEST(threads_make_their_first_call_at_once)
{
    ck_assert_cltick(cltickReleaseCaches(shared.context));
    cl_command_queue common = suite_new_queue(_i == 2 ? shared.unordered : 0);
    struct racer *racers = scratch_memory(THREADS * sizeof *racers);
    pthread_barrier_t start;
    ck_assert_int_eq(pthread_barrier_init(&start, NULL, THREADS), 0);
    for (size_t i = 0; i < THREADS; i++) {
        racers[i].start = &start;
        racers[i].first =
            plain_trial(PRIMITIVE_Scan, shared.context, _i ? common : suite_new_queue(0), 0);
        racers[i].first.random.state = 100 * i;
        racers[i].first.mode = _i == 2 && shared.unordered ? TRIAL_HELD : TRIAL_PLAIN;
        ck_assert_int_eq(pthread_create(&racers[i].thread, NULL, race, &racers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(racers[i].thread, NULL);
    pthread_barrier_destroy(&start);
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_str_eq(racers[i].trial.failure, "");
}
END_TEST

/* Groups that wait for each other must not starve when they get only part of the device. */
START_TEST(a_scan_ends_while_other_work_holds_the_device)
{
    enum { ONES = 6000000, RIVALS = 3 };
    cl_mem ones = BUFFER_FILLED(cl_uint, 1, ONES);
    cl_command_queue queues[RIVALS + 1];
    cl_mem outputs[RIVALS + 1];
    for (size_t i = 0; i <= RIVALS; i++) {
        queues[i] = suite_new_queue(0);
        outputs[i] = BUFFER_FILLED(cl_uint, 0, ONES);
    }
    for (size_t turn = 0; turn < 2 * (RIVALS + 1); turn++) {
        size_t i = turn % (RIVALS + 1);
        cltick_scan_desc desc = {.count = ONES, .input = ARRAY(ones, U32), .output = {outputs[i]}};
        ck_assert_cltick(cltickEnqueueScan(queues[i], &desc, 0, NULL, NULL));
        ck_assert_cl(clFlush(queues[i]));
    }
    for (size_t i = 0; i <= RIVALS; i++) {
        cl_uint last = 0;
        ck_assert_cl(clEnqueueReadBuffer(queues[i], outputs[i], CL_TRUE, (ONES - 1) * sizeof last,
                                         sizeof last, &last, 0, NULL, NULL));
        ck_assert_uint_eq(last, ONES);
    }
}
END_TEST

Suite *concurrency_suite(void)
{
    Suite *suite = suite_create("Concurrency");
    suite_add(suite, "contract", a_held_sum_returns_at_once);
    suite_add_loop(suite, "contract", pending_scans_of_one_queue_keep_apart, 2);
    suite_add(suite, "contract", a_chain_needs_no_read_back);
    suite_add_loop(suite, "contract threads", threads_make_their_first_call_at_once, 3);
    suite_add(suite, "contract", a_scan_ends_while_other_work_holds_the_device);
    return suite;
}
