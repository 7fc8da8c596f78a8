/* Something to time on a job: cltick, a floor, or a peer. */
#ifndef CLTICK_BENCH_CONTENDER_H
#define CLTICK_BENCH_CONTENDER_H

#include "bench/job.h"

enum contender_kind { OWN, FLOOR, EMPTY_LAUNCH, OPENCL_PEER, HOST_PEER, CUDA_PEER };

struct contender {
    const char *name;
    enum contender_kind kind;
    /* Gives the state for the calls below, or NULL if it has nothing for this job. The job is the
     * contender's own copy: it may move an output's view, or clear the type of an output that it
     * gives some other way. */
    void *(*open)(struct job *job);
    /* Does the job and waits for it. Stores a device time if the job wants one and it has one.
     * Returns NULL, or why it failed. */
    const char *(*run)(void *state, double *device_ns);
    void (*close)(void *state);
    /* Only for one that keeps the arrays in memory of its own. */
    uint64_t (*digest)(void *state, enum role role);
    const char *version; /* or NULL */
};

/* A peer is a module, cltick-bench-NAME.so, that exports this. */
extern const struct contender bench_peer;

extern const struct contender own_contender;

/* The scratch that cltick's call needs, given own_contender's state. */
size_t own_scratch_bytes(void *state);

#endif
