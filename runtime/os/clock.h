/* The host's clock. Host times are nanoseconds of CLOCK_MONOTONIC throughout. */
#ifndef CLTICK_RUNTIME_OS_CLOCK_H
#define CLTICK_RUNTIME_OS_CLOCK_H

#include <CL/cl.h>
#include <time.h>

#define MICROSECOND ((cl_ulong)1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

static inline cl_ulong host_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (cl_ulong)now.tv_sec * SECOND + (cl_ulong)now.tv_nsec;
}

static inline cl_ulong host_now(void)
{
    return host_read(CLOCK_MONOTONIC);
}

/* A signal may cut it short. */
static inline void host_sleep(cl_ulong ns)
{
    struct timespec length = {.tv_sec = (time_t)(ns / SECOND), .tv_nsec = (long)(ns % SECOND)};
    nanosleep(&length, NULL);
}

#endif
