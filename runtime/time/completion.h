/* Notes when commands are first known to be over: by a wait, or by a callback of ours. That bounds
 * their times for the check, and gives them where a device has no clock. */
#ifndef CLTICK_RUNTIME_TIME_COMPLETION_H
#define CLTICK_RUNTIME_TIME_COMPLETION_H

#include "runtime/event/record.h"
#include "runtime/os/clock.h"

/* Counts the calls that may flush a queue. */
extern INTERNAL activity completion_flushes;

/* The program's completion callback that this thread is in; `record` is NULL outside one. Some
 * drivers update the event's status only after it has returned. */
extern INTERNAL _Thread_local struct running_callback {
    const struct event_record *record;
    cl_int status;
} completion_callback;

/* Call just before the command is enqueued. */
static inline void completion_note_enqueue(struct event_record *record)
{
    record->timing->horizon = record->timing->queue->last_number;
    record->timing->enqueued = host_now();
}

/* Starts to look out for the end of a command that has just been enqueued. */
void completion_expect(struct event_record *record);

/* The next timed command of its queue, retained, if that was enqueued before this one was over. */
struct event_record *completion_take_follower(const struct event_record *record);

/* The command is ending now, and a callback says so. */
void completion_note_end(struct event_record *record);

/* A wait or a status query has shown that these are over. */
void completion_note_over(cl_uint count, const cl_event *events, bool all_ran);

/* clFlush, clFinish and clWaitForEvents. `queue` is the state of `handle`, or NULL. */
cl_int completion_flush(cl_command_queue handle);
cl_int completion_finish(cl_command_queue handle, struct queue *queue);
cl_int completion_wait(cl_uint count, const cl_event *events);

/* For a caller that leaves the wait to a poll or to another thread. On a driver where that cannot
 * work, this waits. `record` may be NULL. */
void completion_force(const struct event_record *record);

/* A flush that the program did not ask for, and must not be able to notice. */
cl_int completion_flush_unasked(const struct queue *queue);

#endif
