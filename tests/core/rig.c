#include "tests/core/rig.h"

#include <CL/cl_icd.h>

struct rig rig;

static const char source[] =
    "kernel void sleep(global uint *out) {\n"
    "    uint x = get_global_id(0);\n"
    "    for (int i = 0; i < 1000; i++) x = (x ^ (x >> 7)) * 2654435761u + 1;\n"
    "    out[get_global_id(0)] = x | 1;\n"
    "}\n";

void rig_open(cl_command_queue_properties properties)
{
    cl_int status = CL_SUCCESS;
    const char *text = source;
    rig.device = harness_device();
    ck_assert_cl(
        clGetDeviceInfo(rig.device, CL_DEVICE_PLATFORM, sizeof rig.platform, &rig.platform, NULL));
    rig.context = harness_context();
    rig.queue = harness_queue(rig.context, properties);
    rig.program = clCreateProgramWithSource(rig.context, 1, &text, NULL, &status);
    ck_assert_cl(status);
    ck_assert_cl(clBuildProgram(rig.program, 1, &rig.device, "", NULL, NULL));
    rig.kernel = clCreateKernel(rig.program, "sleep", &status);
    ck_assert_cl(status);
    rig.buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, RIG_BYTES, NULL, &status);
    ck_assert_cl(status);
    ck_assert_cl(clSetKernelArg(rig.kernel, 0, sizeof(cl_mem), &rig.buffer));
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
    ck_assert_cl(clReleaseProgram(rig.program));
    ck_assert_cl(clReleaseCommandQueue(rig.queue));
    ck_assert_cl(clReleaseContext(rig.context));
}

cl_event rig_work(size_t microseconds, cl_event awaited)
{
    cl_event event = NULL;
    size_t group = 1;
    ck_assert_cl(clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &microseconds, &group,
                                        awaited != NULL, awaited ? &awaited : NULL, &event));
    return event;
}

cl_event rig_marker(void)
{
    cl_event event = NULL;
    ck_assert_cl(clEnqueueMarkerWithWaitList(rig.queue, 0, NULL, &event));
    return event;
}

cl_event rig_gate(void)
{
    cl_int status = CL_SUCCESS;
    cl_event gate = clCreateUserEvent(rig.context, &status);
    ck_assert_cl(status);
    return gate;
}

cl_int rig_status(cl_event event)
{
    cl_int status = CL_QUEUED;
    ck_assert_cl(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

cl_int rig_query(cl_event event)
{
    cl_ulong ns = 0;
    return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ns, &ns, NULL);
}

cl_ulong rig_bare_time(cl_event event, cl_profiling_info name)
{
    cl_ulong ns = 0;
    (void)(*(cl_icd_dispatch **)event)->clGetEventProfilingInfo(event, name, sizeof ns, &ns, NULL);
    return ns;
}

cltick_event_times rig_times(cl_event event)
{
    cltick_event_times times;
    ck_assert_msg(CALL(cltickGetEventTimes)(event, &times) == CL_SUCCESS, "%s",
                  CALL(cltickGetLastError)());
    const cltick_time *five[] = {&times.queued, &times.submit, &times.start, &times.end,
                                 &times.complete};
    for (cl_uint i = 0; i < 5; i++) {
        cl_ulong ns = 0;
        ck_assert_cl(
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, sizeof ns, &ns, NULL));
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
