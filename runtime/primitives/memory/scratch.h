/* A queue's scratch memory, in slots. Calls that might run at once get different slots.
 *
 * An in-order queue has one slot, and as a rule its own order keeps the calls apart. Where that
 * does not hold, the slot keeps the events of its launches, and a call that takes it waits for the
 * last. That wait alone makes sharing right. Knowing that a call follows another only shows that
 * the wait holds nothing up. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_MEMORY_SCRATCH_H
#define CLTICK_RUNTIME_PRIMITIVES_MEMORY_SCRATCH_H

#include "runtime/primitives/job/job.h"

struct scratch_buffer {
    cl_mem buffer;
    size_t size;
    bool used;
};

static inline cl_mem scratch_use(struct scratch_buffer *scratch)
{
    scratch->used = true;
    return scratch->buffer;
}

/* Makes the buffer at least this large, without keeping its contents. */
cl_int scratch_grow(struct scratch_buffer *scratch, const struct job *job, size_t needed);

void scratch_release(struct scratch_buffer *scratch);

struct scratch {
    struct scratch_buffer status[STATUS_FORMS], work[JOB_WORK_BUFFERS];
    /* The last epoch that tagged each status buffer. Each launch takes the next. */
    cl_uint epochs[STATUS_FORMS];
    /* The launches that may still use the slot, oldest first. */
    struct scratch_launch *launches;
    /* Others may too, that have no events. */
    bool has_unseen_launches;
    /* The pool's number for the last call that used the slot, and for the last that followed it. */
    size_t user, follower;
    /* The queue's count of barriers at that use. */
    unsigned barriers;
    struct scratch *prev, *next;
};

enum { SCRATCH_LINKS = 128 };

/* Zeros are an empty pool. */
struct scratch_pool {
    struct scratch *slots;
    size_t slot_count, call_count, link_count;
    /* A ring of the latest calls' events, each with a slot whose `user` ends no later. The events
     * are not retained: by the time that an address is reused, that user has ended too. */
    struct scratch_link {
        cl_event event;
        struct scratch *slot;
        size_t user;
    } links[SCRATCH_LINKS];
};

/* A call's place in its queue. */
struct scratch_order {
    bool out_of_order;
    struct call_outlook outlook;
    cl_uint wait_count;
    const cl_event *wait_list;
};

/* Whether a call that uses scratch must give its launches' events to scratch_note_call. After a
 * cancelled command, PoCL starts the next one of an in-order queue while earlier ones still run. */
static inline bool scratch_needs_events(const struct job *job, const struct scratch_order *order)
{
    return order->out_of_order ||
           (order->outlook.risk != CALL_RISK_NONE && !(job->device->traits & DRIVER_KEEPS_ORDER));
}

/* Finds or makes a slot that is large enough. The job must wait for `after`, unless that is NULL.
 */
cl_int scratch_take(struct scratch_pool *pool, const struct job *job,
                    const struct scratch_order *order, struct scratch **result, cl_event *after);

/* Notes a call that was enqueued, wholly or in part. Any of its `slot`, the events of its
 * `launches` (a list that ends in NULL) and the program's `event` may be NULL. */
void scratch_note_call(struct scratch_pool *pool, const struct scratch_order *order,
                       struct scratch *slot, const cl_event *launches, cl_event event);

/* Lets go of the events of launches that have ended. */
void scratch_forget_ended(struct scratch *slots);

void scratch_release_all(struct scratch_pool *pool);

#endif
