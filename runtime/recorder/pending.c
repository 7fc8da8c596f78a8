/* Keeps the records that are still to be filled in, and fills them in as their commands end. */
#include "runtime/event/resolve.h"
#include "runtime/event/span_set.h"
#include "runtime/recorder/state.h"

#include <errno.h>
#include <stdlib.h>

enum { ENTRIES_PER_SLAB = 256 };

struct slab {
    struct slab *next;
    struct recorder_entry entries[ENTRIES_PER_SLAB];
};

/* Guarded by recorder.lock. */
static struct slab *slabs;

bool recorder_add_free_entries(void)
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

void recorder_entry_was_slow(struct recorder_entry *entry, uint64_t length_ns)
{
    lock_take(&recorder.lock);
    uint32_t stack = recorder_stack(entry->operation, length_ns);
    trace_store(entry->bytes + RECORD_STACK, TRACE_STACK_SIZE, stack);
    lock_drop(&recorder.lock);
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

static void store_times(uint8_t *at, const struct times *times)
{
    uint64_t ns[TIME_COUNT];
    uint8_t sources[TIME_COUNT];
    uint64_t error_ns = 0;
#pragma GCC unroll 5
    for (int which = 0; which < TIME_COUNT; which++) {
        ns[which] = times->at[which].ns;
        sources[which] = (uint8_t)times->at[which].source;
        /* The format keeps only the highest bit of the largest. */
        error_ns |= times->at[which].error_ns;
    }
    trace_store_times(at, ns, sources, error_ns);
}

static void store_steps(const struct recorder_entry *entry)
{
    const struct event_record *record = entry->record;
    if (!record->spans) {
        store_times(entry->step_times, &record->times);
        return;
    }
    const struct member *step = record->spans->members;
    for (size_t i = 0; step && i < entry->step_count; i++, step = step->next)
        store_times(entry->step_times + i * TRACE_TIMES_SIZE, &step->times);
}

/* Gives the command's status, and settles its record unless that is positive. */
static cl_int poll_entry(struct recorder_entry *entry)
{
    struct event_record *record = entry->record;
    enum outcome outcome = record_resolve(record, false);
    if (outcome < OUTCOME_TIMED)
        return CL_QUEUED;
    uint8_t *result = entry->bytes + RECORD_RESULT;
    cl_int status = outcome == OUTCOME_TIMED ? CL_COMPLETE : record_error(record);
    if (status != CL_COMPLETE)
        trace_store(result, TRACE_STATUS_SIZE, (uint32_t)status);
    else if (entry->bytes[0] == TRACE_COMMAND)
        store_times(result, &record->times);
    if (status == CL_COMPLETE && entry->step_count)
        store_steps(entry);
    trace_publish(entry->bytes + RECORD_STATE, status == CL_COMPLETE ? TRACE_DONE : TRACE_FAILED);
    return status;
}

/* One queue's entries, taken off it for the length of a collection. */
struct collection {
    struct entry_list unseen;
    struct entry_list followers;
    struct entry_list missed;
    struct entry_list settled;
    /* Settled too, but each still holds an event. */
    struct entry_list spent;
    size_t spent_count;
    bool saw_failure;
};

/* `misses_left` is at least 1, so entries stay unseen only behind one that was missed. */
static void collect_entries(struct collection *collection, size_t misses_left)
{
    while (collection->unseen.first && misses_left > 0) {
        struct recorder_entry *entry = collection->unseen.first;
        collection->unseen.first = entry->next;
        atomic_store_explicit(&recorder.collection_position, entry, memory_order_relaxed);
        uint8_t phase = atomic_load_explicit(&entry->phase, memory_order_acquire);
        if (phase == ENTRY_FOLLOWER) {
            entry_list_append(&collection->followers, entry);
            continue;
        }
        cl_int status = phase == ENTRY_WATCHED   ? poll_entry(entry)
                        : phase == ENTRY_IN_CALL ? CL_QUEUED
                                                 : CL_COMPLETE;
        if (status > CL_COMPLETE) {
            entry_list_join(&collection->missed, &collection->followers);
            entry_list_append(&collection->missed, entry);
            misses_left--;
            continue;
        }
        entry_list_append(phase == ENTRY_WATCHED ? &collection->spent : &collection->settled,
                          entry);
        collection->spent_count += phase == ENTRY_WATCHED;
        /* A failure may have cancelled the followers, so they stay unfinished. */
        collection->saw_failure |= status < 0 && status != CL_PROFILING_INFO_NOT_AVAILABLE;
        if (phase == ENTRY_SETTLED || !collection->followers.first)
            continue;
        for (struct recorder_entry *ran = collection->followers.first; ran; ran = ran->next)
            if (!collection->saw_failure || (phase == ENTRY_WATCHED && status == CL_COMPLETE))
                trace_publish(ran->bytes + RECORD_STATE, TRACE_DONE);
        entry_list_join(&collection->settled, &collection->followers);
    }
    entry_list_join(&collection->missed, &collection->followers);
}

/* Out of order, the next collection begins with the entries that this one did not get to. */
static void put_back(struct recorder_queue *queue, struct collection *collection)
{
    struct entry_list pending = {0};
    if (!queue->out_of_order)
        entry_list_join(&pending, &collection->missed);
    entry_list_join(&pending, &collection->unseen);
    entry_list_join(&pending, &queue->pending);
    entry_list_join(&pending, &collection->missed);
    queue->pending = pending;
}

static void destroy_all(const struct entry_list *list)
{
    for (struct recorder_entry *entry = list->first, *after = NULL; entry; entry = after) {
        after = entry->next;
        recorder_entry_destroy(entry);
    }
}

/* Needs the lock, and drops it while it asks the driver. Gives the next busy queue. */
static struct recorder_queue *collect_queue(struct recorder_queue *queue, size_t misses)
{
    struct collection collection = {.unseen = queue->pending, .saw_failure = queue->saw_failure};
    queue->pending.first = NULL;
    lock_drop(&recorder.lock);
    collect_entries(&collection, queue->out_of_order || misses == EVERY_ENTRY ? misses : 1);
    lock_take(&recorder.lock);

    queue->saw_failure = collection.saw_failure;
    if (collection.missed.first)
        put_back(queue, &collection);
    destroy_all(&collection.settled);
    entry_list_join(&recorder.spent, &collection.spent);
    recorder.spent_count += collection.spent_count;

    struct recorder_queue *next = queue->next;
    if (!queue->pending.first) {
        DL_DELETE2(recorder.busy_queues, queue, previous, next);
        recorder.busy_queue_count--;
        queue->busy = false;
        if (queue->released)
            free(queue);
    }
    return next;
}

size_t recorder_settle(size_t misses)
{
    lock_take(&recorder.lock);
    recorder.commands_since_collection = 0;
    for (struct recorder_queue *queue = recorder.busy_queues; queue;)
        queue = collect_queue(queue, misses);
    lock_drop(&recorder.lock);
    return recorder.spent_count;
}

void recorder_release_spent(void)
{
    for (struct recorder_entry *entry = recorder.spent.first; entry; entry = entry->next) {
        atomic_store_explicit(&recorder.collection_position, entry, memory_order_relaxed);
        record_release(entry->record);
    }
    lock_take(&recorder.lock);
    destroy_all(&recorder.spent);
    lock_drop(&recorder.lock);
    recorder.spent.first = NULL;
    recorder.spent_count = 0;
}
