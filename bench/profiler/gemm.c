/* Multiplies matrices with CLBlast, and prints as JSON what its own timers say: the wall time of
 * the calls, and the time of their events, each of which covers only a call's last kernel. The
 * first call, which compiles, is counted apart. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/os/clock.h"

#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 1000, CALLS = 10 };

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        (void)fprintf(stderr, "gemm: error %d\n", status);
        exit(EXIT_FAILURE);
    }
}

/* Gives the event's duration. */
static cl_ulong multiply(cl_command_queue queue, const cl_mem matrices[3])
{
    cl_event event = NULL;
    check(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE,
                       SIDE, 1, matrices[0], 0, SIDE, matrices[1], 0, SIDE, 0, matrices[2], 0, SIDE,
                       &queue, &event));
    check(clWaitForEvents(1, &event));
    cl_ulong start = 0;
    cl_ulong end = 0;
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    check(clReleaseEvent(event));
    return end - start;
}

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    const size_t size = sizeof(float) * SIDE * SIDE;
    const float one = 1;
    cl_mem matrices[3];
    for (int i = 0; i < 3; i++) {
        matrices[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
        check(clEnqueueFillBuffer(queue, matrices[i], &one, sizeof one, 0, size, 0, NULL, NULL));
    }

    cl_ulong events_ns = multiply(queue, matrices);
    cl_ulong start = host_now();
    for (int i = 0; i < CALLS; i++)
        events_ns += multiply(queue, matrices);
    double wall_ns = (double)(host_now() - start);
    float corner = 0;
    check(clEnqueueReadBuffer(queue, matrices[2], CL_TRUE, size - sizeof corner, sizeof corner,
                              &corner, 0, NULL, NULL));
    printf("{\"events_ns\": %llu, \"later_calls_wall_ns\": %.0f}\n", (unsigned long long)events_ns,
           wall_ns);
    return corner == SIDE ? EXIT_SUCCESS : EXIT_FAILURE;
}
