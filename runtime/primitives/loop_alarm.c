#include "runtime/primitives/loop_alarm.h"

#include "kernels/core/sizes.h"
#include "runtime/driver.h"
#include "runtime/error.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define CAUSE "llvmpipe ended a loop early, since a work-item gets only 65,535 iterations in all"

static atomic_bool is_raised;

cl_int loop_alarm_read(struct loop_alarm *alarm, cl_command_queue queue, cl_mem status_buffer,
                       cl_event *event)
{
    alarm->raised = 0;
    cl_int status =
        driver.clEnqueueReadBuffer(queue, status_buffer, CL_FALSE, STATUS_LOOP_ALARM,
                                   sizeof alarm->raised, &alarm->raised, 0, NULL, event);
    return status ? error_set(status, "queue: the call's loops cannot be checked (%d)", status)
                  : status;
}

cl_int loop_alarm_status(const struct loop_alarm *alarm)
{
    return alarm->raised > alarm->before
               ? error_set(CL_OUT_OF_RESOURCES, "queue: the results are wrong: " CAUSE)
               : CL_SUCCESS;
}

static void CL_CALLBACK alarm_arrives(cl_event event, cl_int progress, void *data)
{
    (void)event, (void)progress;
    struct loop_alarm *alarm = data;
    if (alarm->raised > alarm->before) {
        is_raised = true;
        (void)fputs("cltick: a call's results are wrong: " CAUSE "\n", stderr);
    }
    free(alarm);
}

cl_int loop_alarm_watch(cl_uint before, cl_command_queue queue, cl_mem status_buffer)
{
    struct loop_alarm *alarm = malloc(sizeof *alarm);
    if (!alarm)
        return error_set(CL_OUT_OF_HOST_MEMORY, "queue: no memory to check the call's loops");
    alarm->before = before;
    cl_event event = NULL;
    cl_int status = loop_alarm_read(alarm, queue, status_buffer, &event);
    if (status) {
        free(alarm);
        return status;
    }
    /* If this fails, the alarm stays allocated, since the read may yet write it. */
    status = driver.clSetEventCallback(event, CL_COMPLETE, alarm_arrives, alarm);
    driver.clReleaseEvent(event);
    return status ? error_set(status, "queue: the call's loops cannot be checked (%d)", status)
                  : status;
}

cl_int loop_alarm_take(void)
{
    return is_raised && atomic_exchange(&is_raised, false)
               ? error_set(CL_OUT_OF_RESOURCES,
                           "queue: an earlier call's results are wrong: " CAUSE)
               : CL_SUCCESS;
}
