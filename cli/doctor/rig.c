#include "cli/doctor/rig.h"

#include "cli/doctor/isolate.h"
#include "cli/loader.h"
#include "runtime/driver_functions.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 32 << 20, MOST_PLATFORMS = 64, MOST_DEVICES = 256, MOST_SPIN_ITEMS = 1 << 22 };
enum { SPIN_GROUP_SIZE = 16 };
#define LONG_SPIN_NS (4 * MILLISECOND)

/* Loops are short, since llvmpipe ends them after 65,535 turns. */
static const char source[] =
    "kernel void empty(void) {}\n"
    "kernel void spin(global uint *out) {\n"
    "    uint x = get_global_id(0);\n"
    "    for (int i = 0; i < 4096; i++) x = (x ^ (x >> 7)) * 2654435761u + 1;\n"
    "    if (x == 0) *out = x;\n"
    "}\n";

void rig_check(cl_int status, const char *doing)
{
    if (status != CL_SUCCESS)
        isolate_fail(text_format("%s failed with error %d", doing, status));
}

static void *open_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        isolate_fail(dlerror());
    return library;
}

static void *find_function(void *library, void *loader, const char *name)
{
    void *function = library ? dlsym(library, name) : NULL;
    return function ? function : dlsym(loader, name);
}

void rig_load(struct rig *rig, const char *library_path)
{
    void *loader = open_library(loader_name());
    *rig = (struct rig){.library = library_path ? open_library(library_path) : NULL};
#define FIND(name)                                                                                 \
    rig->cl.name = (__typeof__(rig->cl.name))find_function(rig->library, loader, #name);
    DRIVER_FOR_EACH_FUNCTION(FIND)
#undef FIND
}

size_t rig_select(struct rig *rig, size_t number, cl_uint *platform_count)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    *platform_count = 0;
    (void)rig->cl.clGetPlatformIDs(MOST_PLATFORMS, platforms, platform_count);
    size_t total = 0;
    for (cl_uint i = 0; i < *platform_count && i < MOST_PLATFORMS; i++) {
        cl_device_id devices[MOST_DEVICES];
        cl_uint count = 0;
        if (rig->cl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count))
            continue;
        for (cl_uint k = 0; k < count && k < MOST_DEVICES; k++) {
            if (total++ == number) {
                rig->platform = platforms[i];
                rig->device = devices[k];
            }
        }
    }
    return total;
}

static void build_kernels(struct rig *rig)
{
    cl_int status = CL_SUCCESS;
    const char *text = source;
    cl_program program = rig->cl.clCreateProgramWithSource(rig->context, 1, &text, NULL, &status);
    rig_check(status, "creating a program");
    rig_check(rig->cl.clBuildProgram(program, 1, &rig->device, "", NULL, NULL),
              "building a program");
    rig->empty = rig->cl.clCreateKernel(program, "empty", &status);
    rig_check(status, "creating a kernel");
    rig->spin = rig->cl.clCreateKernel(program, "spin", &status);
    rig_check(status, "creating a kernel");
    rig_check(rig->cl.clSetKernelArg(rig->spin, 0, sizeof(cl_mem), &rig->buffers[0]),
              "setting an argument");
}

static cl_ulong time_spin(const struct rig *rig)
{
    cl_event event = NULL;
    cl_ulong began = host_now();
    rig_check(rig_launch(rig, rig->spin, rig->long_spin, &event), "launching a kernel");
    rig_wait(rig, event);
    rig->cl.clReleaseEvent(event);
    return host_now() - began;
}

/* A first launch may compile, and another process may hold any one up. */
static void size_long_spin(struct rig *rig)
{
    for (rig->long_spin = 1; rig->long_spin < MOST_SPIN_ITEMS; rig->long_spin *= 4) {
        int slow_runs = 0;
        while (slow_runs < 3 && time_spin(rig) >= LONG_SPIN_NS)
            slow_runs++;
        if (slow_runs == 3)
            break;
    }
}

void rig_open_queue(struct rig *rig, cl_command_queue_properties queue_properties)
{
    cl_int status = CL_SUCCESS;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)rig->platform, 0};
    rig->context = rig->cl.clCreateContext(properties, 1, &rig->device, NULL, NULL, &status);
    rig_check(status, "creating a context");
    rig->queue = rig->cl.clCreateCommandQueue(rig->context, rig->device, queue_properties, &status);
    rig_check(status, queue_properties ? "creating a profiling queue" : "creating a queue");
}

void rig_open(struct rig *rig)
{
    cl_int status = CL_SUCCESS;
    rig_open_queue(rig, CL_QUEUE_PROFILING_ENABLE);
    cl_ulong most = 0;
    rig_check(rig->cl.clGetDeviceInfo(rig->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most,
                                      NULL),
              "asking for the largest buffer");
    rig->largest_buffer = most;
    rig->bytes = most / 4 < MOST_BYTES ? (size_t)most / 4 : MOST_BYTES;
    rig->host = checked(calloc(rig->bytes, 1));
    for (size_t i = 0; i < 2; i++) {
        rig->buffers[i] = rig->cl.clCreateBuffer(rig->context, CL_MEM_COPY_HOST_PTR, rig->bytes,
                                                 rig->host, &status);
        rig_check(status, "creating a buffer");
    }
    build_kernels(rig);
    size_long_spin(rig);
}

size_t rig_group_size(size_t items)
{
    return items < SPIN_GROUP_SIZE ? 1 : SPIN_GROUP_SIZE;
}

cl_int rig_launch(const struct rig *rig, cl_kernel kernel, size_t items, cl_event *event)
{
    size_t group = rig_group_size(items);
    return rig->cl.clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &items, &group, 0, NULL,
                                          event);
}

void rig_wait(const struct rig *rig, cl_event event)
{
    rig_check(rig->cl.clWaitForEvents(1, &event), "waiting for a command");
}

bool rig_take_times(const struct rig *rig, cl_event event, cl_ulong times[TIMES])
{
    bool available = true;
    rig_wait(rig, event);
    for (cl_uint i = 0; i < TIMES; i++) {
        cl_int status = rig->cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i,
                                                        sizeof(cl_ulong), &times[i], NULL);
        /* COMPLETE came with OpenCL 2.0. */
        if (i == COMPLETE && status == CL_INVALID_VALUE)
            times[COMPLETE] = times[END];
        else if (status != CL_SUCCESS)
            available = false;
    }
    rig->cl.clReleaseEvent(event);
    return available;
}

enum { LONGEST_TEXT = 4096 };

json_t *rig_device_text(const struct rig *rig, cl_device_info name)
{
    char text[LONGEST_TEXT] = "";
    (void)rig->cl.clGetDeviceInfo(rig->device, name, sizeof text - 1, text, NULL);
    return json_text(text);
}

json_t *rig_platform_text(const struct rig *rig, cl_platform_info name)
{
    char text[LONGEST_TEXT] = "";
    (void)rig->cl.clGetPlatformInfo(rig->platform, name, sizeof text - 1, text, NULL);
    return json_text(text);
}

bool rig_has_opencl_1_2(const struct rig *rig)
{
    json_t *version = rig_platform_text(rig, CL_PLATFORM_VERSION);
    bool has = strncmp(json_string_value(version), "OpenCL 1.2", strlen("OpenCL 1.2")) >= 0;
    json_decref(version);
    return has;
}
