#include "runtime/time/times.h"

#include "runtime/driver.h"

static cl_int read_time(cl_event event, cl_uint which, cl_ulong resolution_ns, struct times *times)
{
    times->at[which] = (cltick_time){.error_ns = resolution_ns};
    return driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + which,
                                          sizeof(cl_ulong), &times->at[which].ns, NULL);
}

static bool is_refusal(cl_int status)
{
    return status != CL_SUCCESS && status != CL_PROFILING_INFO_NOT_AVAILABLE &&
           status != CL_INVALID_VALUE;
}

cl_int times_read(cl_event event, bool complete_is_end, cl_ulong resolution_ns, struct times *times)
{
    cl_int status = read_time(event, TIME_END, resolution_ns, times);
    if (status != CL_SUCCESS)
        return status;
    for (cl_uint which = TIME_QUEUED; which < TIME_END; which++) {
        status = read_time(event, which, resolution_ns, times);
        if (is_refusal(status))
            return status;
    }
    if (!complete_is_end) {
        status = read_time(event, TIME_COMPLETE, resolution_ns, times);
        if (is_refusal(status))
            return status;
    }
    if (complete_is_end || times->at[TIME_COMPLETE].ns == 0)
        times->at[TIME_COMPLETE] = times->at[TIME_END];
    return CL_SUCCESS;
}
