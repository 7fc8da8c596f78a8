#include "conformance/clock.h"

#include "conformance/rig.h"

#include <inttypes.h>

static double in_ms(cl_long nanoseconds)
{
    return (double)nanoseconds / MS;
}

static cl_ulong time_of(cl_event event, cl_profiling_info name, const char *what)
{
    cl_ulong time = 0;
    rule_require_status(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL), CL_SUCCESS,
                        what);
    return time;
}

struct times times_of(cl_event event)
{
#define TIME(name) time_of(event, CL_PROFILING_COMMAND_##name, "the query for " #name)
    struct times t = {TIME(QUEUED), TIME(SUBMIT), TIME(START), TIME(END),
                      rig.version >= 200 ? TIME(COMPLETE) : TIME(END)};
#undef TIME
    REQUIRE(t.queued <= t.submit && t.submit <= t.start && t.start <= t.end && t.end <= t.complete,
            "the five times are out of order: %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64
            ", %" PRIu64,
            t.queued, t.submit, t.start, t.end, t.complete);
    return t;
}

cl_long elapsed(cl_ulong from, cl_ulong to)
{
    return (cl_long)(to - from);
}

void require_order(cl_ulong earlier, cl_ulong later, const char *what)
{
    cl_long resolution = (cl_long)rig_device_number(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    REQUIRE(elapsed(earlier, later) >= -resolution, "%s, by %.6f ms", what,
            -in_ms(elapsed(earlier, later)));
}

void require_at_most(cl_long device, cl_long host, const char *what)
{
    REQUIRE(device <= host + MS + host / 100,
            "%s is %.6f ms, but the host saw at most %.3f ms pass", what, in_ms(device),
            in_ms(host));
}

void require_at_least(cl_long device, cl_long host, const char *what)
{
    REQUIRE(device >= host - MS - host / 100,
            "%s is %.6f ms, but the host saw at least %.3f ms pass", what, in_ms(device),
            in_ms(host));
}

bool fills_interval(cl_long device, cl_long host, int attempt, const char *what)
{
    require_at_most(device, host, what);
    bool fills = device >= host * 3 / 4;
    REQUIRE(fills || attempt + 1 < ATTEMPTS,
            "%s is %.6f ms, for work that kept the host waiting %.3f ms", what, in_ms(device),
            in_ms(host));
    return fills;
}
