#include "runtime/time/times.h"

#include "runtime/driver.h"

static cl_int read_time(cl_event event, cl_uint which, struct times *times)
{
    return driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + which,
                                          sizeof(cl_ulong), &times->at[which].ns, NULL);
}

static bool is_refusal(cl_int status)
{
    return __builtin_expect(status != CL_SUCCESS, 0) && status != CL_PROFILING_INFO_NOT_AVAILABLE &&
           status != CL_INVALID_VALUE;
}

cl_int times_read(cl_event event, bool complete_is_end, cl_ulong resolution_ns, struct times *times)
{
#pragma GCC unroll 5
    for (cl_uint which = 0; which < TIME_COUNT; which++)
        times->at[which] = (cltick_time){.error_ns = resolution_ns};
    cl_int status = read_time(event, TIME_END, times);
    if (status != CL_SUCCESS)
        return status;
#pragma GCC unroll 3
    for (cl_uint which = TIME_QUEUED; which < TIME_END; which++) {
        status = read_time(event, which, times);
        if (is_refusal(status))
            return status;
    }
    status = complete_is_end ? CL_SUCCESS : read_time(event, TIME_COMPLETE, times);
    if (is_refusal(status))
        return status;
    if (times->at[TIME_COMPLETE].ns == 0)
        times->at[TIME_COMPLETE].ns = times->at[TIME_END].ns;
    return CL_SUCCESS;
}
