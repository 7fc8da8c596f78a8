#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "bench/layer/session.h"

#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, NAME_SIZE = 1024 };

void must(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    (void)fprintf(stderr, "%s: error %d\n", call, status);
    exit(2);
}

void session_open(struct session *session)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    *session = (struct session){0};
    MUST(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && !session->device; i++) {
        session->platform = platforms[i];
        (void)clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &session->device, NULL);
    }
    cl_int status = CL_SUCCESS;
    session->context = clCreateContext(NULL, 1, &session->device, NULL, NULL, &status);
    must(status, "clCreateContext");
    session->queue =
        clCreateCommandQueue(session->context, session->device, CL_QUEUE_PROFILING_ENABLE, &status);
    must(status, "clCreateCommandQueue");

    char name[NAME_SIZE] = "";
    MUST(clGetPlatformInfo(session->platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    session->is_nvidia = strstr(name, "NVIDIA");
}

cl_kernel session_kernel(const struct session *session, const char *source)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(session->context, 1, &source, NULL, &status);
    must(status, "clCreateProgramWithSource");
    MUST(clBuildProgram(program, 1, &session->device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "work", &status);
    must(status, "clCreateKernel");
    MUST(clReleaseProgram(program));
    return kernel;
}

cl_event session_launch(const struct session *session, cl_kernel kernel, size_t items,
                        cl_event awaited)
{
    cl_event event = NULL;
    MUST(clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &items, &items, awaited != NULL,
                                awaited ? &awaited : NULL, &event));
    return event;
}

cl_ulong time_of(cl_event event, cl_profiling_info name)
{
    cl_ulong ns = 0;
    (void)clGetEventProfilingInfo(event, name, sizeof ns, &ns, NULL);
    return ns;
}

cl_ulong bare_time_of(cl_event event, cl_profiling_info name)
{
    /* Every handle of an ICD starts with the driver's dispatch table. */
    const cl_icd_dispatch *table = *(const cl_icd_dispatch **)event;
    cl_ulong ns = 0;
    (void)table->clGetEventProfilingInfo(event, name, sizeof ns, &ns, NULL);
    return ns;
}
