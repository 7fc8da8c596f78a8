#include "tests/core/rig.h"

static const char source[] =
    "kernel void sleep(global uint *out) {\n"
    "    uint x = get_global_id(0);\n"
    "    for (int i = 0; i < 1000; i++) x = (x ^ (x >> 7)) * 2654435761u + 1;\n"
    "    out[get_global_id(0)] = x | 1;\n"
    "}\n";

void rig_open(cl_command_queue_properties properties)
{
    rig_connect(properties);
    rig.buffer = rig_buffer(RIG_BYTES);
    rig.kernel = rig_build(source, "sleep", rig.buffer);
}

void rig_open_profiling(void)
{
    rig_open(PROFILING);
}

void rig_close(void)
{
    ck_assert_cl(clFinish(rig.queue));
    ck_assert_cl(clReleaseMemObject(rig.buffer));
    ck_assert_cl(clReleaseKernel(rig.kernel));
    rig_disconnect();
}

cl_event rig_work(size_t microseconds, cl_event awaited)
{
    return rig_launch(rig.kernel, microseconds, 1, awaited);
}

cl_event rig_marker(void)
{
    cl_event event = NULL;
    ck_assert_cl(clEnqueueMarkerWithWaitList(rig.queue, 0, NULL, &event));
    return event;
}

cltick_event_times rig_times(cl_event event)
{
    cltick_event_times times;
    ck_assert_msg(CALL(cltickGetEventTimes)(event, &times) == CL_SUCCESS, "%s",
                  CALL(cltickGetLastError)());
    const cltick_time *five[] = {&times.queued, &times.submit, &times.start, &times.end,
                                 &times.complete};
    for (cl_uint i = 0; i < 5; i++) {
        cl_ulong ns = rig_time(event, CL_PROFILING_COMMAND_QUEUED + i);
        ck_assert_uint_eq(ns, five[i]->ns);
        ck_assert_uint_ge(ns, i ? five[i - 1]->ns : 1);
    }
    return times;
}

TCase *rig_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, RIG_TIMEOUT_S);
    suite_add_tcase(suite, tests);
    return tests;
}
