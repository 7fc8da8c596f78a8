/* Runs a plan, and gets the kernels for its job. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANNER_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANNER_H

#include "runtime/primitives/job/job.h"

/* The cache must be locked. Whatever this returns, job_release_parts must follow. */
cl_int job_prepare(struct job *job, struct queue_cache *cache, enum job_mode mode,
                   const struct job *checked, job_plan_fn *plan, const void *desc);

/* For a plan: makes another's launches the job's next. The part's own scratch is free again
 * afterwards. The job must have taken, with job_array, each array of the caller's that it passes
 * on. */
void job_call(struct job *job, job_plan_fn *plan, const void *desc);

void job_release_parts(struct job *job);

/* Fails a job whose plain program is wrong too. */
void job_refuse_driver(struct job *job);

#endif
