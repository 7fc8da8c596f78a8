#include "runtime/event/call.h"

#include "runtime/driver.h"
#include "runtime/error.h"

bool call_queue_is_tracked(cl_command_queue queue)
{
    (void)queue;
    return false;
}

cl_int call_submit(const struct call *call)
{
    cl_event previous = NULL;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < call->step_count && status == CL_SUCCESS; i++) {
        const struct call_step *step = &call->steps[i];
        cl_event event = NULL;
        status = call->bind(call->binder, i);
        if (status == CL_SUCCESS)
            status = driver.clEnqueueNDRangeKernel(
                call->queue, step->kernel, 1, NULL, &step->global_size, &step->local_size,
                previous ? 1 : call->wait_count, previous ? &previous : call->wait_list, &event);
        if (previous)
            driver.clReleaseEvent(previous);
        previous = event;
        if (event && call->step_events) {
            driver.clRetainEvent(event);
            call->step_events[i] = event;
        }
    }
    if (status != CL_SUCCESS)
        return error_set(status, "%s: the driver refused a launch (%d)", call->label, status);
    if (call->event)
        *call->event = previous;
    else
        driver.clReleaseEvent(previous);
    return CL_SUCCESS;
}
