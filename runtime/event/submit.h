/* The one submit path. A command is what the program sees as one enqueue: one launch, or the
 * several of a primitive. */
#ifndef CLTICK_RUNTIME_EVENT_SUBMIT_H
#define CLTICK_RUNTIME_EVENT_SUBMIT_H

#include "runtime/event/launch.h"
#include "runtime/event/range.h"

struct command {
    /* The caller fills these in. */
    struct recorder_command what;
    const char *name; /* labels its span in a range, unless it has a kernel's name */
    enum command_class kind;
    cl_event *event; /* the program's; may be NULL */

    struct queue *queue;
    bool is_in_range;
    struct recorder_ticket ticket; /* only while recording */
    struct launch launch;
};

/* Announces the command, and says what its launches need. */
static inline enum need command_open(struct command *command, struct queue *queue)
{
    command->queue = queue;
    bool shows_times = queue_shows_times(queue);
    command->is_in_range = atomic_load_explicit(&queue->innermost_range, memory_order_relaxed) &&
                           shows_times && class_does_work(command->kind);
    bool timed = command->is_in_range || (command->event && shows_times);
    if (recorder_enabled) {
        recorder_command_begin(queue->recorder, &command->what, &command->ticket);
        timed |= command->ticket.needs_event && queue->profiles;
    }
    if (timed)
        return NEED_TIMES;
    return command->event && queue_interception(queue) != INTERCEPT_NONE ? NEED_RECORD
                                                                         : NEED_NOTHING;
}

/* Takes over `record`, which may be NULL, and gives it to all who want it. Returns `status`. */
static inline cl_int command_close(struct command *command, cl_int status,
                                   struct event_record *record)
{
    bool recorded = recorder_enabled && command->ticket.needs_event && record;
    if (record) {
        if (recorder_enabled)
            record->recorder_id = command->ticket.id;
        /* Once handed out it may be released at any moment, so the others take theirs first. */
        if (command->event && (recorded || command->is_in_range))
            record_retain(record);
        bool is_ours = !command->event || recorded || command->is_in_range;
        if (command->event)
            *command->event = record_hand_out(record);
        if (command->is_in_range)
            range_add_command(command->queue, record, command->what.kernel, command->name);
        if (is_ours && !recorded)
            record_release(record);
    }
    if (recorder_enabled)
        recorder_command_end(&command->ticket, status, recorded ? record : NULL);
    return status;
}

/* For a command of one launch: if this succeeds, enqueue with what `command->launch` then holds,
 * and give the driver's status to command_end. Either gives the program's status. */
static inline cl_int command_begin(struct command *command, struct queue *queue)
{
    struct launch *launch = &command->launch;
    launch->blocking = command->what.blocking;
    launch->wait_count = command->what.wait_count;
    launch->wait_list = command->what.wait_list;
    launch->event = command->event;
    cl_int status = launch_begin(launch, queue, command->kind, command_open(command, queue));
    if (status == CL_SUCCESS)
        return status;
    /* A command that only the recorder wanted a record of must not fail for that. */
    if (!command->event && !command->is_in_range)
        return launch_begin(launch, queue, command->kind, NEED_NOTHING);
    return command_close(command, status, NULL);
}

static inline cl_int command_end(struct command *command, cl_int status)
{
    status = launch_end(&command->launch, status);
    return command_close(command, status, command->launch.record);
}

#endif
