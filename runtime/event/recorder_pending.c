/* Keeps the records that are still to be filled in, and fills them in as their commands end. */
#include "runtime/event/recorder_state.h"

#include <errno.h>
#include <stdlib.h>
#include <utlist.h>

enum { ENTRIES_PER_SLAB = 256 };

struct slab {
    struct slab *next;
    struct recorder_entry entries[ENTRIES_PER_SLAB];
};

/* Guarded by recorder.lock. */
static struct slab *slabs;

__attribute__((cold)) static bool add_slab(void)
{
    struct slab *slab = malloc(sizeof *slab);
    if (!slab) {
        trace_writer_stop(&recorder.writer, ENOMEM);
        return false;
    }
    LL_PREPEND(slabs, slab);
    for (size_t i = ENTRIES_PER_SLAB; i-- > 0;)
        LL_PREPEND(recorder.free_entries, &slab->entries[i]);
    return true;
}

struct recorder_entry *recorder_entry_create(struct recorder_queue *queue, uint8_t *bytes)
{
    if (!recorder.free_entries && !add_slab())
        return NULL;
    struct recorder_entry *entry = recorder.free_entries;
    recorder.free_entries = entry->next;
    entry->bytes = bytes;
    entry->chunk = bytes ? trace_writer_pin(&recorder.writer) : NULL;
    entry->queue = queue;
    entry->step_count = 0;
    atomic_store_explicit(&entry->phase, ENTRY_IN_CALL, memory_order_relaxed);
    entry->sweep_due =
        ++recorder.entries_since_sweep >= recorder.sweep_interval + recorder.busy_queue_count;
    if (entry->sweep_due)
        recorder.entries_since_sweep = 0;
    if (queue) {
        entry_list_append(&queue->pending, entry);
        if (!queue->busy) {
            queue->busy = true;
            recorder.busy_queue_count++;
            DL_PREPEND2(recorder.busy_queues, queue, previous, next);
        }
    }
    entry->began = trace_now();
    return entry;
}

void recorder_entry_destroy(struct recorder_entry *entry)
{
    if (entry->chunk)
        trace_chunk_unpin(entry->chunk);
    LL_PREPEND(recorder.free_entries, entry);
}

/* Moves all of `back` to the end of `front`. */
static void entry_list_join(struct entry_list *front, struct entry_list *back)
{
    if (!back->first)
        return;
    *(front->first ? &front->last->next : &front->first) = back->first;
    front->last = back->last;
    back->first = NULL;
}

static void store_times(uint8_t *at, const struct recorder_times *times)
{
    trace_store_times(at, times->time, times->source, times->error_ns);
}

/* Gives the command's status, and settles its record unless that is positive. */
static cl_int poll_entry(struct recorder_entry *entry)
{
    struct recorder_times times;
    cl_int status = event_record_poll(entry->record, &times);
    if (status > CL_COMPLETE)
        return status;
    uint8_t *result = entry->bytes + RECORD_RESULT;
    if (status != CL_COMPLETE)
        trace_store(result, TRACE_STATUS_SIZE, (uint32_t)status);
    else if (entry->bytes[0] == TRACE_COMMAND)
        store_times(result, &times);
    for (cl_uint i = 0; status == CL_COMPLETE && i < entry->step_count; i++)
        if (event_record_poll_step(entry->record, i, &times) == CL_COMPLETE)
            store_times(entry->step_times + (size_t)i * TRACE_TIMES_SIZE, &times);
    trace_publish(entry->bytes + RECORD_STATE, status == CL_COMPLETE ? TRACE_DONE : TRACE_FAILED);
    event_record_release(entry->record);
    return status;
}

/* One queue's entries, taken off it for the length of a sweep. */
struct sweep {
    struct entry_list unseen;
    struct entry_list followers;
    struct entry_list missed;
    struct entry_list settled;
    bool saw_failure;
};

static void sweep_entries(struct sweep *sweep, size_t misses_left)
{
    while (sweep->unseen.first && misses_left > 0) {
        struct recorder_entry *entry = sweep->unseen.first;
        sweep->unseen.first = entry->next;
        atomic_store_explicit(&recorder.sweep_position, entry, memory_order_relaxed);
        uint8_t phase = atomic_load_explicit(&entry->phase, memory_order_acquire);
        if (phase == ENTRY_FOLLOWER) {
            entry_list_append(&sweep->followers, entry);
            continue;
        }
        cl_int status = phase == ENTRY_WATCHED   ? poll_entry(entry)
                        : phase == ENTRY_IN_CALL ? CL_QUEUED
                                                 : CL_COMPLETE;
        if (status > CL_COMPLETE) {
            entry_list_join(&sweep->missed, &sweep->followers);
            entry_list_append(&sweep->missed, entry);
            misses_left--;
            continue;
        }
        entry_list_append(&sweep->settled, entry);
        /* Nothing is known of followers beside a failure: they stay unfinished. */
        sweep->saw_failure |= status < 0 && status != CL_PROFILING_INFO_NOT_AVAILABLE;
        if (phase == ENTRY_SETTLED || !sweep->followers.first)
            continue;
        for (struct recorder_entry *ran = sweep->followers.first; ran; ran = ran->next)
            if (!sweep->saw_failure || (phase == ENTRY_WATCHED && status == CL_COMPLETE))
                trace_publish(ran->bytes + RECORD_STATE, TRACE_DONE);
        entry_list_join(&sweep->settled, &sweep->followers);
    }
    entry_list_join(&sweep->missed, &sweep->followers);
}

/* Needs the lock, and drops it while it asks the driver. Gives the next busy queue. */
static struct recorder_queue *sweep_queue(struct recorder_queue *queue, size_t misses)
{
    struct sweep sweep = {.unseen = queue->pending, .saw_failure = queue->saw_failure};
    queue->pending.first = NULL;
    pthread_mutex_unlock(&recorder.lock);
    sweep_entries(&sweep, queue->out_of_order || misses == EVERY_ENTRY ? misses : 1);
    pthread_mutex_lock(&recorder.lock);

    queue->saw_failure = sweep.saw_failure;
    struct entry_list pending = {0};
    if (!queue->out_of_order)
        entry_list_join(&pending, &sweep.missed);
    entry_list_join(&pending, &sweep.unseen);
    entry_list_join(&pending, &queue->pending);
    entry_list_join(&pending, &sweep.missed);
    queue->pending = pending;
    for (struct recorder_entry *entry = sweep.settled.first, *after = NULL; entry; entry = after) {
        after = entry->next;
        recorder_entry_destroy(entry);
    }

    struct recorder_queue *next = queue->next;
    if (!pending.first) {
        DL_DELETE2(recorder.busy_queues, queue, previous, next);
        recorder.busy_queue_count--;
        queue->busy = false;
        if (queue->released)
            free(queue);
    }
    return next;
}

void recorder_settle(size_t misses)
{
    pthread_mutex_lock(&recorder.lock);
    recorder.entries_since_sweep = 0;
    for (struct recorder_queue *queue = recorder.busy_queues; queue;)
        queue = sweep_queue(queue, misses);
    pthread_mutex_unlock(&recorder.lock);
}
