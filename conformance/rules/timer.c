/* The timer queries (OpenCL API specification, "Querying Devices"). OpenCL 3.0 makes them optional,
 * and a platform without them says so with a host timer resolution of zero. */
#include "conformance/clock.h"
#include "conformance/rig.h"

struct reading {
    cl_long before;
    cl_ulong device;
    cl_ulong host;
    cl_long after;
};

static bool platform_has_timers(void)
{
    rig_need_version(210);
    cl_ulong resolution = 0;
    REQUIRE_SUCCESS(clGetPlatformInfo(rig.platform, CL_PLATFORM_HOST_TIMER_RESOLUTION,
                                      sizeof resolution, &resolution, NULL));
    return resolution != 0;
}

static void need_timers(void)
{
    if (!platform_has_timers())
        rule_skip("the platform has no timer queries");
}

static struct reading read_timers(void)
{
    struct reading reading = {.before = host_now()};
    REQUIRE_SUCCESS(clGetDeviceAndHostTimer(rig.device, &reading.device, &reading.host));
    reading.after = host_now();
    return reading;
}

static void resolution(void)
{
    cl_ulong nanoseconds = rig_device_number(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    REQUIRE(nanoseconds > 0, "the resolution is zero");
}

static void advertised(void)
{
    cl_int wanted = platform_has_timers() ? CL_SUCCESS : CL_INVALID_OPERATION;
    cl_ulong device = 0;
    cl_ulong host = 0;
    REQUIRE_STATUS(clGetDeviceAndHostTimer(rig.device, &device, &host), wanted);
    REQUIRE_STATUS(clGetHostTimer(rig.device, &host), wanted);
}

static void rate(void)
{
    need_timers();
    struct reading first = read_timers();
    host_sleep(100 * MS);
    struct reading second = read_timers();
    require_at_least(elapsed(first.device, second.device), second.before - first.after,
                     "the device timer's advance");
    require_at_most(elapsed(first.device, second.device), second.after - first.before,
                    "the device timer's advance");
    require_at_least(elapsed(first.host, second.host), second.before - first.after,
                     "the host timer's advance");
    require_at_most(elapsed(first.host, second.host), second.after - first.before,
                    "the host timer's advance");
}

static void one_host_timer(void)
{
    need_timers();
    for (int i = 0; i < 100; i++) {
        cl_ulong before = 0;
        cl_ulong after = 0;
        REQUIRE_SUCCESS(clGetHostTimer(rig.device, &before));
        struct reading reading = read_timers();
        REQUIRE_SUCCESS(clGetHostTimer(rig.device, &after));
        REQUIRE(before <= reading.host && reading.host <= after,
                "the two queries' host times are out of order");
    }
}

static void event_time_base(void)
{
    need_timers();
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    size_t work = rig_busy_size(5);
    struct reading first = read_timers();
    cl_event event = rig_launch(queue, work, NULL);
    rig_wait(event);
    struct reading second = read_timers();
    struct times times = times_of(event);
    require_at_least(elapsed(first.device, times.queued), 0, "QUEUED - the earlier device time");
    require_at_least(elapsed(times.end, second.device), 0, "the later device time - END");
}

static void bad_arguments(void)
{
    need_timers();
    cl_ulong time = 0;
    REQUIRE_STATUS(clGetDeviceAndHostTimer(NULL, &time, &time), CL_INVALID_DEVICE);
    REQUIRE_STATUS(clGetDeviceAndHostTimer(rig.device, NULL, &time), CL_INVALID_VALUE);
    REQUIRE_STATUS(clGetDeviceAndHostTimer(rig.device, &time, NULL), CL_INVALID_VALUE);
    REQUIRE_STATUS(clGetHostTimer(NULL, &time), CL_INVALID_DEVICE);
    REQUIRE_STATUS(clGetHostTimer(rig.device, NULL), CL_INVALID_VALUE);
}

static const struct rule rules[] = {
    RULE(resolution, "the profiling timer has a resolution"),
    RULE(advertised, "the timer queries work exactly when the platform says that they do"),
    RULE(rate, "both timers count nanoseconds"),
    RULE(one_host_timer, "both queries read one host timer, which never goes back"),
    RULE(event_time_base, "the device timer is the one that stamps events"),
    RULE(bad_arguments, "bad arguments are refused"),
};
DEFINE_RULE_GROUP(timer, rules);
