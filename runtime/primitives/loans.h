/* Host arrays, lent to the device for one blocking call. The CPU class works on the memory itself;
 * for the others it is copied to buffers, and back. Only the result's bytes are ever written, since
 * other threads may be writing those between and behind them. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_LOANS_H
#define CLTICK_RUNTIME_PRIMITIVES_LOANS_H

#include "runtime/primitives/scratch.h"
#include "runtime/primitives/transfer.h"

/* A stretch of host memory under one buffer. Arrays that share bytes share a loan. */
struct loan {
    uintptr_t first, end;
    size_t alignment;
    bool read, written;
    /* The host cannot tell which bytes an output writes. */
    bool has_gaps;
    /* The smallest component of its arrays. */
    size_t unit_bytes;

    bool is_copy;
    cl_mem buffer;
    /* For a copy with gaps: see struct transfer. */
    char *snapshot;
};

/* What a queue keeps from one blocking call to the next. Loan l is copied to copies[l]. */
struct loan_store {
    struct scratch_buffer copies[JOB_MAX_VIEWS];
    struct staging staging;
    /* Whether the device works on the very memory of a CL_MEM_USE_HOST_PTR buffer, once probed. */
    bool is_probed, shares_memory;
};

/* Takes NULL too. */
void loan_store_destroy(struct loan_store *store);

struct loans {
    /* The caller sets these. The store may be NULL; one that is made is the caller's too. */
    cl_command_queue queue;
    bool out_of_order;
    struct job *job;
    struct loan_store *store;

    /* The earlier commands were not cancelled, so the call may have enqueued its own. */
    bool has_turn;
    size_t count;
    struct loan list[JOB_MAX_VIEWS];
};

/* Gives the job's host arrays buffers, with their contents. It may wait for the queue, and fails if
 * a command that it waits for is cancelled. Whatever it returns, loans_close must follow. */
cl_int loans_open(struct loans *loans);

/* Waits for the queue and, if `status` is success, brings the results back. Gives the outcome. */
cl_int loans_close(struct loans *loans, cl_int status);

#endif
