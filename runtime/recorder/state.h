/* What the recorder's files share. Each calls only those whose sections come before its own. */
#ifndef CLTICK_RUNTIME_RECORDER_STATE_H
#define CLTICK_RUNTIME_RECORDER_STATE_H

#include "runtime/os/lock.h"
#include "runtime/recorder/recorder.h"
#include "runtime/trace/writer.h"

#include <utlist.h>

enum entry_phase {
    /* Its thread is still in the call, and owns it. */
    ENTRY_IN_CALL,
    /* Its event record tells when it ends. */
    ENTRY_WATCHED,
    /* A launch that sampling skipped, with no event: it has ended once a later entry has. */
    ENTRY_FOLLOWER,
    /* A clFinish that returned: everything before it has ended. */
    ENTRY_FINISH,
    /* Nothing more will be learnt about it. */
    ENTRY_SETTLED
};

/* A record that is still to be filled in. */
struct recorder_entry {
    struct recorder_entry *next;
    uint8_t *bytes;
    struct trace_chunk *chunk;
    struct event_record *record;
    uint64_t began;
    uint8_t *step_times;
    uint16_t step_count;
    bool blocks;
    bool collection_due; /* of a command */
    bool is_listed; /* of a clFinish that is on its queue's list, as proof that followers ran */
    _Atomic uint8_t phase;
};

struct entry_list {
    struct recorder_entry *first;
    struct recorder_entry *last;
};

/* Guarded by recorder.lock. */
struct recorder_queue {
    /* Its number in the recording, which holds while `generation` is the recorder's. */
    uint64_t number;
    unsigned generation;
    bool out_of_order;
    bool released;
    /* A failure may cancel later commands, so they can no longer be taken to have run. */
    bool saw_failure;
    /* How many of its latest commands in a row have no event. */
    unsigned followers;
    /* A busy queue is on the list of them, and only a collection takes it off. */
    bool busy;
    struct recorder_queue *previous;
    struct recorder_queue *next;
    struct entry_list pending;
    cl_uint vendor;
    uint64_t device_number;
    char device_name[];
};

/* A name that commands share. Guarded by recorder.lock. */
struct recorder_operation {
    uint64_t number;
    /* For sampling. */
    uint64_t launches;
    uint32_t place_in_block;
    uint32_t chosen_place;
};

/* Everything is guarded by `lock`, under which the driver is never called. */
struct recorder {
    struct lock lock;
    /* Counts from 1, and goes up in a forked child, which records as a process of its own. */
    unsigned generation;
    const char *path;
    bool joined;
    bool paused;
    uint32_t sample;
    uint64_t random;
    uint64_t command_count;
    uint64_t thread_count;
    uint64_t queue_count;
    struct recorder_queue *busy_queues;
    size_t busy_queue_count;
    /* A collection is due after `collection_interval` commands, and as many more as there are busy
     * queues. */
    size_t commands_since_collection;
    size_t collection_interval;
    struct recorder_entry *free_entries;
    struct trace_writer writer;
    /* Not guarded: changes while a collection makes progress. */
    _Atomic(const void *) collection_position;
};

/* A thread's number in the recording, which holds while `generation` is the recorder's. */
struct recorder_thread {
    uint64_t number;
    unsigned generation;
};

extern INTERNAL struct recorder recorder;
extern INTERNAL _Thread_local struct recorder_thread recorder_thread;

static inline void entry_list_append(struct entry_list *list, struct recorder_entry *entry)
{
    entry->next = NULL;
    *(list->first ? &list->last->next : &list->first) = entry;
    list->last = entry;
}

/* ---- process.c: these need the lock ---------------------------------------------------------- */

void recorder_join(void);
void recorder_write_moment(enum trace_kind kind);
__attribute__((cold)) void recorder_define_thread(void);

/* Reserves a record of a few numbers and `text`. Gives where its fields start, or NULL. */
uint8_t *recorder_begin_record(const char *text);

/* Call before this thread writes a record. Gives its number, or 0 when nothing is recorded. */
static inline uint64_t recorder_prepare_thread(void)
{
    if (recorder_thread.generation != recorder.generation)
        recorder_define_thread();
    return recorder.paused || recorder.writer.error ? 0 : recorder_thread.number;
}

/* ---- names.c: these need the lock, and give NULL once the recorder has stopped --------------- */

struct recorder_operation *recorder_label_operation(enum trace_class class, const char *label);
struct recorder_operation *recorder_type_operation(cl_command_type type);

/* Drops the lock for a while if it has to ask the driver about the kernel. */
struct recorder_operation *recorder_kernel_operation(cl_kernel kernel);

uint64_t recorder_device_number(cl_device_id device);
void recorder_names_forget(void);

/* ---- pending.c ------------------------------------------------------------------------------- */

/* These four need the lock. */

__attribute__((cold)) bool recorder_add_free_entries(void);

/* An entry for the reserved record at `bytes`. That may be NULL, and so may the result. */
static inline struct recorder_entry *recorder_entry_create(uint8_t *bytes)
{
    if (!recorder.free_entries && !recorder_add_free_entries())
        return NULL;
    struct recorder_entry *entry = recorder.free_entries;
    recorder.free_entries = entry->next;
    entry->bytes = bytes;
    entry->chunk = bytes ? trace_writer_pin(&recorder.writer) : NULL;
    entry->began = host_now();
    return entry;
}

static inline void recorder_entry_destroy(struct recorder_entry *entry)
{
    if (entry->chunk)
        trace_chunk_unpin(entry->chunk);
    LL_PREPEND(recorder.free_entries, entry);
}

/* From then on a collection destroys it, once it has left ENTRY_IN_CALL and is settled. */
static inline void recorder_entry_append(struct recorder_queue *queue, struct recorder_entry *entry)
{
    atomic_store_explicit(&entry->phase, ENTRY_IN_CALL, memory_order_relaxed);
    entry_list_append(&queue->pending, entry);
    if (!queue->busy) {
        queue->busy = true;
        recorder.busy_queue_count++;
        DL_PREPEND2(recorder.busy_queues, queue, previous, next);
    }
}

/* Stores how long the entry's call took, then its state. */
static inline void recorder_entry_returned(struct recorder_entry *entry, enum trace_state state)
{
    trace_store_span(entry->bytes + RECORD_CALL_SPAN, host_now() - entry->began);
    trace_publish(entry->bytes + RECORD_STATE, (uint8_t)state);
}

#define EVERY_ENTRY SIZE_MAX

/* One collection: fills in the records of commands that have ended. On an out-of-order queue it
 * gives up after `misses` pending ones, and goes on from there next time, so that its cost does not
 * grow with the backlog. Only one thread at a time may call it, without the lock. */
void recorder_settle(size_t misses);

/* ---- collector.c ----------------------------------------------------------------------------- */

/* Wakes the recorder's thread, or collects here if that thread has fallen behind. */
void recorder_collect_soon(void);

/* Needs the lock. Starts the recorder's thread, and sets its pace. */
void recorder_collector_add_queue(const struct recorder_queue *queue);
void recorder_collector_forget(void);

/* ---- recorder.c: these need the lock --------------------------------------------------------- */

__attribute__((cold)) void recorder_define_queue(struct recorder_queue *queue);

/* As recorder_prepare_thread, for a record about `queue`, which may be NULL. */
static inline uint64_t recorder_prepare(struct recorder_queue *queue)
{
    uint64_t thread = recorder_prepare_thread();
    if (queue && queue->generation != recorder.generation)
        recorder_define_queue(queue);
    return thread;
}

#endif
