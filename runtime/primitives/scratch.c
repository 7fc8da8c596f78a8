#include "runtime/primitives/scratch.h"

#include "runtime/driver.h"

#include <stdlib.h>
#include <utlist.h>

/* Slots are tried oldest first, and only a few, so that a call's cost does not grow with the
 * number in flight. */
enum { SLOTS_TRIED = 4 };

enum { MIN_BUFFER_BYTES = 16384 };

/* A status word's tag is twice the epoch, plus a bit. */
static const cl_uint max_epoch = CL_INT_MAX;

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

static void slot_forget_events(struct scratch *slot)
{
    for (size_t e = 0; e < CALL_MAX_STEPS && slot->events[e]; e++) {
        driver.clReleaseEvent(slot->events[e]);
        slot->events[e] = NULL;
    }
}

static bool slot_is_idle(const struct scratch *slot)
{
    /* Every launch counts: after a failure, a later one can end while an earlier one runs. */
    for (size_t e = 0; e < CALL_MAX_STEPS && slot->events[e]; e++) {
        cl_int state = CL_QUEUED;
        if (driver_event_progress(slot->events[e], &state) || state > CL_COMPLETE)
            return false;
    }
    return true;
}

static struct scratch *pool_find_idle(struct scratch **pool)
{
    const struct scratch *first = *pool;
    for (int tried = 0; *pool && tried < SLOTS_TRIED && (!tried || *pool != first); tried++) {
        struct scratch *slot = *pool;
        *pool = slot->next;
        if (slot_is_idle(slot))
            return slot;
    }
    return NULL;
}

cl_int scratch_take(struct scratch **pool, const struct job *job, struct scratch **result)
{
    struct scratch *slot = pool_find_idle(pool);
    if (!slot) {
        slot = calloc(1, sizeof *slot);
        if (!slot)
            return error_set(CL_OUT_OF_HOST_MEMORY, "%s: no memory for scratch", job->label);
        CDL_APPEND(*pool, slot);
    }
    slot_forget_events(slot);
    if (slot->epoch > max_epoch - CALL_MAX_STEPS) {
        scratch_release(&slot->status);
        slot->epoch = 0;
    }
    *result = slot;
    cl_int status = buffer_grow(&slot->status, job, job->status_bytes, 8, true);
    return status ? status : scratch_grow(&slot->work, job, job->work_bytes);
}

void scratch_release_all(struct scratch **pool)
{
    while (*pool) {
        struct scratch *slot = *pool;
        CDL_DELETE(*pool, slot);
        slot_forget_events(slot);
        scratch_release(&slot->status);
        scratch_release(&slot->work);
        free(slot);
    }
}
