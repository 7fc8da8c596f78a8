#include "runtime/time/device.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 1024 };
enum { TIMERS_UNDECIDED, TIMERS_PRESENT, TIMERS_ABSENT };

/* A callback reads the clock on the driver's thread, round the driver's own work per launch. */
#define SYNCHRONOUS_ERROR_NS (500 * MICROSECOND)
#define CALLBACK_ERROR_NS MILLISECOND

static _Atomic(struct timed_device *) devices;
static os_mutex creation_lock = MUTEX_INITIALIZER;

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
        status = read_name(NULL, id, CL_DEVICE_VERSION, identity->device_version,
                           sizeof identity->device_version);
    if (status == CL_SUCCESS)
        status = read_name(device->platform, NULL, CL_PLATFORM_VERSION, version, sizeof version);
    device->has_markers = status == CL_SUCCESS && strcmp(version, "OpenCL 1.1") > 0;
    device->may_have_timers = status == CL_SUCCESS && strcmp(version, "OpenCL 2.0") > 0 &&
                              driver.clGetDeviceAndHostTimer && driver.clGetHostTimer;
    device->resolution_ns = resolution ? resolution : 1;
    device->claims_no_clock = resolution == 0;
    device->identified = host_now();
    return status;
}

bool device_has_timers(struct timed_device *device)
{
    cl_ulong ns[2];
    if (device->timer_choice == TIMERS_UNDECIDED)
        device->timer_choice =
            device->may_have_timers &&
                    driver.clGetDeviceAndHostTimer(device->id, &ns[0], &ns[1]) == CL_SUCCESS
                ? TIMERS_PRESENT
                : TIMERS_ABSENT;
    return device->timer_choice == TIMERS_PRESENT;
}

void device_release_spare_context(struct timed_device *device)
{
    cl_context spare = atomic_exchange(&device->spare_context, NULL);
    if (spare)
        driver.clReleaseContext(spare);
}

void device_use_host_clock(struct timed_device *device, unsigned method)
{
    clock_use_host(&device->clock, CLOCK_MONOTONIC);
    device->markers_are_true = device->has_markers;
    for (enum command_class kind = 0; kind < COMMAND_CLASS_COUNT; kind++)
        device->methods[kind] =
            (unsigned short)(method != METHOD_NONE && class_does_work(kind) ? method | METHOD_LEAD
                                                                            : method);
}

void device_distrust(struct timed_device *device, enum command_class kind, unsigned added)
{
    unsigned short method = device->methods[kind];
    while ((method & METHOD_CHECK) &&
           !atomic_compare_exchange_weak(
               &device->methods[kind], &method,
               (unsigned short)((method | added) & ~(unsigned)METHOD_ON_TRIAL)))
        continue;
}

/* A stale or early time looks as plausible as a true one, so the commands that drivers tend to get
 * wrong always have timing markers. */
static unsigned method_without_trust(enum command_class kind)
{
    return kind == COMMAND_KERNEL || kind == COMMAND_TRANSFER ? METHOD_BRACKET | METHOD_ON_TRIAL
           : class_does_work(kind)                            ? METHOD_BRACKET
                                                              : METHOD_LEAD;
}

static void adopt_strategy(struct timed_device *device, const struct strategy *strategy)
{
    unsigned added = strategy->always;
    if (strategy->without_timers && !device_has_timers(device))
        added |= strategy->without_timers;
    if (strategy->trust != TRUST_MEASURED)
        added |= METHOD_CHECK;
    for (enum command_class kind = 0; kind < COMMAND_CLASS_COUNT; kind++)
        device->methods[kind] =
            (unsigned short)(added | (strategy->trust == TRUST_NONE ? method_without_trust(kind)
                                                                    : strategy->methods[kind]));
    device->trust = strategy->trust;
    device->may_lack_clock = strategy->trust == TRUST_NONE;
    device->quirks = strategy->quirks;
    device->markers_are_true = strategy->markers_are_true && device->has_markers;
    device->callback_error_ns =
        strategy->quirks & QUIRK_SYNCHRONOUS ? SYNCHRONOUS_ERROR_NS : CALLBACK_ERROR_NS;
    device->calibrations_left = strategy->trust == TRUST_MEASURED ? 0 : 3;
    clock_init(&device->clock, strategy->trust != TRUST_NONE);
    if (strategy->has_host_clock)
        clock_use_host(&device->clock, strategy->host_clock);
    if (added & METHOD_HOST)
        device_use_host_clock(device, added & ~(unsigned)METHOD_CHECK);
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

    adopt_strategy(device, strategy_of_driver(&identity));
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

struct timed_device *device_list(void)
{
    return devices;
}
