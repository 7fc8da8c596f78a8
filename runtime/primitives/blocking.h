/* The blocking calls, which also take host memory. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_BLOCKING_H
#define CLTICK_RUNTIME_PRIMITIVES_BLOCKING_H

#include "runtime/primitives/job.h"

/* Runs the plan on `queue`, or on the default queue for NULL, and waits for the results. */
cl_int blocking_run(cl_command_queue queue, job_plan_fn *plan, const void *desc);

#endif
