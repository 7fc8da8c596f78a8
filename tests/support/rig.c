#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/support/rig.h"

#include <CL/cl_icd.h>
#include <err.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 16, LOG_SIZE = 1 << 16 };

struct rig rig;

void rig_require(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    (void)fflush(stdout);
    warnx("%s: error %d", what, status);
    /* A driver's exit handlers may wait for commands that will never run. */
    _exit(1);
}

/* Declares `object` as what `create` makes of the arguments. */
#define CREATE(type, object, create, ...)                                                          \
    cl_int status = CL_SUCCESS;                                                                    \
    type object = create(__VA_ARGS__, &status);                                                    \
    rig_require(status, #create)

cl_uint rig_devices(cl_device_id devices[RIG_MAX_DEVICES])
{
    cl_platform_id platforms[MAX_PLATFORMS] = {0};
    (void)clGetPlatformIDs(MAX_PLATFORMS, platforms, NULL);
    cl_uint count = 0;
    for (size_t i = 0; i < MAX_PLATFORMS && platforms[i] && count < RIG_MAX_DEVICES; i++) {
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, RIG_MAX_DEVICES - count,
                           devices + count, &found) == CL_SUCCESS)
            count += found;
    }
    if (count == 0)
        errx(1, "no OpenCL device; install a driver such as pocl-opencl-icd");
    return count < RIG_MAX_DEVICES ? count : RIG_MAX_DEVICES;
}

cl_device_id harness_device(void)
{
    cl_device_id devices[RIG_MAX_DEVICES] = {rig.device};
    if (!rig.device)
        (void)rig_devices(devices);
    return devices[0];
}

cl_context harness_context(void)
{
    cl_device_id device = harness_device();
    CREATE(cl_context, context, clCreateContext, NULL, 1, &device, NULL, NULL);
    return context;
}

cl_command_queue harness_queue(cl_context context, cl_command_queue_properties properties)
{
    CREATE(cl_command_queue, queue, clCreateCommandQueue, context, harness_device(), properties);
    return queue;
}

void rig_connect(cl_command_queue_properties properties)
{
    rig.device = harness_device();
    must(clGetDeviceInfo(rig.device, CL_DEVICE_PLATFORM, sizeof rig.platform, &rig.platform, NULL));
    rig.context = harness_context();
    rig.queue = harness_queue(rig.context, properties);
}

void rig_disconnect(void)
{
    must(clReleaseCommandQueue(rig.queue));
    must(clReleaseContext(rig.context));
}

cl_mem rig_buffer(size_t bytes)
{
    CREATE(cl_mem, buffer, clCreateBuffer, rig.context, CL_MEM_READ_WRITE, bytes, NULL);
    return buffer;
}

cl_event rig_gate(void)
{
    CREATE(cl_event, gate, clCreateUserEvent, rig.context);
    return gate;
}

cl_program rig_program(const char *source, const char *options)
{
    CREATE(cl_program, program, clCreateProgramWithSource, rig.context, 1, &source, NULL);
    if (clBuildProgram(program, 1, &rig.device, options, NULL, NULL) != CL_SUCCESS) {
        static char log[LOG_SIZE];
        must(clGetProgramBuildInfo(program, rig.device, CL_PROGRAM_BUILD_LOG, LOG_SIZE, log, NULL));
        errx(1, "its own kernels do not build:\n%s", log);
    }
    return program;
}

cl_kernel rig_kernel(cl_program program, const char *name, cl_mem buffer)
{
    CREATE(cl_kernel, kernel, clCreateKernel, program, name);
    if (buffer)
        must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    return kernel;
}

cl_kernel rig_build(const char *source, const char *name, cl_mem buffer)
{
    cl_program program = rig_program(source, NULL);
    cl_kernel kernel = rig_kernel(program, name, buffer);
    must(clReleaseProgram(program));
    return kernel;
}

cl_event rig_launch(cl_kernel kernel, size_t items, size_t group_size, cl_event awaited)
{
    cl_event event = NULL;
    must(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &items, &group_size, awaited != NULL,
                                awaited ? &awaited : NULL, &event));
    return event;
}

cl_int rig_status(cl_event event)
{
    cl_int status = CL_QUEUED;
    must(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

cl_int rig_query(cl_event event)
{
    cl_ulong ns = 0;
    return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ns, &ns, NULL);
}

cl_ulong rig_time(cl_event event, cl_profiling_info name)
{
    cl_ulong ns = 0;
    (void)clGetEventProfilingInfo(event, name, sizeof ns, &ns, NULL);
    return ns;
}

cl_ulong rig_bare_time(cl_event event, cl_profiling_info name)
{
    /* Every handle of an ICD starts with the driver's dispatch table. */
    cl_ulong ns = 0;
    (void)(*(cl_icd_dispatch **)event)->clGetEventProfilingInfo(event, name, sizeof ns, &ns, NULL);
    return ns;
}

cl_ulong rig_take_duration(cl_event event)
{
    cl_ulong start = 0, end = 0;
    must(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    must(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    must(clReleaseEvent(event));
    return end - start;
}
