#include "runtime/primitives/check/waiter.h"

#include "runtime/driver.h"
#include "runtime/os/clock.h"
#include "runtime/os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

struct waiter {
    cl_event event;
    atomic_int progress;
    /* The thread's and the caller's. */
    atomic_int references;
};

static void *waiter_run(void *data)
{
    struct waiter *waiter = data;
    cl_int status = driver.clWaitForEvents(1, &waiter->event);
    driver.clReleaseEvent(waiter->event);
    waiter->progress = status ? status : CL_COMPLETE;
    waiter_release(waiter);
    return NULL;
}

struct waiter *waiter_start(cl_event event)
{
    if (!event)
        return NULL;
    struct waiter *waiter = malloc(sizeof *waiter);
    if (waiter)
        *waiter = (struct waiter){event, CL_RUNNING, 2};
    if (waiter && thread_start(waiter_run, waiter) == 0)
        return waiter;
    driver.clReleaseEvent(event);
    free(waiter);
    return NULL;
}

cl_int waiter_progress(const struct waiter *waiter, cl_ulong patience_ns)
{
    for (cl_ulong start = host_now(), waited = 0;; waited = host_now() - start) {
        cl_int progress = waiter->progress;
        if (progress <= CL_COMPLETE || waited >= patience_ns)
            return progress;
        host_sleep(waited < MILLISECOND ? 20 * MICROSECOND : MILLISECOND);
    }
}

void waiter_release(struct waiter *waiter)
{
    if (waiter && atomic_fetch_sub(&waiter->references, 1) == 1)
        free(waiter);
}
