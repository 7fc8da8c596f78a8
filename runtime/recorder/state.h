/* What the recorder's files share. Each calls only those whose sections come before its own. */
#ifndef CLTICK_RUNTIME_RECORDER_STATE_H
#define CLTICK_RUNTIME_RECORDER_STATE_H

#include "runtime/os/lock.h"
#include "runtime/os/stack.h"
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
    struct recorder_operation *operation;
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
    cl_device_id device;
    cl_uint vendor;
    cl_uint compute_units;
    uint64_t device_number;
    char device_name[];
};

/* Calls that probably come from one line. stacks.c explains. Guarded by recorder.lock. */
struct recorder_caller {
    uint64_t calls;
    uint32_t stack;
    uint32_t to_skip;
    /* Not 0 for some samples after one whose stack differed from the one before. */
    int doubt;
    /* From its first call, or NULL. */
    struct stack_mark *marks;
};

/* A name that commands or calls share. Guarded by recorder.lock. */
struct recorder_operation {
    uint64_t number;
    struct recorder_caller *latest_caller;
    uintptr_t latest_depth;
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
    struct recorder_operation *calls[TRACE_CALL_COUNT];
    /* Tables: see table.h. */
    struct recorder_node *operations, *kernels, *programs, *devices;
    struct recorder_node *modules, *stacks, *callers, *objects;
    /* Settled entries that still hold their events. Only the collecting thread uses these two. */
    struct entry_list spent;
    size_t spent_count;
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

static inline uint32_t recorder_random(void)
{
    recorder.random = recorder.random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(recorder.random >> 32);
}

enum { HOST_CALL_SIZE = RECORD_RESULT + TRACE_STATUS_SIZE + 9 * TRACE_MAX_NUMBER_SIZE };

/* Writes the fields that every host call has, and gives their end. */
static inline uint8_t *recorder_put_host_call(uint8_t *bytes, uint32_t stack, uint64_t time,
                                              uint64_t queue,
                                              const struct recorder_operation *function)
{
    trace_store(bytes + RECORD_STACK, TRACE_STACK_SIZE, stack);
    uint8_t *at =
        trace_writer_put_time(&recorder.writer, bytes + RECORD_RESULT + TRACE_STATUS_SIZE, time);
    return trace_put(trace_put(trace_put(at, recorder_thread.number), queue), function->number);
}

/* Call before this thread writes a record. Gives its number, or 0 when nothing is recorded. */
static inline uint64_t recorder_prepare_thread(void)
{
    if (recorder_thread.generation != recorder.generation)
        recorder_define_thread();
    return recorder.paused || recorder.writer.error ? 0 : recorder_thread.number;
}

/* ---- names.c: these need the lock, and give NULL once the recorder has stopped --------------- */

struct recorder_operation *recorder_operation(enum trace_class class, uint64_t identity,
                                              const char *name);

/* Drops the lock for a while if it has to ask the driver about the kernel. */
struct recorder_operation *recorder_kernel_operation(cl_kernel kernel, cl_device_id device);

uint64_t recorder_device_number(cl_device_id device);

/* A hash of its code and options. `*options` holds until the lock is dropped. */
uint64_t recorder_program_identity(cl_program program, const char **options);

/* ---- stacks.c -------------------------------------------------------------------------------- */

#define SLOW_CALL_NS MILLISECOND

uint32_t recorder_stack_slow(struct recorder_operation *operation, uintptr_t depth);

/* The number of the stack that this call probably has, or 0. Needs the lock, and may drop it for a
 * while. A slow call is sampled only among those of a like length, so a rare one is unwound. */
static inline uint32_t recorder_stack(struct recorder_operation *operation, uint64_t length_ns)
{
    uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
    if (length_ns >= SLOW_CALL_NS)
        depth = ~depth + (uintptr_t)__builtin_clzll(length_ns) / 2;
    struct recorder_caller *caller = operation->latest_caller;
    uintptr_t value;
    if (depth != operation->latest_depth || !caller->to_skip ||
        (caller->marks && stack_first_changed(caller->marks, &value)))
        return recorder_stack_slow(operation, depth);
    caller->to_skip--;
    return caller->stack;
}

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

__attribute__((cold)) void recorder_entry_was_slow(struct recorder_entry *entry,
                                                   uint64_t length_ns);

/* Without the lock: stores how long the entry's call took, then its state. */
static inline void recorder_entry_returned(struct recorder_entry *entry, enum trace_state state)
{
    uint64_t length_ns = host_now() - entry->began;
    trace_store_span(entry->bytes + RECORD_CALL_SPAN, length_ns);
    trace_publish(entry->bytes + RECORD_STATE, (uint8_t)state);
    if (length_ns >= SLOW_CALL_NS)
        recorder_entry_was_slow(entry, length_ns);
}

#define EVERY_ENTRY SIZE_MAX

/* Only one thread at a time may call the next two, and without the lock. */

/* One collection: fills in the records of commands that have ended, and gives how many of those
 * still hold an event. On an out-of-order queue it gives up after `misses` pending ones, and goes
 * on from there next time, so that its cost does not grow with the backlog. */
size_t recorder_settle(size_t misses);

/* Lets go of those events. */
void recorder_release_spent(void);

/* ---- collector.c ----------------------------------------------------------------------------- */

/* Wakes the recorder's thread, or collects here if that thread has fallen behind. */
void recorder_collect_soon(void);

/* As recorder_catch_up, but no event of a command that has ended is held afterwards. */
void recorder_let_go(void);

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
