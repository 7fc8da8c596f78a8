/* Host arrays, staged for the device for one blocking call. The CPU engine works on the memory
 * itself; for the others it is copied to buffers, and back. Only the result's bytes are ever
 * written, since other threads may be writing those between and behind them. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_MEMORY_HOST_ARRAYS_H
#define CLTICK_RUNTIME_PRIMITIVES_MEMORY_HOST_ARRAYS_H

#include "runtime/primitives/memory/scratch.h"
#include "runtime/primitives/memory/transfer.h"

/* A stretch of host memory under one buffer. Arrays that share bytes share a range. */
struct host_range {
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

/* What a queue keeps from one blocking call to the next. */
struct host_store {
    /* One for each range, in the order of host_arrays.list. */
    struct scratch_buffer copies[JOB_MAX_VIEWS];
    struct staging staging;
    /* Whether the device works on the very memory of a CL_MEM_USE_HOST_PTR buffer, once probed. */
    bool is_probed, shares_memory;
};

/* Takes NULL too. */
void host_store_destroy(struct host_store *store);

struct host_arrays {
    /* The caller sets these. The store may be NULL; one that is made is the caller's too. */
    cl_command_queue queue;
    bool out_of_order;
    struct job *job;
    struct host_store *store;

    /* The earlier commands were not cancelled, so the call may have enqueued its own. */
    bool has_turn;
    size_t count;
    struct host_range list[JOB_MAX_VIEWS];
};

/* Gives the job's host arrays buffers, with their contents. It may wait for the queue, and fails if
 * a command that it waits for is cancelled. Whatever it returns, host_arrays_finish must follow. */
cl_int host_arrays_stage(struct host_arrays *arrays);

/* Waits for the queue and, if `status` is success, brings the results back. Gives the outcome. */
cl_int host_arrays_finish(struct host_arrays *arrays, cl_int status);

#endif
