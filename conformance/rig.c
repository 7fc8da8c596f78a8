#include "conformance/rig.h"

#include "conformance/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHOICES = 32, MAX_OBJECTS = 1024, NAME_SIZE = 256, GROUP_MULTIPLE = 64 };

struct rig rig;

static struct held {
    cl_command_queue queue;
    cl_mem memory;
    cl_event event;
    cl_command_buffer_khr commands;
} held[MAX_OBJECTS];
static size_t held_count;

static bool is_chosen(const char *choice, cl_uint index, const char *name)
{
    if (!choice)
        return true;
    char *end = NULL;
    unsigned long number = strtoul(choice, &end, 10);
    return *choice && !*end ? number == index : strcasestr(name, choice) != NULL;
}

static bool adopt_device(cl_platform_id platform, cl_device_id device)
{
    char version[NAME_SIZE] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    char *rest = version + strcspn(version, "0123456789");
    long major = strtol(rest, &rest, 10);
    long minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    rig = (struct rig){platform, device, clCreateContext(properties, 1, &device, NULL, NULL, NULL),
                       (int)(100 * major + 10 * minor)};
    return rig.context != NULL;
}

bool rig_open(const char *platform, const char *device, char *description, size_t capacity)
{
    cl_platform_id platforms[MAX_CHOICES];
    cl_uint platform_count = 0;
    clGetPlatformIDs(MAX_CHOICES, platforms, &platform_count);
    *description = '\0';
    for (cl_uint p = 0; p < platform_count && p < MAX_CHOICES; p++) {
        char platform_name[NAME_SIZE] = "";
        cl_device_id devices[MAX_CHOICES];
        cl_uint device_count = 0;
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, NAME_SIZE, platform_name, NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_CHOICES, devices, &device_count);
        for (cl_uint d = 0; d < device_count && d < MAX_CHOICES; d++) {
            char name[NAME_SIZE] = "";
            char driver[NAME_SIZE] = "";
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, NAME_SIZE, name, NULL);
            clGetDeviceInfo(devices[d], CL_DRIVER_VERSION, NAME_SIZE, driver, NULL);
            bool chosen = is_chosen(platform, p, platform_name) && is_chosen(device, d, name);
            if (chosen && adopt_device(platforms[p], devices[d])) {
                (void)snprintf(description, capacity, "%s, %s, driver %s", platform_name, name,
                               driver);
                return true;
            }
            size_t used = strlen(description);
            (void)snprintf(description + used, capacity - used,
                           "  --platform %u --device %u: %s, %s%s\n", p, d, platform_name, name,
                           chosen ? " (gives no context)" : "");
        }
    }
    return false;
}

static struct held *hold(void)
{
    REQUIRE(held_count < MAX_OBJECTS, "the rule holds too many objects");
    held[held_count] = (struct held){0};
    return &held[held_count++];
}

void rig_release_objects(void)
{
    for (size_t i = 0; i < held_count; i++)
        if (held[i].queue)
            clFinish(held[i].queue);
    while (held_count > 0) {
        const struct held *object = &held[--held_count];
        if (object->event)
            clReleaseEvent(object->event);
        if (object->commands)
            LOOK_UP(clReleaseCommandBufferKHR)(object->commands);
        if (object->memory)
            clReleaseMemObject(object->memory);
        if (object->queue)
            clReleaseCommandQueue(object->queue);
    }
}

void rig_need_version(int version)
{
    if (rig.version < version)
        rule_skip("the device's OpenCL version predates this");
}

bool rig_has_extension(const char *name)
{
    static char extensions[1 << 16];
    REQUIRE_SUCCESS(
        clGetDeviceInfo(rig.device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    char *rest = NULL;
    for (char *word = strtok_r(extensions, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        if (strcmp(word, name) == 0)
            return true;
    return false;
}

cl_ulong rig_device_number(cl_device_info name)
{
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {0};
    size_t size = 0;
    if (clGetDeviceInfo(rig.device, name, sizeof value, &value, &size) != CL_SUCCESS)
        return 0;
    return size == sizeof value.wide ? value.wide : value.narrow;
}

void *rig_look_up(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(rig.platform, name);
    if (!function)
        rule_skip(strncmp(name, "cltick", strlen("cltick")) ? "the extension is missing"
                                                            : "cltick is not loaded");
    return function;
}

cl_command_queue rig_queue(cl_command_queue_properties properties)
{
    if (properties & ~rig_device_number(CL_DEVICE_QUEUE_PROPERTIES) &
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        rule_skip("the device has no out-of-order queues");
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(rig.context, rig.device, properties, &status);
    rule_require_status(status, CL_SUCCESS, "clCreateCommandQueue");
    return hold()->queue = queue;
}

cl_mem rig_buffer(size_t size, const void *contents)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(rig.context, contents ? CL_MEM_COPY_HOST_PTR : 0, size,
                                   (void *)contents, &status);
    rule_require_status(status, CL_SUCCESS, "clCreateBuffer");
    return hold()->memory = buffer;
}

cl_mem rig_image(size_t side)
{
    if (!rig_device_number(CL_DEVICE_IMAGE_SUPPORT))
        rule_skip("the device has no images");
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = side, .image_height = side};
    cl_int status = CL_SUCCESS;
    cl_mem image = clCreateImage(rig.context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);
    rule_require_status(status, CL_SUCCESS, "clCreateImage");
    return hold()->memory = image;
}

cl_event rig_user_event(void)
{
    cl_int status = CL_SUCCESS;
    cl_event event = clCreateUserEvent(rig.context, &status);
    rule_require_status(status, CL_SUCCESS, "clCreateUserEvent");
    return hold()->event = event;
}

cl_event *rig_event_slot(void)
{
    return &hold()->event;
}

cl_kernel rig_busy_kernel(void)
{
    /* The loop is short because llvmpipe cuts long ones off. */
    static const char *source = "kernel void busy(global uint *sink)\n"
                                "{\n"
                                "    uint x = get_global_id(0) + 1;\n"
                                "    for (uint i = 0; i < 4000; i++)\n"
                                "        x = (x ^ x >> 7) * 2654435761u;\n"
                                "    if (x == 0)\n"
                                "        *sink = 1;\n"
                                "}\n";
    static cl_kernel kernel;
    static cl_mem sink;
    if (kernel)
        return kernel;
    cl_program program = clCreateProgramWithSource(rig.context, 1, &source, NULL, NULL);
    REQUIRE_SUCCESS(clBuildProgram(program, 1, &rig.device, NULL, NULL, NULL));
    kernel = clCreateKernel(program, "busy", NULL);
    sink = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, NULL);
    REQUIRE_SUCCESS(clSetKernelArg(kernel, 0, sizeof sink, &sink));
    REQUIRE_SUCCESS(clReleaseProgram(program));
    return kernel;
}

/* One group size for every launch, since some drivers compile the kernel anew for each. */
size_t rig_group_size(void)
{
    size_t limit = 0;
    REQUIRE_SUCCESS(clGetKernelWorkGroupInfo(
        rig_busy_kernel(), rig.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
    return limit >= GROUP_MULTIPLE ? GROUP_MULTIPLE : 1;
}

cl_event rig_launch(cl_command_queue queue, size_t size, cl_event gate)
{
    size_t group = rig_group_size();
    size = (size + group - 1) / group * group;
    cl_event *event = rig_event_slot();
    REQUIRE_SUCCESS(clEnqueueNDRangeKernel(queue, rig_busy_kernel(), 1, NULL, &size, &group,
                                           gate ? 1 : 0, gate ? &gate : NULL, event));
    return *event;
}

cl_command_buffer_khr rig_command_buffer(cl_command_queue queue, size_t size)
{
    if (!rig_has_extension("cl_khr_command_buffer"))
        rule_skip("the device has no command buffers");
    cl_int status = CL_SUCCESS;
    cl_command_buffer_khr commands = LOOK_UP(clCreateCommandBufferKHR)(1, &queue, NULL, &status);
    rule_require_status(status, CL_SUCCESS, "clCreateCommandBufferKHR");
    status =
        LOOK_UP(clCommandNDRangeKernelKHR)(commands, NULL, NULL, rig_busy_kernel(), 1, NULL, &size,
                                           &(size_t){rig_group_size()}, 0, NULL, NULL, NULL);
    rule_require_status(status, CL_SUCCESS, "clCommandNDRangeKernelKHR");
    rule_require_status(LOOK_UP(clFinalizeCommandBufferKHR)(commands), CL_SUCCESS,
                        "clFinalizeCommandBufferKHR");
    return hold()->commands = commands;
}

/* By the host's clock alone: the driver's is what is on trial. */
size_t rig_busy_size(unsigned milliseconds)
{
    static double items_per_ms;
    cl_command_queue queue = items_per_ms > 0 ? NULL : rig_queue(0);
    for (size_t size = GROUP_MULTIPLE; items_per_ms <= 0; size *= 2) {
        cl_long best = CL_LONG_MAX;
        for (int attempt = 0; attempt < 4; attempt++) {
            cl_long begin = host_now();
            rig_wait(rig_launch(queue, size, NULL));
            cl_long taken = host_now() - begin;
            best = taken < best ? taken : best;
        }
        if (best > 8 * MS)
            items_per_ms = (double)size * MS / (double)best;
    }
    return ((size_t)(items_per_ms * milliseconds) / GROUP_MULTIPLE + 1) * GROUP_MULTIPLE;
}

void rig_wait(cl_event event)
{
    REQUIRE_SUCCESS(clWaitForEvents(1, &event));
}

cl_int rig_status(cl_event event)
{
    cl_int status = 0;
    REQUIRE_SUCCESS(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}
