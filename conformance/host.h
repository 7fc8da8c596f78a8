/* The host's clock, in signed nanoseconds. */
#ifndef CLTICK_CONFORMANCE_HOST_H
#define CLTICK_CONFORMANCE_HOST_H

#include <CL/cl.h>
#include <time.h>

enum { MS = 1000000, SECOND = 1000 * MS };

static inline cl_long host_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_long)now.tv_sec * SECOND + now.tv_nsec;
}

static inline void host_sleep(cl_long nanoseconds)
{
    struct timespec rest = {nanoseconds / SECOND, nanoseconds % SECOND};
    while (nanosleep(&rest, &rest) != 0)
        continue;
}

#endif
