#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "bench/device.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_LISTED = 16, GPU_GROUP_SIZE = 256, LOG_SIZE = 1 << 16 };

#define QUERY(id, name, field) must(clGetDeviceInfo(id, name, sizeof(field), &(field), NULL))

void device_require(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        errx(1, "%s: OpenCL error %d", what, status);
}

static struct device describe(cl_platform_id platform, cl_device_id id)
{
    struct device device = {.platform = platform, .id = id};
    cl_device_type type = 0;
    QUERY(id, CL_DEVICE_TYPE, type);
    QUERY(id, CL_DEVICE_NAME, device.name);
    QUERY(id, CL_DRIVER_VERSION, device.driver);
    QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, device.group_size);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device.largest_buffer);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, device.memory);
    device.is_cpu = !(type & CL_DEVICE_TYPE_GPU);
    if (device.is_cpu)
        device.group_size = 1;
    else if (device.group_size > GPU_GROUP_SIZE)
        device.group_size = GPU_GROUP_SIZE;
    return device;
}

struct device device_open(const char *wanted)
{
    struct device chosen = {0};
    cl_platform_id platforms[MAX_LISTED] = {0};
    (void)clGetPlatformIDs(MAX_LISTED, platforms, NULL);
    for (size_t p = 0; p < MAX_LISTED && platforms[p]; p++) {
        cl_device_id ids[MAX_LISTED] = {0};
        (void)clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_LISTED, ids, NULL);
        for (size_t d = 0; d < MAX_LISTED && ids[d]; d++) {
            struct device device = describe(platforms[p], ids[d]);
            if ((!wanted || strcasestr(device.name, wanted)) &&
                (!chosen.id || (chosen.is_cpu && !device.is_cpu)))
                chosen = device;
        }
    }
    if (!chosen.id && wanted)
        errx(1, "no OpenCL device has '%s' in its name", wanted);
    if (!chosen.id)
        errx(1, "no OpenCL device; install a driver such as pocl-opencl-icd");
    cl_int status = CL_SUCCESS;
    chosen.context = clCreateContext(NULL, 1, &chosen.id, NULL, NULL, &status);
    device_require(status, "clCreateContext");
    chosen.queue = device_queue(&chosen, 0);
    return chosen;
}

void device_close(struct device *device)
{
    must(clReleaseCommandQueue(device->queue));
    must(clReleaseContext(device->context));
}

cl_command_queue device_queue(const struct device *device, cl_command_queue_properties properties)
{
    cl_command_queue_properties supported = 0;
    QUERY(device->id, CL_DEVICE_QUEUE_PROPERTIES, supported);
    if (properties & ~supported)
        return NULL;
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(device->context, device->id, properties, &status);
    device_require(status, "clCreateCommandQueue");
    return queue;
}

cl_mem device_buffer(const struct device *device, size_t bytes)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    device_require(status, "clCreateBuffer");
    return buffer;
}

cl_program device_program(const struct device *device, const char *source)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    device_require(status, "clCreateProgramWithSource");
    const char *options =
        device->is_cpu ? "-w -cl-std=CL1.2 -DIS_CPU=1" : "-w -cl-std=CL1.2 -DIS_CPU=0";
    if (clBuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
        static char log[LOG_SIZE];
        must(clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, LOG_SIZE, log, NULL));
        errx(1, "the benchmark's own kernels do not build:\n%s", log);
    }
    return program;
}

cl_kernel device_kernel(cl_program program, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    device_require(status, name);
    return kernel;
}

cl_int device_wait(cl_command_queue queue, cl_event event, double *duration_ns)
{
    cl_int status = clFinish(queue);
    if (!event)
        return status;
    cl_ulong start = 0, end = 0;
    if (status == CL_SUCCESS)
        status =
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (status == CL_SUCCESS)
        status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *duration_ns = (double)(end - start);
    must(clReleaseEvent(event));
    return status;
}

double wall_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        err(1, "%zu bytes", bytes);
    return memory;
}
