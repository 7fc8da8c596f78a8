#include "runtime/time/timers.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/event/queue.h"
#include "runtime/os/clock.h"

enum { TIMERS_UNDECIDED, TIMERS_NATIVE, TIMERS_EMULATED };

#define TOLERANCE_NS (3 * MICROSECOND)

static cl_int read_clock_in(struct timed_device *device, struct context_device target)
{
    cl_int status = device_study(device, target);
    return status == CL_SUCCESS ? clock_refresh(&device->clock, target, TOLERANCE_NS) : status;
}

static cl_int read_clock_in_spare_context(struct timed_device *device)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform, 0};
    cl_int status = CL_SUCCESS;
    cl_context spare = atomic_exchange(&device->spare_context, NULL);
    if (!spare)
        spare = driver.clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (!spare)
        return status;
    status = read_clock_in(device, (struct context_device){spare, device->id});
    spare = atomic_exchange(&device->spare_context, spare);
    if (spare)
        driver.clReleaseContext(spare);
    return status;
}

/* A context of the program's is best: a second one costs device memory, and waits its turn. */
static cl_int synchronise(struct timed_device *device)
{
    if (device->is_studied &&
        clock_refresh(&device->clock, (struct context_device){0}, TOLERANCE_NS) == CL_SUCCESS)
        return CL_SUCCESS;
    struct context_device target;
    cl_int status = queue_borrow_context(device, &target);
    if (status != CL_SUCCESS)
        return status;
    if (!target.context)
        return read_clock_in_spare_context(device);
    status = read_clock_in(device, target);
    driver.clReleaseContext(target.context);
    return status;
}

static cl_int unless_shortage(cl_int status, cl_int otherwise)
{
    return status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ? status : otherwise;
}

/* An unknown driver's timer has to be on the time base of its events. */
static cl_int choose_timers(struct timed_device *device, bool *native)
{
    cl_ulong device_ns = 0;
    cl_ulong host_ns = 0;
    cl_ulong before = host_now();
    cl_int status = device->may_have_timers
                        ? driver.clGetDeviceAndHostTimer(device->id, &device_ns, &host_ns)
                        : CL_INVALID_OPERATION;
    cl_ulong after = host_now();
    *native = status == CL_SUCCESS;
    if (!*native || device->is_known)
        return unless_shortage(status, CL_SUCCESS);

    status = synchronise(device);
    struct estimate when;
    if (!clock_convert(&device->clock, SIDE_DEVICE, device_ns, &when))
        return unless_shortage(status, CL_OUT_OF_RESOURCES);
    cl_ulong slack = when.error_ns + MILLISECOND;
    *native = !clock_is_corrected(&device->clock) && when.error_ns < SECOND &&
              when.ns + slack >= before && when.ns <= after + slack;
    return CL_SUCCESS;
}

static cl_int find_timers(cl_device_id id, struct timed_device **device)
{
    cl_int status = device_find(id, device);
    if (status != CL_SUCCESS || (*device)->timer_choice != TIMERS_UNDECIDED)
        return status;
    bool native = false;
    status = choose_timers(*device, &native);
    unsigned char undecided = TIMERS_UNDECIDED;
    if (status == CL_SUCCESS)
        atomic_compare_exchange_strong(&(*device)->timer_choice, &undecided,
                                       native ? TIMERS_NATIVE : TIMERS_EMULATED);
    return status;
}

cl_int timers_read_both(cl_device_id id, cl_ulong *device_ns, cl_ulong *host_ns)
{
    struct timed_device *device = NULL;
    cl_int status = find_timers(id, &device);
    if (status != CL_SUCCESS)
        return status;
    if (device->timer_choice == TIMERS_NATIVE)
        return driver.clGetDeviceAndHostTimer(id, device_ns, host_ns);
    if (!device_ns || !host_ns)
        return CL_INVALID_VALUE;
    /* If the device is too busy to be read now, the readings that there are will do. */
    status = synchronise(device);
    return clock_tell(&device->clock, device_ns, host_ns)
               ? CL_SUCCESS
               : unless_shortage(status, CL_OUT_OF_RESOURCES);
}

cl_int timers_read_host(cl_device_id id, cl_ulong *host_ns)
{
    struct timed_device *device = NULL;
    cl_int status = find_timers(id, &device);
    if (status != CL_SUCCESS)
        return status;
    if (device->timer_choice == TIMERS_NATIVE)
        return driver.clGetHostTimer(id, host_ns);
    if (!host_ns)
        return CL_INVALID_VALUE;
    *host_ns = host_now();
    return CL_SUCCESS;
}

cl_int cltickDeviceToHostTime(cl_device_id device, cl_ulong device_ns, cl_ulong *host_ns,
                              cl_ulong *error_ns)
{
    if (!host_ns)
        return error_set(CL_INVALID_VALUE, "host_ns: is NULL");
    cl_int status = driver_init();
    if (status != CL_SUCCESS)
        return status;
    struct timed_device *state = NULL;
    status = device_find(device, &state);
    if (status != CL_SUCCESS)
        return error_set(status, "device: the driver does not describe it (error %d)", status);

    status = synchronise(state);
    struct estimate host;
    if (!clock_convert(&state->clock, SIDE_DEVICE, device_ns, &host))
        return error_set(unless_shortage(status, CL_OUT_OF_RESOURCES),
                         "device: its clock could not be read (error %d)", status);
    *host_ns = host.ns;
    if (error_ns)
        *error_ns = host.error_ns;
    return CL_SUCCESS;
}
