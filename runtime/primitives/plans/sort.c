#include "runtime/primitives/plans.h"

void plan_Sort(struct job *job, const cltick_sort_desc *desc)
{
    (void)desc;
    job_fail(job, CL_INVALID_OPERATION, "sort: is not implemented");
}
