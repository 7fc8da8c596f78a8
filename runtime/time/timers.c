#include "runtime/time/timers.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/event/queue.h"
#include "runtime/os/clock.h"
#include "runtime/time/check.h"
#include "runtime/time/prober.h"

#define TOLERANCE_NS (3 * MICROSECOND)
/* How long a question about the clock waits for the prober: for a first reading, or a fresher one.
 */
#define FIRST_READING_NS (500 * MILLISECOND)
#define FRESH_READING_NS (5 * MILLISECOND)

static bool has_reading(struct timed_device *device)
{
    return clock_convert(&device->clock, SIDE_HOST, 0, &(struct estimate){0});
}

/* A context of the program's is best: a second one costs device memory, and waits its turn. If
 * the clock may have jumped, the readings so far are of no use. */
static void synchronise(struct timed_device *device, bool may_have_jumped)
{
    cl_ulong began = host_now();
    check_read_origin(device);
    if (!clock_wants_reading(&device->clock, may_have_jumped ? 0 : TOLERANCE_NS))
        return;
    struct context_device target;
    bool is_ours = !device->is_being_probed && queue_borrow_context(device, &target) == CL_SUCCESS;
    if (is_ours)
        prober_start(device, PROBE_READ_CLOCKS, target);
    cl_ulong patience = !is_ours ? 0 : may_have_jumped ? FIRST_READING_NS : FRESH_READING_NS;
    while (device->is_being_probed &&
           host_now() - began < (has_reading(device) ? patience : FIRST_READING_NS))
        host_sleep(20 * MICROSECOND);
}

/* A driver's timer has to be on the time base of its events, and is corrected as they are. */
static bool is_on_time_base(struct timed_device *device, struct lifetime life, cl_ulong *device_ns)
{
    if (device->timer_is_off_base || (device->methods[COMMAND_KERNEL] & METHOD_HOST))
        return false;
    if (device->trust == TRUST_MEASURED)
        return true;
    struct times times = {.at = {{.ns = *device_ns}, {0}, {.ns = *device_ns}, {.ns = *device_ns}}};
    (void)clock_correct(&device->clock, life, false, &times);
    *device_ns = times.at[TIME_END].ns;
    struct estimate expected = clock_locate(&device->clock, life, NULL);
    cl_ulong slack = expected.error_ns + times.at[TIME_END].error_ns + life.seen - life.enqueued +
                     REPAIR_SLACK_NS;
    if (expected.ns && (*device_ns > expected.ns + slack || *device_ns + slack < expected.ns))
        device->timer_is_off_base = true;
    return !device->timer_is_off_base;
}

cl_int timers_read_both(cl_device_id id, cl_ulong *device_ns, cl_ulong *host_ns)
{
    struct timed_device *device = NULL;
    cl_int status = device_find(id, &device);
    if (status != CL_SUCCESS)
        return status;
    if (!device_ns || !host_ns)
        return CL_INVALID_VALUE;
    bool is_native = device_has_timers(device);
    if (is_native) {
        check_read_origin(device);
        struct lifetime life = {.enqueued = host_now()};
        status = driver.clGetDeviceAndHostTimer(id, device_ns, host_ns);
        life.seen = host_now();
        if (status != CL_SUCCESS || is_on_time_base(device, life, device_ns))
            return status;
    }
    synchronise(device, false);
    if (!clock_tell(&device->clock, device_ns, host_ns))
        return is_native ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    return is_native ? driver.clGetHostTimer(id, host_ns) : CL_SUCCESS;
}

cl_int timers_read_host(cl_device_id id, cl_ulong *host_ns)
{
    struct timed_device *device = NULL;
    cl_int status = device_find(id, &device);
    if (status != CL_SUCCESS)
        return status;
    if (!host_ns)
        return CL_INVALID_VALUE;
    if (device_has_timers(device))
        return driver.clGetHostTimer(id, host_ns);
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

    struct estimate host;
    synchronise(state,
                clock_convert(&state->clock, SIDE_DEVICE, device_ns, &host) &&
                    !estimate_may_lie_in(host, state->identified, host_now() + REPAIR_SLACK_NS));
    if (!clock_convert(&state->clock, SIDE_DEVICE, device_ns, &host))
        return error_set(CL_OUT_OF_RESOURCES,
                         "device: its clock could not be read; it may be busy");
    *host_ns = host.ns;
    if (error_ns)
        *error_ns = host.error_ns;
    return CL_SUCCESS;
}
