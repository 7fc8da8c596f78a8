/* A queue's scratch memory. An in-order queue has one slot; an out-of-order queue has as many as it
 * has had calls in flight. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_SCRATCH_H
#define CLTICK_RUNTIME_PRIMITIVES_SCRATCH_H

#include "runtime/primitives/job.h"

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
    struct scratch_buffer status, work;
    /* The last epoch that tagged `status`. Each launch takes the next. */
    cl_uint epoch;
    /* On an out-of-order queue: the launches that may still use the slot. */
    cl_event events[CALL_MAX_STEPS];
    struct scratch *prev, *next;
};

/* Finds or makes a slot in the list `pool` that the job may use at once and that is large enough.
 */
cl_int scratch_take(struct scratch **pool, const struct job *job, struct scratch **result);

void scratch_release_all(struct scratch **pool);

#endif
