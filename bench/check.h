/* Makes a job's inputs and checks its outputs, all on the device. */
#ifndef CLTICK_BENCH_CHECK_H
#define CLTICK_BENCH_CHECK_H

#include "bench/job.h"

struct checker {
    const struct device *device;
    cl_kernel fill, digest, walk;
    cl_mem results;
    void *host_results;
};

void checker_init(struct checker *checker, const struct device *device);
void checker_finish(struct checker *checker);

void checker_fill(const struct checker *checker, const struct array *array);
uint64_t checker_digest(const struct checker *checker, const struct array *array);

/* Sets each output's count and right digest. */
void checker_solve(const struct checker *checker, struct job *job);

/* Overwrites the outputs, so that one contender cannot pass on another's result. Ends the
 * benchmark if they still pass, since the checks run on the device too and so prove nothing. */
void checker_spoil(const struct checker *checker, const struct job *job);

#endif
