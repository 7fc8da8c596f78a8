#include "bench/device.h"

#include "runtime/os/clock.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { GPU_GROUP_SIZE = 256 };

#define QUERY(id, name, field) must(clGetDeviceInfo(id, name, sizeof(field), &(field), NULL))

static struct device describe(cl_device_id id)
{
    struct device device = {.id = id};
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
    cl_device_id ids[RIG_MAX_DEVICES];
    for (cl_uint i = 0, count = rig_devices(ids); i < count; i++) {
        struct device device = describe(ids[i]);
        if ((!wanted || strcasestr(device.name, wanted)) &&
            (!chosen.id || (chosen.is_cpu && !device.is_cpu)))
            chosen = device;
    }
    if (!chosen.id)
        errx(1, "no OpenCL device has '%s' in its name", wanted);
    rig.device = chosen.id;
    rig_connect(0);
    chosen.platform = rig.platform;
    chosen.context = rig.context;
    chosen.queue = rig.queue;
    return chosen;
}

cl_command_queue device_queue(const struct device *device, cl_command_queue_properties properties)
{
    cl_command_queue_properties supported = 0;
    QUERY(device->id, CL_DEVICE_QUEUE_PROPERTIES, supported);
    return properties & ~supported ? NULL : harness_queue(device->context, properties);
}

cl_program device_program(const struct device *device, const char *source)
{
    return rig_program(source, device->is_cpu ? "-w -cl-std=CL1.2 -DIS_CPU=1"
                                              : "-w -cl-std=CL1.2 -DIS_CPU=0");
}

cl_int device_wait(cl_command_queue queue, cl_event event, double *duration_ns)
{
    cl_int status = clFinish(queue);
    if (!event)
        return status;
    if (status == CL_SUCCESS)
        status = rig_query(event);
    *duration_ns = (double)(rig_time(event, CL_PROFILING_COMMAND_END) -
                            rig_time(event, CL_PROFILING_COMMAND_START));
    must(clReleaseEvent(event));
    return status;
}

double wall_clock_ns(void)
{
    return (double)host_now();
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        err(1, "%zu bytes", bytes);
    return memory;
}
