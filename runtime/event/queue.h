/* What the event core keeps for a command queue. A queue is tracked if a door saw it created. */
#ifndef CLTICK_RUNTIME_EVENT_QUEUE_H
#define CLTICK_RUNTIME_EVENT_QUEUE_H

#include "runtime/event/activity.h"
#include "runtime/internal.h"
#include "runtime/time/probe.h"

struct event_record;
struct range;
struct recorder_queue;

/* Which of a queue's commands take the submit path. The others go straight down. */
enum interception { INTERCEPT_NONE, INTERCEPT_EVENTS, INTERCEPT_ALL };

struct queue {
    atomic_uchar interception;
    activity enqueues;
    /* How many barriers without a wait list the program has enqueued. */
    atomic_uint barriers;
    atomic_size_t references;

    /* Constant once the queue is tracked. */
    cl_command_queue handle;
    struct context_device target;
    struct timed_device *device;
    cltick_door door;
    struct recorder_queue *recorder;
    /* With profiling forced on: the property list that the program gave. */
    cl_queue_properties *given_properties;
    size_t given_size;

    /* Change only through clSetCommandQueueProperty, which is not thread-safe. */
    bool out_of_order;
    bool profiles;
    bool hides_profiling;

    /* Keeps a command next to its timing marker where the host's clock times them. Recursive, since
     * a driver may run the program's callbacks inside an enqueue. */
    os_mutex order_lock;
    _Atomic(cl_mem) marker_buffer;
    /* The record that was checked last, which is only compared, and the driver's END for it. */
    _Atomic(const void *) last_checked;
    _Atomic cl_ulong last_checked_end;

    os_mutex range_lock;
    _Atomic(struct range *) innermost_range;

    /* Guarded by the tables' lock. Records whose completion has yet to be noted are numbered and
     * listed in `unseen`, oldest first. */
    size_t program_references;
    _Atomic uint64_t last_number;
    struct event_record *unseen;
};

/* Slots are never freed, so that every enqueue can look its queue up without a lock. */
struct queue_slot {
    _Atomic(cl_command_queue) handle;
    struct queue *queue;
    struct queue_slot *next;
};

enum { QUEUE_BUCKET_BITS = 10 };
extern INTERNAL _Atomic(struct queue_slot *) queue_buckets[1 << QUEUE_BUCKET_BITS];

/* Handles are aligned, so their low bits say little: multiply, and keep the high ones. */
static inline uint32_t handle_hash(const void *handle)
{
    return (uint32_t)(((uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15U) >> 32);
}

static inline _Atomic(struct queue_slot *) *queue_bucket(cl_command_queue handle)
{
    return &queue_buckets[handle_hash(handle) >> (32 - QUEUE_BUCKET_BITS)];
}

/* NULL for a queue that is not tracked. Valid while the program holds the queue. */
static inline struct queue *queue_find(cl_command_queue handle)
{
    struct queue_slot *slot = atomic_load_explicit(queue_bucket(handle), memory_order_acquire);
    while (slot && atomic_load_explicit(&slot->handle, memory_order_acquire) != handle)
        slot = slot->next;
    return slot ? slot->queue : NULL;
}

static inline enum interception queue_interception(const struct queue *queue)
{
    return queue ? atomic_load_explicit(&queue->interception, memory_order_relaxed)
                 : INTERCEPT_NONE;
}

static inline bool queue_shows_times(const struct queue *queue)
{
    return queue->profiles && !queue->hides_profiling;
}

static inline bool queue_is_host_timed(const struct queue *queue)
{
    return queue->profiles &&
           (atomic_load_explicit(&queue->device->methods[COMMAND_KERNEL], memory_order_relaxed) &
            METHOD_HOST);
}

/* Gives a new state, with one reference, that is not tracked. */
cl_int queue_describe(cl_command_queue handle, struct queue **queue);

static inline void queue_retain(struct queue *queue)
{
    atomic_fetch_add_explicit(&queue->references, 1, memory_order_relaxed);
}

void queue_release(struct queue *queue);

/* Call after a change to the queue's properties or ranges. */
void queue_update_interception(struct queue *queue);

/* Makes the state findable, and takes over its reference, unless memory has run out. */
bool queue_track(struct queue *queue);

void queue_retained_by_program(cl_command_queue handle);

/* If that was the program's last reference, stops tracking the queue and hands over its state. */
struct queue *queue_released_by_program(cl_command_queue handle);

/* The buffer that the queue's timing markers copy within; NULL if it cannot be made. */
cl_mem queue_marker_buffer(struct queue *queue);

/* Lets go of what would keep the context alive. */
void queue_close(struct queue *queue);

/* A context, retained, in which the program has a queue on the device; NULL if there is none. */
cl_int queue_borrow_context(const struct timed_device *device, struct context_device *target);

#endif
