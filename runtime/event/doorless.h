/* The events of timed calls on queues that no door saw created.
 *
 * There the program's profiling queries go straight to the driver, which knows only single kernels.
 * So a call of several gives the event of a marker on a twin queue that does not profile: the
 * driver refuses its times, and cltickGetEventTimes finds the call's here. */
#ifndef CLTICK_RUNTIME_EVENT_DOORLESS_H
#define CLTICK_RUNTIME_EVENT_DOORLESS_H

#include "runtime/event/record.h"

/* Gives the program an event for the call whose record this is, and takes over that reference. */
cl_int doorless_hand_out(struct queue *queue, struct event_record *record, cl_event *event);

/* NULL for any other event. */
struct event_record *doorless_find(cl_event event);

/* Forgets the ended calls whose events the program has released. */
void doorless_release_finished(void);

#endif
