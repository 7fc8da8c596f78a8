/* Notes when commands are first known to be over: by a wait, or by a callback of ours. That bounds
 * their times for the causal check, and gives them where a device has no clock. */
#ifndef CLTICK_RUNTIME_EVENT_SIGHTING_H
#define CLTICK_RUNTIME_EVENT_SIGHTING_H

#include "runtime/event/record.h"
#include "runtime/os/clock.h"

/* Counts the calls that may flush a queue. */
extern INTERNAL activity sighting_flushes;

/* Call just before the command is enqueued. */
static inline void sighting_note_enqueue(struct event_record *record)
{
    record->watch->horizon = record->watch->queue->last_number;
    record->watch->enqueued = host_now();
}

/* Starts to look out for the end of a command that has just been enqueued. */
void sighting_expect(struct event_record *record);

/* Stops. Call under the tables' lock. */
void sighting_cancel(struct event_record *record);

/* The command is ending now, and a callback says so. */
void sighting_note_end(struct event_record *record);

/* A wait or a status query has shown that these are over. */
void sighting_note_over(cl_uint count, const cl_event *events, bool all_ran);

/* clFlush, clFinish and clWaitForEvents. `queue` is the state of `handle`, or NULL. */
cl_int sighting_flush(cl_command_queue handle);
cl_int sighting_finish(cl_command_queue handle, struct queue *queue);
cl_int sighting_wait(cl_uint count, const cl_event *events);

#endif
