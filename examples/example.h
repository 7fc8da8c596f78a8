/* Ordinary OpenCL housekeeping that the C examples share. Any failure ends the program. */
#ifndef CLTICK_EXAMPLES_EXAMPLE_H
#define CLTICK_EXAMPLES_EXAMPLE_H

#include <cltick.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct example {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order, with profiling */
};

#define require(call) example_require((call), #call)

static inline void example_require(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        errx(1, "%s: OpenCL error %d", what, status);
}

/* Takes the first GPU, or else the first device, and prints its name. */
static inline struct example example_open(void)
{
    struct example cl = {0};
    const cl_device_type wanted[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[16] = {0};
    (void)clGetPlatformIDs(16, platforms, NULL);
    for (size_t type = 0; type < 2; type++)
        for (size_t i = 0; i < 16 && platforms[i] && !cl.platform; i++)
            if (clGetDeviceIDs(platforms[i], wanted[type], 1, &cl.device, NULL) == CL_SUCCESS)
                cl.platform = platforms[i];
    if (!cl.platform)
        errx(1, "no OpenCL device; install a driver such as pocl-opencl-icd");

    cl_int status = CL_SUCCESS;
    cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &status);
    example_require(status, "clCreateContext");
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl.queue = clCreateCommandQueueWithProperties(cl.context, cl.device, profiling, &status);
    example_require(status, "clCreateCommandQueueWithProperties");

    char name[256] = "";
    require(clGetDeviceInfo(cl.device, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("Device: %s\n", name);
    return cl;
}

static inline void example_close(const struct example *cl)
{
    require(clReleaseCommandQueue(cl->queue));
    require(clReleaseContext(cl->context));
}

static inline void *example_allocate(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);
    if (!memory)
        err(1, "%zu bytes", bytes);
    return memory;
}

/* `contents` may be NULL. OpenCL has no empty buffers, so an empty one gets a word. */
static inline cl_mem example_buffer(const struct example *cl, size_t bytes, void *contents)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        bytes && contents
            ? clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, bytes, contents, &status)
            : clCreateBuffer(cl->context, 0, bytes ? bytes : sizeof(cl_uint), NULL, &status);
    example_require(status, "clCreateBuffer");
    return buffer;
}

/* Gives the buffer's first bytes, for the caller to free, and releases it. */
static inline void *example_take(const struct example *cl, cl_mem buffer, size_t bytes)
{
    void *contents = example_allocate(bytes);
    if (bytes)
        require(clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
    require(clReleaseMemObject(buffer));
    return contents;
}

static inline cl_ulong example_time(cl_event event, cl_profiling_info which)
{
    cl_ulong ns = 0;
    require(clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL));
    return ns;
}

static inline double example_milliseconds(cl_event event)
{
    cl_ulong start = example_time(event, CL_PROFILING_COMMAND_START);
    return (double)(example_time(event, CL_PROFILING_COMMAND_END) - start) / 1e6;
}

/* Repeatable numbers that look random. */
static inline cl_uint example_random(void)
{
    static cl_ulong state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (cl_uint)(state >> 33);
}

#endif
