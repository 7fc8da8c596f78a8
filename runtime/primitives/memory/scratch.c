#include "runtime/primitives/memory/scratch.h"

#include "runtime/driver.h"

#include <stdlib.h>
#include <utlist.h>

/* Slots are tried oldest first, and only a few, so that a call's cost does not grow with the
 * number in flight. */
enum { SLOTS_TRIED = 4 };

enum { MIN_BUFFER_BYTES = 16384 };

/* A tag is twice the epoch, plus a bit, and a split one has 16 bits. */
enum { MAX_SPLIT_EPOCH = 0x7fff };

/* Calls with this much scratch between them keep a device busy, so more of them may as well queue.
 */
enum { CROWD_SLOTS = 2, CROWD_BYTES = 16 << 20 };

struct scratch_launch {
    cl_event event;
    struct scratch_launch *prev, *next;
};

void scratch_release(struct scratch_buffer *scratch)
{
    /* The driver keeps the memory until the commands that use it have ended. */
    if (scratch->buffer)
        driver.clReleaseMemObject(scratch->buffer);
    *scratch = (struct scratch_buffer){0};
}

/* Up to one part in `slack` is added, so that growing calls seldom allocate. */
static cl_int buffer_grow(struct scratch_buffer *scratch, const struct job *job, size_t needed,
                          size_t slack, bool zeroed)
{
    if (needed <= scratch->size)
        return CL_SUCCESS;
    size_t limit = job->device->max_buffer_bytes;
    if (needed > limit)
        return error_set(
            CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "count: %zu items need %zu bytes of scratch, but the device's buffers hold "
            "at most %zu",
            job->count, needed, limit);
    size_t step = size_max(power_of_two_at_most(needed) / slack, MIN_BUFFER_BYTES);
    size_t size = size_min(divide_up(needed, step) * step, limit);
    scratch_release(scratch);

    /* The zeros are copied at creation, because an enqueued fill could be cancelled. */
    void *zeros = zeroed ? calloc(size, 1) : NULL;
    cl_int status = zeroed && !zeros ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    if (!status)
        scratch->buffer = driver.clCreateBuffer(
            job->context, CL_MEM_READ_WRITE | (zeroed ? CL_MEM_COPY_HOST_PTR : 0), size, zeros,
            &status);
    free(zeros);
    if (status)
        return error_set(status, "%s: %zu bytes of scratch could not be allocated (%d)", job->label,
                         size, status);
    scratch->size = size;
    return CL_SUCCESS;
}

cl_int scratch_grow(struct scratch_buffer *scratch, const struct job *job, size_t needed)
{
    return buffer_grow(scratch, job, needed, 128, false);
}

static void slot_forget_oldest(struct scratch *slot)
{
    struct scratch_launch *oldest = slot->launches;
    DL_DELETE(slot->launches, oldest);
    driver.clReleaseEvent(oldest->event);
    free(oldest);
}

static void slot_release_status(struct scratch *slot)
{
    for (size_t form = 0; form < STATUS_FORMS; form++) {
        scratch_release(&slot->status[form]);
        slot->epochs[form] = 0;
    }
}

/* Leaves the slot's memory to whatever still uses it, which is always safe. */
static void slot_renew(struct scratch *slot)
{
    while (slot->launches)
        slot_forget_oldest(slot);
    slot_release_status(slot);
    for (size_t b = 0; b < JOB_WORK_BUFFERS; b++)
        scratch_release(&slot->work[b]);
    slot->has_unseen_launches = false;
}

static cl_int launch_progress(const struct scratch_launch *launch)
{
    cl_int progress = CL_QUEUED;
    return driver_event_progress(launch->event, &progress) ? CL_QUEUED : progress;
}

/* Every launch counts: after a failure, a later one can end while an earlier one runs. */
static bool slot_is_idle(struct scratch *slot)
{
    for (cl_int progress;
         slot->launches && (progress = launch_progress(slot->launches)) <= CL_COMPLETE;) {
        slot_forget_oldest(slot);
        /* The launches that did run may have left the counters dirty. */
        if (progress < CL_COMPLETE)
            slot_release_status(slot);
    }
    return !slot->launches;
}

/* The event behind which the slot is free, or NULL if it is free now. */
static cl_event slot_free_after(struct scratch *slot)
{
    /* The last launch is asked first. If it has ended while another has not, they ran out of order,
     * and waiting for the last would not free the slot. */
    bool last_has_ended = slot->launches && launch_progress(slot->launches->prev) <= CL_COMPLETE;
    if (slot->has_unseen_launches || (!slot_is_idle(slot) && last_has_ended))
        slot_renew(slot);
    return slot->launches ? slot->launches->prev->event : NULL;
}

/* Whether a call with this wait list starts only after the present user of the link's slot. */
static bool link_is_followed(const struct scratch_link *link, const struct scratch_order *order)
{
    if (!link->slot || link->slot->user != link->user || !order->wait_list)
        return false;
    for (cl_uint w = 0; w < order->wait_count; w++)
        if (order->wait_list[w] == link->event)
            return true;
    return false;
}

/* NULL if the call should have a new slot. */
static struct scratch *pool_choose(struct scratch_pool *pool, const struct job *job,
                                   const struct scratch_order *order)
{
    if (!order->out_of_order)
        return pool->slots;
    for (size_t l = 0; order->wait_count && l < SCRATCH_LINKS; l++)
        if (link_is_followed(&pool->links[l], order))
            return pool->links[l].slot;

    struct scratch *slot = NULL;
    for (size_t tried = 0; tried < size_min(pool->slot_count, SLOTS_TRIED); tried++) {
        slot = pool->slots;
        pool->slots = slot->next;
        if (slot->barriers != order->outlook.barriers || slot_is_idle(slot))
            return slot;
    }

    /* The call may follow the others through commands that are not ours. Even if not, it can wait
     * for one of them, unless a user event may hold that back or cancel it. */
    if (order->outlook.risk == CALL_RISK_PRESENT || pool->slot_count < CROWD_SLOTS ||
        pool->slot_count * job_scratch_bytes(job) < CROWD_BYTES)
        return NULL;
    slot = pool->slots;
    pool->slots = slot->next;
    return slot;
}

cl_int scratch_take(struct scratch_pool *pool, const struct job *job,
                    const struct scratch_order *order, struct scratch **result, cl_event *after)
{
    struct scratch *slot = pool_choose(pool, job, order);
    if (!slot) {
        slot = calloc(1, sizeof *slot);
        if (!slot)
            return error_set(CL_OUT_OF_HOST_MEMORY, "%s: no memory for scratch", job->label);
        CDL_APPEND(pool->slots, slot);
        pool->slot_count++;
    }
    if (slot->epochs[STATUS_WHOLE_TAGS] > CL_INT_MAX - CALL_MAX_STEPS ||
        slot->epochs[STATUS_SPLIT_TAGS] > MAX_SPLIT_EPOCH - CALL_MAX_STEPS)
        slot_release_status(slot);
    *after = scratch_needs_events(job, order) ? slot_free_after(slot) : NULL;
    *result = slot;
    cl_int status = CL_SUCCESS;
    for (size_t b = 0; b < JOB_WORK_BUFFERS && !status; b++)
        status = scratch_grow(&slot->work[b], job, job->work.bytes[b]);
    for (const struct job *part = job; part && !status; part = part->next)
        status = buffer_grow(&slot->status[target_status_form(&part->target)], job,
                             part->status_bytes, 8, true);
    return status;
}

static void slot_note_launch(struct scratch *slot, cl_event event)
{
    struct scratch_launch *launch = malloc(sizeof *launch);
    if (!launch || driver.clRetainEvent(event)) {
        free(launch);
        slot_renew(slot);
        return;
    }
    launch->event = event;
    DL_APPEND(slot->launches, launch);
}

static void pool_link(struct scratch_pool *pool, struct scratch *slot, cl_event event)
{
    if (slot->follower != pool->call_count)
        pool->links[pool->link_count++ % SCRATCH_LINKS] =
            (struct scratch_link){event, slot, slot->user};
    slot->follower = pool->call_count;
}

void scratch_note_call(struct scratch_pool *pool, const struct scratch_order *order,
                       struct scratch *slot, const cl_event *launches, cl_event event)
{
    pool->call_count++;
    if (slot) {
        slot->user = pool->call_count;
        slot->barriers = order->outlook.barriers;
        slot->has_unseen_launches |= !launches;
        for (; launches && *launches; launches++)
            slot_note_launch(slot, *launches);
    }
    if (!event || !order->out_of_order)
        return;
    if (slot)
        pool_link(pool, slot, event);
    for (size_t l = 0; order->wait_count && l < SCRATCH_LINKS; l++)
        if (link_is_followed(&pool->links[l], order))
            pool_link(pool, pool->links[l].slot, event);
}

void scratch_forget_ended(struct scratch *slots)
{
    struct scratch *slot = NULL;
    CDL_FOREACH(slots, slot)
    {
        (void)slot_is_idle(slot);
    }
}

void scratch_release_all(struct scratch_pool *pool)
{
    while (pool->slots) {
        struct scratch *slot = pool->slots;
        CDL_DELETE(pool->slots, slot);
        slot_renew(slot);
        free(slot);
    }
}
