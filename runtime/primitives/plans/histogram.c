#include "runtime/primitives/plans.h"

void plan_Histogram(struct job *job, const cltick_histogram_desc *desc)
{
    (void)desc;
    job_fail(job, CL_INVALID_OPERATION, "histogram: is not implemented");
}
