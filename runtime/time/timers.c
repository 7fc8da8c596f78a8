#include "runtime/time/timers.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/event/queue.h"
#include "runtime/os/clock.h"
#include "runtime/time/check.h"
#include "runtime/time/prober.h"

#define TOLERANCE_NS (3 * MICROSECOND)
/* How long a question about the clock waits for the prober. The wait is short if there is already
 * an answer, and long if there is none. It is longest if the program has no queue on the device:
 * the prober then makes a context, which can take a second on a GPU. */
#define SHORT_WAIT_NS (5 * MILLISECOND)
#define LONG_WAIT_NS (500 * MILLISECOND)
#define IDLE_WAIT_NS (10 * SECOND)
/* A nap counts for no more than this. While the process is stopped or starved, so is the prober. */
#define LONGEST_NAP_NS (2 * MILLISECOND)

/* A calibration discards the readings whenever it finds a better scale. */
enum { TRIES = 3 };

/* A time in the future, or from before cltick met the device, suggests a jump of the clock. */
static bool is_plausible(const struct timed_device *device, struct estimate host)
{
    return estimate_may_lie_in(host, device->identified, host_now() + REPAIR_SLACK_NS);
}

static bool converts_by_readings(struct timed_device *device, cl_ulong device_ns,
                                 struct estimate *host)
{
    return clock_convert(&device->clock, SIDE_DEVICE, device_ns, host) &&
           is_plausible(device, *host);
}

static bool converts(struct timed_device *device, cl_ulong device_ns, struct estimate *host)
{
    return converts_by_readings(device, device_ns, host) ||
           (clock_convert_roughly(&device->clock, device_ns, host) && is_plausible(device, *host));
}

/* `device_ns` is the time to convert, or NULL for a timer query. */
static bool can_answer(struct timed_device *device, const cl_ulong *device_ns)
{
    struct estimate unused;
    return device_ns ? converts(device, *device_ns, &unused)
                     : clock_convert(&device->clock, SIDE_HOST, 0, &unused);
}

/* Has the clock read afresh, in a context of the program's if there is one: a second one costs
 * device memory, and waits its turn. A probe that is stuck holds up only one caller for long. */
static void read_clock(struct timed_device *device, const cl_ulong *device_ns)
{
    bool is_ours = false;
    for (cl_ulong waited = 0; !is_ours || device->is_being_probed;) {
        struct context_device target;
        if (!is_ours && !device->is_being_probed) {
            if (queue_borrow_context(device, &target) != CL_SUCCESS)
                return;
            prober_start(device, PROBE_READ_CLOCKS, target);
            is_ours = true;
        }
        if (device->probe_is_overdue ||
            ((!is_ours || waited >= SHORT_WAIT_NS) && can_answer(device, device_ns)))
            return;
        cl_ulong began = host_now();
        host_sleep(20 * MICROSECOND);
        waited += time_min(host_now() - began, LONGEST_NAP_NS);
        if (waited >= (device->probe_is_alone ? IDLE_WAIT_NS : LONG_WAIT_NS))
            device->probe_is_overdue = true;
    }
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
    if ((expected.ns && (*device_ns > expected.ns + slack || *device_ns + slack < expected.ns)) ||
        !clock_timer_keeps_pace(
            &device->clock, life,
            (struct estimate){*device_ns, device->resolution_ns + times.at[TIME_END].error_ns}))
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
    check_read_origin(device);
    if (is_native) {
        struct lifetime life = {.enqueued = host_now()};
        status = driver.clGetDeviceAndHostTimer(id, device_ns, host_ns);
        life.seen = host_now();
        if (status != CL_SUCCESS || is_on_time_base(device, life, device_ns))
            return status;
    }
    for (int try = 0; try < TRIES; try++) {
        if (clock_wants_reading(&device->clock, TOLERANCE_NS))
            read_clock(device, NULL);
        if (clock_tell(&device->clock, device_ns, host_ns))
            return is_native ? driver.clGetHostTimer(id, host_ns) : CL_SUCCESS;
    }
    if (!is_native)
        return CL_OUT_OF_RESOURCES;
    /* The query would succeed without cltick, so estimate the time from the checked commands. */
    struct estimate rough =
        clock_locate(&device->clock, (struct lifetime){.enqueued = host_now()}, NULL);
    *device_ns = rough.ns ? rough.ns : *device_ns;
    return driver.clGetHostTimer(id, host_ns);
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

static bool convert_to_host(struct timed_device *device, cl_ulong device_ns, struct estimate *host)
{
    check_read_origin(device);
    for (int try = 0; try < TRIES; try++) {
        if (clock_wants_reading(&device->clock,
                                converts_by_readings(device, device_ns, host) ? TOLERANCE_NS : 0))
            read_clock(device, &device_ns);
        /* If a fresh reading has shown no jump, an implausible time is converted all the same. */
        if (converts(device, device_ns, host) ||
            clock_convert(&device->clock, SIDE_DEVICE, device_ns, host))
            return true;
    }
    return false;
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
    if (!convert_to_host(state, device_ns, &host))
        return error_set(CL_OUT_OF_RESOURCES,
                         "device: its clock could not be read; it may be busy");
    *host_ns = host.ns;
    if (error_ns)
        *error_ns = host.error_ns;
    return CL_SUCCESS;
}
