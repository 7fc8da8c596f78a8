#include "runtime/primitives/plans.h"

void plan_Gather(struct job *job, const cltick_gather_desc *desc)
{
    (void)desc;
    job_fail(job, CL_INVALID_OPERATION, "gather: is not implemented");
}

void plan_Scatter(struct job *job, const cltick_scatter_desc *desc)
{
    (void)desc;
    job_fail(job, CL_INVALID_OPERATION, "scatter: is not implemented");
}
