/* Each primitive's plan: plan_Scan, plan_Reduce and so on. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_H

#include "runtime/primitives/job.h"

#define DECLARE_PLAN(Name, desc_type) void plan_##Name(struct job *job, const desc_type *desc);
CLTICK_FOR_EACH_PRIMITIVE(DECLARE_PLAN)
#undef DECLARE_PLAN

#endif
