/* Fails each driver call and each allocation of the event core in turn. Every step may then give an
 * error, but no wrong time; nothing may leak; and the next try must work. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/abuse/fragile.h"
#include "tests/core/rig.h"
#include "tests/fake_driver/fake.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct fake_script drivers[] = {
    {FAKE_NVIDIA, .faults = {[FAKE_BARRIER] = FAKE_STALE}},
    {.faults = {[FAKE_BARRIER] = FAKE_STALE, [FAKE_MARKER] = FAKE_ZEROS}},
};

static atomic_long allocations_until_failure;
static bool all_worked;

static bool allocation_must_fail(void)
{
    return allocations_until_failure > 0 && --allocations_until_failure == 0;
}

static bool worked(cl_int status)
{
    all_worked &= status == CL_SUCCESS;
    return status == CL_SUCCESS;
}

static void CL_CALLBACK do_nothing(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

static void check_and_release(cl_event event, bool is_range)
{
    cltick_event_times times;
    if (!event)
        return;
    if (worked(clWaitForEvents(1, &event)) && worked(cltickGetEventTimes(event, &times)) &&
        !is_range) {
        cl_ulong truth = fake_count_at(fake_truth_of(event).end);
        if (times.end.ns + times.end.error_ns < truth || times.end.ns > truth + times.end.error_ns)
            abort();
    }
    clReleaseEvent(event);
}

static void use_queue(cl_command_queue queue)
{
    cl_event events[3] = {0};
    cltick_timestamps set = NULL;
    size_t slot = 0;
    size_t size = 100;
    cl_ulong ns[2];
    bool outer = worked(cltickBeginRange(queue, "outer"));
    bool inner = worked(cltickBeginRange(queue, "inner"));
    if (worked(
            clEnqueueNDRangeKernel(queue, rig.kernel, 1, NULL, &size, NULL, 0, NULL, &events[0])))
        worked(clSetEventCallback(events[0], CL_COMPLETE, do_nothing, NULL));
    worked(clEnqueueBarrierWithWaitList(queue, 0, NULL, &events[1]));
    if (inner)
        worked(cltickEndRange(queue, NULL));
    if (outer)
        worked(cltickEndRange(queue, &events[2]));
    if (worked(cltickCreateTimestamps(1, &set))) {
        if (worked(cltickReserveTimestamps(set, 1, &slot)) &&
            worked(cltickEnqueueTimestamp(queue, set, slot, 0, NULL, NULL)))
            worked(cltickReadTimestamps(set, slot, 1, CLTICK_NANOSECONDS, ns));
        worked(cltickReleaseTimestamps(set));
    }
    for (int i = 0; i < COUNT(events); i++)
        check_and_release(events[i], i == 2);
    if (worked(clGetDeviceAndHostTimer(rig.device, &ns[0], &ns[1])))
        worked(cltickDeviceToHostTime(rig.device, ns[0], &ns[1], NULL));
}

static bool run_job(cl_command_queue_properties properties)
{
    cl_int status = CL_SUCCESS;
    all_worked = true;
    cl_context context = clCreateContext(NULL, 1, &rig.device, NULL, NULL, &status);
    if (!worked(status))
        return false;
    cl_command_queue queue = clCreateCommandQueue(context, rig.device, properties, &status);
    if (worked(status)) {
        use_queue(queue);
        clReleaseCommandQueue(queue);
    }
    clReleaseContext(context);
    return all_worked;
}

enum { FIRED, PAST_THE_END, NEXT_TRY_FAILED, LEAKED };

/* In a process of its own, since much is done only once in each. */
static int try_failure(atomic_long *countdown, long number, cl_command_queue_properties properties)
{
    rig.device = harness_device();
    rig.context = harness_context();
    rig.kernel = rig_build("", "sleep", NULL);
    long objects = fake.live_objects;

    *countdown = number;
    (void)run_job(properties);
    bool fired = atomic_exchange(countdown, 0) == 0;
    if (!run_job(properties))
        return NEXT_TRY_FAILED;
    return fake_objects_left(objects) != objects ? LEAKED : fired ? FIRED : PAST_THE_END;
}

START_TEST(each_failure_is_survived)
{
    fake = drivers[_i % 2];
    cl_command_queue_properties properties = PROFILING | (_i % 2 ? OUT_OF_ORDER : 0);
    bool of_memory = _i / 2;
    fragile_watch(allocation_must_fail);
    int outcome = FIRED;
    long number = 0;
    while (outcome == FIRED) {
        /* Most of the later calls are the same few, for readings of the clock. */
        number += 1 + (of_memory ? 0 : number / 60);
        pid_t child = fork();
        if (child == 0)
            _exit(try_failure(of_memory ? &allocations_until_failure : &fake.calls_until_failure,
                              number, properties));
        int status = 0;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) <= PAST_THE_END,
                      "failure %ld ended with status %#x", number, (unsigned)status);
        outcome = WEXITSTATUS(status);
    }
    ck_assert_int_gt(number, 10);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("Failures");
    tcase_add_loop_test(rig_case(suite, "failures"), each_failure_is_survived, 0, 4);
    return harness_run(suite);
}
