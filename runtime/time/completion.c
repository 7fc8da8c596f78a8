#include "runtime/time/completion.h"

#include "runtime/driver.h"
#include "runtime/event/tables.h"
#include "runtime/os/clock.h"
#include "runtime/time/user_events.h"

#include <utlist.h>

activity completion_flushes;
_Thread_local struct running_callback completion_callback;

/* On a trusted driver this stays false, and a wait costs no look-ups. */
static atomic_bool is_needed;

static void note_seen(struct event_record *record, cl_ulong now)
{
    if (!record->timing->seen)
        record->timing->seen = now;
    if (record->timing->number && record->timing->next)
        record->timing->follower = record->timing->next->event;
    record_leave_unseen(record);
}

static void note_drained(struct queue *queue, uint64_t horizon, cl_ulong now)
{
    while (queue->unseen && queue->unseen->timing->number <= horizon)
        note_seen(queue->unseen, now);
}

/* After a cancellation, some drivers end a command while an earlier one still runs. */
static bool ends_in_order(const struct queue *queue)
{
    return !queue->out_of_order &&
           ((queue->device->quirks & QUIRK_STATUS_DEADLOCKS) || !user_events_have_failed);
}

static void note_over(struct event_record *record, cl_ulong now)
{
    struct timing_state *timing = record->timing;
    note_seen(record, now);
    if (ends_in_order(timing->queue))
        note_drained(timing->queue, timing->horizon, now);
}

static void note_end(struct event_record *record, cl_ulong now)
{
    if (!record->timing->ended)
        record->timing->ended = now;
    note_over(record, now);
}

void completion_note_end(struct event_record *record)
{
    cl_ulong now = host_now();
    tables_lock();
    note_end(record, now);
    tables_unlock();
}

/* The driver may never run this callback, so it holds no reference and looks the record up. */
static void CL_CALLBACK on_end(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    cl_ulong now = host_now();
    tables_lock();
    struct event_record *record = record_find_locked(event);
    if (record && status >= CL_COMPLETE && (record->method & METHOD_HOST))
        note_end(record, now);
    else if (record && (record->method & METHOD_CALLBACK))
        note_seen(record, now);
    tables_unlock();
}

struct event_record *completion_take_follower(const struct event_record *record)
{
    const struct timing_state *timing = record->timing;
    tables_lock();
    struct event_record *follower = timing->number     ? timing->next
                                    : timing->follower ? record_find_locked(timing->follower)
                                                       : NULL;
    if (follower)
        record_retain(follower);
    tables_unlock();
    return follower;
}

__attribute__((noinline)) static void expect_callback(struct event_record *record)
{
    tables_lock();
    record_list(record);
    tables_unlock();
    cl_int moment = record->device->quirks & QUIRK_SYNCHRONOUS ? CL_SUBMITTED : CL_COMPLETE;
    if (driver.clSetEventCallback(record->event, moment, on_end, NULL) != CL_SUCCESS)
        record->outcome = OUTCOME_UNTIMED;
}

void completion_expect(struct event_record *record)
{
    struct timing_state *timing = record->timing;
    struct queue *queue = timing->queue;
    tables_lock();
    atomic_store_explicit(&is_needed, true, memory_order_relaxed);
    timing->number = queue->last_number + 1;
    atomic_store_explicit(&queue->last_number, timing->number, memory_order_release);
    DL_APPEND2(queue->unseen, record, timing->previous, timing->next);
    tables_unlock();
    if (record->method & (METHOD_HOST | METHOD_CALLBACK))
        expect_callback(record);
}

cl_int completion_flush(cl_command_queue handle)
{
    activity_enter(&completion_flushes);
    cl_int status = driver.clFlush(handle);
    activity_leave(&completion_flushes);
    return status;
}

cl_int completion_flush_unasked(const struct queue *queue)
{
    cl_int status = completion_flush(queue->handle);
    /* With no door to mend the program's next clFinish, it needs something left to flush. */
    if (!queue->door && (queue->device->quirks & QUIRK_FINISH_SKIPS_FLUSHED))
        (void)driver.clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, NULL);
    return status;
}

__attribute__((noinline)) static cl_int finish_and_note(struct queue *queue)
{
    cl_command_queue handle = queue->handle;
    uint64_t horizon = queue->last_number;
    /* A callback may release the queue meanwhile. */
    queue_retain(queue);
    activity_enter(&completion_flushes);
    cl_int status = driver.clFinish(handle);
    /* This driver's clFinish returns early after a clFlush, and the commands would have no times
     * yet. A marker in a batch of its own runs only when they are all complete. */
    if (status == CL_SUCCESS && (queue->device->quirks & QUIRK_FINISH_SKIPS_FLUSHED)) {
        cl_event marker = NULL;
        status = driver.clEnqueueMarkerWithWaitList(handle, 0, NULL, &marker);
        if (status == CL_SUCCESS) {
            status = driver.clWaitForEvents(1, &marker);
            driver.clReleaseEvent(marker);
        }
    }
    activity_leave(&completion_flushes);
    if (status == CL_SUCCESS && horizon && (queue->out_of_order || ends_in_order(queue))) {
        cl_ulong now = host_now();
        tables_lock();
        note_drained(queue, horizon, now);
        tables_unlock();
    }
    queue_release(queue);
    return status;
}

cl_int completion_finish(cl_command_queue handle, struct queue *queue)
{
    if (queue && (queue->last_number || (queue->device->quirks & QUIRK_FINISH_SKIPS_FLUSHED)))
        return finish_and_note(queue);
    activity_enter(&completion_flushes);
    cl_int status = driver.clFinish(handle);
    activity_leave(&completion_flushes);
    return status;
}

void completion_note_over(cl_uint count, const cl_event *events, bool all_ran)
{
    if (!is_needed)
        return;
    cl_ulong now = host_now();
    tables_lock();
    for (cl_uint i = 0; i < count; i++) {
        struct event_record *record = record_find_locked(events[i]);
        /* A wait that fails has waited for all only on rusticl. Other drivers return at once. */
        if (record && record->method &&
            (all_ran || (record->device->quirks & (QUIRK_STATUS_DEADLOCKS | QUIRK_QUERIES_BLOCK))))
            note_over(record, now);
    }
    tables_unlock();
}

cl_int completion_wait(cl_uint count, const cl_event *events)
{
    activity_enter(&completion_flushes);
    cl_int status = driver.clWaitForEvents(count, events);
    activity_leave(&completion_flushes);
    if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        completion_note_over(count, events, status == CL_SUCCESS);
    return status;
}

void completion_force(const struct event_record *record)
{
    if (record && (record->device->quirks & QUIRK_COMPLETES_IN_WAITS))
        (void)completion_wait(1, &record->event);
}
