/* Timed primitives in a program whose OpenCL calls never reach cltick: it names the loader first.
 */
#include "tests/core/rig.h"

#include <dlfcn.h>
#include <stdlib.h>

static const size_t lengths[] = {100, 10000, 1000000};

static cl_event sort(size_t count, cl_event gate)
{
    cltick_array keys = {.buffer = rig.buffer, .type = CLTICK_U32};
    cltick_sort_desc desc = {.count = count, .input = keys, .output = keys};
    cl_event event = NULL;
    ck_assert_msg(cltickEnqueueSort(rig.queue, &desc, gate != NULL, gate ? &gate : NULL, &event) ==
                      CL_SUCCESS,
                  "%s", cltickGetLastError());
    return event;
}

START_TEST(a_call_has_its_whole_time_at_every_length)
{
    rig_open_profiling();
    ck_assert_uint_eq(cltickGetDoor(rig.queue), CLTICK_DOOR_NONE);
    size_t most_spans = 0;
    for (int i = 0; i < 20 * COUNT(lengths); i += i < COUNT(lengths) ? 1 : 3) {
        cl_event gate = rig_gate();
        cl_event event = sort(lengths[i % COUNT(lengths)], gate);
        cltick_event_times times;
        ck_assert_int_eq(cltickGetEventTimes(event, &times), NOT_AVAILABLE);
        ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
        ck_assert_cl(_i ? clFinish(rig.queue) : clWaitForEvents(1, &event));

        cltick_span spans[64];
        size_t count = 0;
        ck_assert_cl(cltickGetEventTimes(event, &times));
        ck_assert_cl(cltickGetEventSpans(event, COUNT(spans), spans, &count));
        ck_assert_uint_eq(times.start.ns, spans[0].start.ns);
        ck_assert_uint_eq(times.end.ns, spans[count - 1].end.ns);
        most_spans = count > most_spans ? count : most_spans;

        /* The driver may refuse, or give its placeholder, but no later kernel's START. */
        cl_ulong start = 0;
        (void)clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                      NULL);
        ck_assert_uint_le(start, times.start.ns);
        ck_assert_cl(clReleaseEvent(event) | clReleaseEvent(gate));
    }
    ck_assert_uint_gt(most_spans, 1);
    ck_assert_cl(cltickReleaseCaches(NULL));
    rig_close();
}
END_TEST

START_TEST(a_call_may_be_cancelled)
{
    rig_open_profiling();
    ck_assert_cl(clReleaseEvent(sort(lengths[2], NULL)) | clFinish(rig.queue));
    cl_event gate = rig_gate();
    cl_event event = sort(lengths[2], gate);
    ck_assert_cl(clSetUserEventStatus(gate, -1));
    ck_assert_int_ne(clWaitForEvents(1, &event), CL_SUCCESS);
    ck_assert_int_eq(cltickGetEventTimes(event, &(cltick_event_times){0}), NOT_AVAILABLE);
    ck_assert_cl(clReleaseEvent(event) | clReleaseEvent(gate));
}
END_TEST

/* Only the other loader lists the fake driver, and each refuses a context on the other's platform.
 * The fake driver computes nothing, so a score that was run has a wrong result. */
START_TEST(a_device_of_another_loader_gets_a_context)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_ulong host_ns = 0;
    ck_assert_cl(cltickDeviceToHostTime(harness_device(), 0, &host_ns, NULL));
    ck_assert_int_eq(setenv("OCL_ICD_VENDORS", FAKE_DRIVER, 1), 0);
    void *loader = dlopen(OTHER_LOADER, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    ck_assert_ptr_nonnull(loader);
    ck_assert_cl(
        ((__typeof__(clGetPlatformIDs) *)dlsym(loader, "clGetPlatformIDs"))(1, &platform, NULL));
    ck_assert_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    ck_assert_int_eq(cltickGetComputeScore(device, &(cl_double){0}), CL_INVALID_OPERATION);
    ck_assert_cl(cltickDeviceToHostTime(device, 0, &host_ns, NULL));
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("Doorless");
    TCase *tests = rig_case(suite, "doorless");
    tcase_add_loop_test(tests, a_call_has_its_whole_time_at_every_length, 0, 2);
    tcase_add_test(tests, a_call_may_be_cancelled);
    tcase_add_test(rig_case(suite, "loaders"), a_device_of_another_loader_gets_a_context);
    return harness_run(suite);
}
