/* What is kept between calls: programs for each context; kernels and scratch for each queue. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_CACHES_H
#define CLTICK_RUNTIME_PRIMITIVES_CACHES_H

#include "runtime/os/lock.h"
#include "runtime/primitives/check/waiter.h"
#include "runtime/primitives/compile/kernel_set.h"
#include "runtime/primitives/memory/host_arrays.h"

struct context_cache;

struct queue_cache {
    /* Constant, but that a call with the cache locked may change the device's target and shapes. */
    cl_command_queue queue;
    cl_command_queue_properties properties;
    cl_context context;
    struct device device;
    struct context_cache *programs;
    /* No door will report this queue's release, so the cache holds a reference to it. */
    bool retains_queue;

    /* Guarded by the registry's lock. */
    UT_hash_handle hh;
    size_t references;
    struct queue_cache *next_dropped;

    /* Held for a whole call, which keeps its launches together on an in-order queue. */
    os_mutex lock;
    struct kernel_set *kernel_sets;
    struct scratch_pool scratch;
    /* For check/, which makes them when it first needs them. */
    struct side_queue {
        cl_command_queue queue;
        cl_program program;
        struct waiter *probe;
    } side;
    /* NULL until a blocking call leaves one, and while another has taken it. */
    struct host_store *_Atomic host_store;
};

/* Gives a reference to the queue's cache, which closing returns. */
cl_int queue_cache_open(cl_command_queue queue, struct queue_cache **cache);

void queue_cache_close(struct queue_cache *cache);

/* With the cache locked: the kernels of the job's program, built if need be. They live as long as
 * the cache. */
cl_int queue_cache_kernels(struct queue_cache *cache, const struct job *job,
                           const struct kernel_set **result);

#endif
