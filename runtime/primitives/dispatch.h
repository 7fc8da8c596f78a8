/* From a descriptor to launches: plan, find the kernels, take scratch, submit. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DISPATCH_H
#define CLTICK_RUNTIME_PRIMITIVES_DISPATCH_H

#include "runtime/primitives/job/job.h"

struct request {
    cl_command_queue queue;
    job_plan_fn *plan;
    const void *desc;

    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    enum job_mode mode;
    /* For a trial, the job whose program it is to check. */
    const struct job *checked;
};

cl_int dispatch_enqueue(const struct request *request);

/* Enqueues, and waits for the results. */
cl_int dispatch_run(const struct request *request);

/* Does all that dispatch_enqueue would, but for the launches. */
cl_int dispatch_reserve(const struct request *request, size_t *scratch_bytes);

/* Runs the check on a job with no arrays. The request's `desc` is the primitive's name. */
cl_int dispatch_check(const struct request *request, job_check_fn *check, cl_bool *needs_plain);

#endif
