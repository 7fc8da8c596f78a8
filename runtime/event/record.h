/* An event record: what is known about one command's event, and in the end its five times.
 *
 * A record owns one of the driver's references to its event, and the program's first reference is
 * that same one. So the count that the program sees is what it would be without cltick. */
#ifndef CLTICK_RUNTIME_EVENT_RECORD_H
#define CLTICK_RUNTIME_EVENT_RECORD_H

#include "runtime/event/queue.h"
#include "runtime/event/span_set.h"
#include "runtime/os/thread.h"
#include "runtime/recorder/recorder.h"

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = handle_hash(*(const cl_event *)(key)))
#define HASH_KEYCMP(a, b, length) (*(const cl_event *)(a) != *(const cl_event *)(b))
#include <uthash.h>

/* What is gathered about a command whose times are not simply the driver's. */
struct timing_state {
    /* These start as zeros. Only METHOD_LEAD gives a command timing markers. */
    struct event_record *lead;
    struct event_record *trail;
    cl_ulong gap_ns; /* how far from the command they may lie */
    bool disturbed;  /* another thread's command may have come between */
    bool is_marker;  /* it is itself a timing marker */
    cl_ulong queued_by_timer;
    _Atomic cl_ulong ended; /* the host's time in a callback at its end */
    _Atomic cl_ulong seen;  /* the host's time when it was first known to be over */
    /* Not 0 while it is in the queue's `unseen` list. Under the tables' lock, as are the links. */
    uint64_t number;
    cl_event follower; /* that of `next` when it left the list; not held */

    struct queue *queue;
    cl_ulong enqueued; /* host time */
    /* The queue's last number before this enqueue: those commands are certainly earlier. */
    uint64_t horizon;
    struct event_record *previous;
    struct event_record *next;
};

struct event_record {
    cl_event event;
    struct timed_device *device;
    uint64_t recorder_id;
    /* For a primitive of one kernel: its child span's label. */
    const char *step_label;
    /* For a primitive of several, or a range: what the times span. */
    struct span_set *spans;

    /* The program counts as one, however many references it has. */
    atomic_uint references;
    unsigned program_references; /* under the tables' lock */
    unsigned short method;
    unsigned char kind; /* an enum command_class */
    bool is_hidden;     /* as far as the program knows, the queue does not profile */
    bool is_listed;     /* in the table of events */

    atomic_uchar outcome;
    struct times times; /* once the outcome is OUTCOME_TIMED */

    UT_hash_handle hh;
    struct timing_state timing[1]; /* set only if `method` is not 0 */
};

/* A record with one reference and no event yet; NULL when memory has run out. */
struct event_record *record_create(struct queue *queue, enum command_class kind, unsigned method);

static inline struct event_record *record_retain(struct event_record *record)
{
    atomic_fetch_add_explicit(&record->references, 1, memory_order_relaxed);
    return record;
}

/* Accepts NULL. */
void record_release(struct event_record *record);

/* Releases the members of a set that no record has taken over, and frees it. */
void record_release_set(struct span_set *set);

/* Stores a final outcome, unless another thread came first. Gives the one that holds. */
static inline enum outcome record_settle(struct event_record *record, enum outcome outcome,
                                         const struct times *times)
{
    if (outcome < OUTCOME_TIMED)
        return outcome;
    unsigned char known = OUTCOME_PENDING;
    if (atomic_compare_exchange_strong(&record->outcome, &known, OUTCOME_BEING_WRITTEN)) {
        if (outcome == OUTCOME_TIMED)
            record->times = *times;
        atomic_store_explicit(&record->outcome, (unsigned char)outcome, memory_order_release);
        return outcome;
    }
    for (; known == OUTCOME_BEING_WRITTEN; known = record->outcome)
        thread_yield();
    return known;
}

/* Turns a reference of the caller's into the program's, and gives the event. */
cl_event record_hand_out(struct event_record *record);

/* The record of an event that the program holds, or NULL. */
struct event_record *record_find(cl_event event);

/* The recorder's id for an event that the program holds; 0 for any other, valid or not. */
uint64_t record_recorder_id(cl_event event);

/* Call the next three under the tables' lock. */
void record_leave_unseen(struct event_record *record);
void record_list(struct event_record *record);
struct event_record *record_find_locked(cl_event event);

/* clRetainEvent and clReleaseEvent. */
cl_int record_retain_event(cl_event event);
cl_int record_release_event(cl_event event);

#endif
