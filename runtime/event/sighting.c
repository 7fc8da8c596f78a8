#include "runtime/event/sighting.h"

#include "runtime/driver.h"
#include "runtime/event/tables.h"
#include "runtime/event/user_events.h"
#include "runtime/os/clock.h"

#include <utlist.h>

activity sighting_flushes;

/* On a trusted driver this stays false, and a wait costs no look-ups. */
static atomic_bool is_needed;

void sighting_cancel(struct event_record *record)
{
    struct watch *watch = record->watch;
    if (watch->number)
        DL_DELETE2(watch->queue->unseen, record, watch->previous, watch->next);
    watch->number = 0;
}

static void note_seen(struct event_record *record, cl_ulong now)
{
    if (!record->watch->seen)
        record->watch->seen = now;
    sighting_cancel(record);
}

static void note_drained(struct queue *queue, uint64_t horizon, cl_ulong now)
{
    while (queue->unseen && queue->unseen->watch->number <= horizon)
        note_seen(queue->unseen, now);
}

/* After a cancellation, some drivers end a command while an earlier one still runs. */
static bool ends_in_order(const struct queue *queue)
{
    return !queue->out_of_order &&
           ((queue->device->quirks & QUIRK_SYNCHRONOUS) || !user_events_have_failed);
}

static void note_over(struct event_record *record, cl_ulong now)
{
    struct watch *watch = record->watch;
    note_seen(record, now);
    if (ends_in_order(watch->queue))
        note_drained(watch->queue, watch->horizon, now);
}

static void note_end(struct event_record *record, cl_ulong now)
{
    if (!record->watch->ended)
        record->watch->ended = now;
    note_over(record, now);
}

void sighting_note_end(struct event_record *record)
{
    cl_ulong now = host_now();
    tables_lock();
    note_end(record, now);
    tables_unlock();
}

/* It finds the record by its event and holds no reference, since it may never be called. */
static void CL_CALLBACK on_end(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    cl_ulong now = host_now();
    tables_lock();
    struct event_record *record = record_find_locked(event);
    if (record && status >= CL_COMPLETE && (record->method & METHOD_HOST))
        note_end(record, now);
    tables_unlock();
}

void sighting_expect(struct event_record *record)
{
    struct watch *watch = record->watch;
    struct queue *queue = watch->queue;
    bool by_callback = record->method & METHOD_HOST;
    tables_lock();
    atomic_store_explicit(&is_needed, true, memory_order_relaxed);
    watch->number = queue->last_number + 1;
    atomic_store_explicit(&queue->last_number, watch->number, memory_order_release);
    DL_APPEND2(queue->unseen, record, watch->previous, watch->next);
    if (by_callback)
        record_list(record);
    tables_unlock();

    cl_int moment = queue->device->quirks & QUIRK_SYNCHRONOUS ? CL_SUBMITTED : CL_COMPLETE;
    if (by_callback && driver.clSetEventCallback(record->event, moment, on_end, NULL) != CL_SUCCESS)
        record->outcome = OUTCOME_UNTIMED;
}

static void note_finished(struct queue *queue, uint64_t horizon)
{
    cl_ulong now = host_now();
    tables_lock();
    note_drained(queue, horizon, now);
    tables_unlock();
}

cl_int sighting_flush(cl_command_queue handle)
{
    activity_enter(&sighting_flushes);
    cl_int status = driver.clFlush(handle);
    activity_leave(&sighting_flushes);
    return status;
}

__attribute__((noinline)) static cl_int finish_and_note(struct queue *queue)
{
    cl_command_queue handle = queue->handle;
    uint64_t horizon = queue->last_number;
    /* A callback may release the queue meanwhile. */
    queue_retain(queue);
    activity_enter(&sighting_flushes);
    cl_int status = driver.clFinish(handle);
    /* The driver's placeholders can be had before a command has run, but true times cannot. A
     * program that flushes, finishes and asks for them needs this wait to be real. The marker goes
     * in a batch of its own, which runs only when every earlier command has been marked complete.
     */
    if (status == CL_SUCCESS && (queue->device->quirks & QUIRK_FINISH_SKIPS_FLUSHED)) {
        cl_event marker = NULL;
        status = driver.clEnqueueMarkerWithWaitList(handle, 0, NULL, &marker);
        if (status == CL_SUCCESS) {
            status = driver.clWaitForEvents(1, &marker);
            driver.clReleaseEvent(marker);
        }
    }
    activity_leave(&sighting_flushes);
    if (status == CL_SUCCESS && horizon && (queue->out_of_order || ends_in_order(queue)))
        note_finished(queue, horizon);
    queue_release(queue);
    return status;
}

cl_int sighting_finish(cl_command_queue handle, struct queue *queue)
{
    if (queue && (queue->last_number || (queue->device->quirks & QUIRK_FINISH_SKIPS_FLUSHED)))
        return finish_and_note(queue);
    activity_enter(&sighting_flushes);
    cl_int status = driver.clFinish(handle);
    activity_leave(&sighting_flushes);
    return status;
}

void sighting_note_over(cl_uint count, const cl_event *events, bool all_ran)
{
    if (!is_needed)
        return;
    cl_ulong now = host_now();
    tables_lock();
    for (cl_uint i = 0; i < count; i++) {
        struct event_record *record = record_find_locked(events[i]);
        /* Other drivers may return at the first failure that they meet. */
        if (record && record->method && (all_ran || (record->device->quirks & QUIRK_SYNCHRONOUS)))
            note_over(record, now);
    }
    tables_unlock();
}

cl_int sighting_wait(cl_uint count, const cl_event *events)
{
    activity_enter(&sighting_flushes);
    cl_int status = driver.clWaitForEvents(count, events);
    activity_leave(&sighting_flushes);
    if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        sighting_note_over(count, events, status == CL_SUCCESS);
    return status;
}
