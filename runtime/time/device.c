#include "runtime/time/device.h"

#include "runtime/driver.h"
#include "runtime/time/calibration.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 1024 };

static _Atomic(struct timed_device *) devices;
static os_mutex creation_lock = MUTEX_INITIALIZER;
static os_mutex study_lock = MUTEX_INITIALIZER;

static struct timed_device *find_listed(cl_device_id id)
{
    struct timed_device *device = atomic_load(&devices);
    while (device && device->id != id)
        device = device->next;
    return device;
}

/* A sub-device's handle may be reused after its release; a root device's never is. */
static cl_device_id root_of(cl_device_id id)
{
    for (;;) {
        cl_device_id parent = NULL;
        (void)driver.clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof parent, &parent, NULL);
        if (!parent || parent == id)
            return id;
        id = parent;
    }
}

/* Reads the start of a string, the platform's if `id` is NULL. */
static cl_int read_name(cl_platform_id platform, cl_device_id id, cl_uint name, char *text,
                        size_t size)
{
    char whole[LONGEST_NAME] = "";
    cl_int status = id ? driver.clGetDeviceInfo(id, name, sizeof whole, whole, NULL)
                       : driver.clGetPlatformInfo(platform, name, sizeof whole, whole, NULL);
    memcpy(text, whole, size - 1);
    text[size - 1] = '\0';
    return status == CL_INVALID_VALUE ? CL_SUCCESS : status;
}

static cl_int identify(struct timed_device *device, struct driver_identity *identity)
{
    cl_device_id id = device->id;
    char version[sizeof "OpenCL 1.1"];
    size_t resolution = 0;
    cl_int status = driver.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof device->platform,
                                           &device->platform, NULL);
    if (status == CL_SUCCESS)
        status = driver.clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof identity->device_type,
                                        &identity->device_type, NULL);
    if (status == CL_SUCCESS)
        status = driver.clGetDeviceInfo(id, CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof resolution,
                                        &resolution, NULL);
    if (status == CL_SUCCESS)
        status = read_name(device->platform, NULL, CL_PLATFORM_NAME, identity->platform_name,
                           sizeof identity->platform_name);
    if (status == CL_SUCCESS)
        status = read_name(NULL, id, CL_DRIVER_VERSION, identity->driver_version,
                           sizeof identity->driver_version);
    if (status == CL_SUCCESS)
        status = read_name(NULL, id, CL_DEVICE_NAME, identity->device_name,
                           sizeof identity->device_name);
    if (status == CL_SUCCESS)
        status = read_name(device->platform, NULL, CL_PLATFORM_VERSION, version, sizeof version);
    device->has_markers = status == CL_SUCCESS && strcmp(version, "OpenCL 1.1") > 0;
    device->may_have_timers = status == CL_SUCCESS && strcmp(version, "OpenCL 2.0") > 0 &&
                              driver.clGetDeviceAndHostTimer && driver.clGetHostTimer;
    device->resolution_ns = resolution ? resolution : 1;
    return status;
}

static void set_methods(struct timed_device *device, unsigned char working, unsigned char waiting)
{
    for (enum command_class kind = 0; kind < COMMAND_CLASS_COUNT; kind++)
        device->methods[kind] = class_does_work(kind) ? working : waiting;
}

static cl_int create(cl_device_id id, struct timed_device **created)
{
    struct timed_device *device = calloc(1, sizeof *device);
    if (!device)
        return CL_OUT_OF_HOST_MEMORY;
    device->id = id;
    struct driver_identity identity;
    cl_int status = identify(device, &identity);
    if (status != CL_SUCCESS) {
        free(device);
        return status;
    }

    clock_init(&device->clock);
    device->markers_are_true = device->has_markers;
    const struct strategy *known = strategy_of_known_driver(&identity);
    if (known) {
        for (enum command_class kind = 0; kind < COMMAND_CLASS_COUNT; kind++)
            device->methods[kind] = known->methods[kind];
        device->quirks = known->quirks;
        device->is_known = true;
        device->is_studied = !(known->quirks & QUIRK_DEFERS_ENQUEUES);
        if (known->has_host_clock)
            clock_use_host(&device->clock, known->host_clock);
    } else {
        set_methods(device, METHOD_CHECK, METHOD_CHECK);
        device->quirks = QUIRKS_ALWAYS_ANSWERS | QUIRK_DEFERS_ENQUEUES;
    }
    device->next = atomic_load(&devices);
    atomic_store(&devices, device);
    *created = device;
    return CL_SUCCESS;
}

cl_int device_find(cl_device_id id, struct timed_device **device)
{
    *device = find_listed(id);
    if (*device)
        return CL_SUCCESS;
    if (!id)
        return CL_INVALID_DEVICE;
    id = root_of(id);
    mutex_lock(&creation_lock);
    *device = find_listed(id);
    cl_int status = *device ? CL_SUCCESS : create(id, device);
    mutex_unlock(&creation_lock);
    return status;
}

static void apply_calibration(struct timed_device *device, const struct calibration *calibration)
{
    if (!calibration->has_clock) {
        if (calibration->callbacks_are_prompt)
            set_methods(device, METHOD_HOST | METHOD_LEAD, METHOD_HOST);
        else
            set_methods(device, METHOD_NONE, METHOD_NONE);
        clock_use_host(&device->clock, CLOCK_MONOTONIC);
        return;
    }

    /* A stale value can pass the causal check, so the rare commands always get timing markers. */
    const unsigned char bracketed = METHOD_CHECK | METHOD_LEAD | METHOD_TRAIL;
    device->markers_are_true = calibration->markers_are_true;
    device->methods[COMMAND_PLACEMENT] = bracketed;
    device->methods[COMMAND_SHARING] = bracketed;
    device->methods[COMMAND_COMMAND_BUFFER] = bracketed;
    device->methods[COMMAND_BARRIER] = METHOD_CHECK | METHOD_LEAD;
    if (!calibration->markers_are_true)
        device->methods[COMMAND_MARKER] = METHOD_CHECK | METHOD_LEAD;
    if (!calibration->transfers_are_true)
        device->methods[COMMAND_TRANSFER] = bracketed;
    clock_use_calibration(&device->clock, calibration);
}

static cl_int study(struct timed_device *device, struct context_device target)
{
    /* A late QUEUED may have to be mended inside a callback, where the clock cannot be read. */
    if (device->is_known)
        return clock_refresh(&device->clock, target, 0);
    struct calibration calibration;
    cl_int status = calibration_run(target, device->has_markers, &calibration);
    if (status == CL_SUCCESS)
        apply_calibration(device, &calibration);
    return status;
}

cl_int device_study(struct timed_device *device, struct context_device target)
{
    if (device->is_studied)
        return CL_SUCCESS;
    cl_int status = CL_SUCCESS;
    mutex_lock(&study_lock);
    if (!device->is_studied) {
        status = study(device, target);
        device->is_studied = status == CL_SUCCESS;
        device->failed_studies += status != CL_SUCCESS;
    }
    mutex_unlock(&study_lock);
    return status;
}
