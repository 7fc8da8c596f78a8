/* llvmpipe ends a work-item's loops after 65,535 iterations, and reports nothing. Plans keep within
 * that, but a snippet may not. Kernels then leave their epoch in the status buffer. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_LOOP_ALARM_H
#define CLTICK_RUNTIME_PRIMITIVES_LOOP_ALARM_H

#include <cltick.h>

struct loop_alarm {
    /* The last epoch before the call, and the last that was cut short. */
    cl_uint before, raised;
};

/* Enqueues the read of `raised`, which is valid once the queue has finished. */
cl_int loop_alarm_read(struct loop_alarm *alarm, cl_command_queue queue, cl_mem status_buffer,
                       cl_event *event);

cl_int loop_alarm_status(const struct loop_alarm *alarm);

/* For a call that nobody waits for: an alarm is printed, and fails loop_alarm_take once. */
cl_int loop_alarm_watch(cl_uint before, cl_command_queue queue, cl_mem status_buffer);
cl_int loop_alarm_take(void);

#endif
