/* The five times of one command. */
#ifndef CLTICK_RUNTIME_TIME_TIMES_H
#define CLTICK_RUNTIME_TIME_TIMES_H

#include <cltick.h>
#include <stdbool.h>

/* In the order of CL_PROFILING_COMMAND_QUEUED and its kin. */
enum { TIME_QUEUED, TIME_SUBMIT, TIME_START, TIME_END, TIME_COMPLETE, TIME_COUNT };

struct times {
    cltick_time at[TIME_COUNT];
};

enum outcome {
    OUTCOME_PENDING,
    /* The command has ended, but one of its timing markers or callbacks is still to come. */
    OUTCOME_AWAITED,
    /* A call to the driver failed. Asking again may work. */
    OUTCOME_REFUSED,
    /* A thread is writing one of those that follow, which are final. */
    OUTCOME_BEING_WRITTEN,
    OUTCOME_TIMED,
    OUTCOME_FAILED,
    /* It ran, but has no true times. */
    OUTCOME_UNTIMED
};

struct estimate {
    cl_ulong ns;
    cl_ulong error_ns;
};

/* Reads the driver's values as they are. One that is not available reads as 0, unless it is END.
 * Drivers before OpenCL 2.0 have no COMPLETE; they, and `complete_is_end`, give END for it. */
cl_int times_read(cl_event event, bool complete_is_end, cl_ulong resolution_ns,
                  struct times *times);

static inline cl_ulong time_min(cl_ulong a, cl_ulong b)
{
    return a < b ? a : b;
}

static inline cl_ulong time_max(cl_ulong a, cl_ulong b)
{
    return a > b ? a : b;
}

/* a - b, or 0 if that would be negative. */
static inline cl_ulong time_minus(cl_ulong a, cl_ulong b)
{
    return a > b ? a - b : 0;
}

static inline cl_ulong time_distance(cl_ulong a, cl_ulong b)
{
    return a > b ? a - b : b - a;
}

static inline bool estimate_may_lie_in(struct estimate estimate, cl_ulong earliest, cl_ulong latest)
{
    return estimate.ns + estimate.error_ns >= earliest &&
           time_minus(estimate.ns, estimate.error_ns) <= latest;
}

#endif
