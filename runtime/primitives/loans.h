/* Host arrays, lent to the device for one blocking call. The CPU class works on the memory itself;
 * for the others it is copied to buffers, and back. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_LOANS_H
#define CLTICK_RUNTIME_PRIMITIVES_LOANS_H

#include "runtime/primitives/scratch.h"

/* A stretch of host memory under one buffer. Arrays that share bytes share a loan. */
struct loan {
    uintptr_t first, end;
    size_t alignment;
    bool read, written;
    /* If not 0, only so many items of this size as the count says are brought back. */
    size_t counted_bytes;
    struct scratch_buffer memory;
};

struct loans {
    cl_command_queue queue;
    bool out_of_order;
    bool in_place;
    const struct view *output_count;
    size_t count;
    struct loan list[JOB_MAX_VIEWS];
};

/* Gives the job's host arrays buffers, with their contents. Buffers for copies are taken out of
 * `spares`, which has JOB_MAX_VIEWS. Whatever it returns, the two functions below must follow. */
cl_int loans_open(struct loans *loans, struct job *job, struct scratch_buffer *spares);

/* Waits for the queue and, if `status` is success, brings the results back. Gives the outcome. */
cl_int loans_settle(const struct loans *loans, cl_int status);

/* Puts buffers back among the spares, or releases them. */
void loans_close(struct loans *loans, struct scratch_buffer *spares);

#endif
