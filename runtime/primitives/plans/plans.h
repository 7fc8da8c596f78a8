/* Each primitive's plan, such as plan_Scan, and what plans are written with. A plan calls another
 * as call_Scan(job, &(cltick_scan_desc){...}). */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_PLANS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_PLANS_H

#include "runtime/primitives/check/known_answers.h"
#include "runtime/primitives/job/arrays.h"
#include "runtime/primitives/job/snippets.h"
#include "runtime/primitives/planner.h"

#define DECLARE_PLAN(Name, desc_type)                                                              \
    void plan_##Name(struct job *job, const desc_type *desc);                                      \
                                                                                                   \
    static inline void plan_untyped_##Name(struct job *job, const void *desc)                      \
    {                                                                                              \
        job->check = known_answers[PRIMITIVE_##Name];                                              \
        plan_##Name(job, desc);                                                                    \
    }                                                                                              \
                                                                                                   \
    static inline void call_##Name(struct job *job, const desc_type *desc)                         \
    {                                                                                              \
        job_call(job, plan_untyped_##Name, desc);                                                  \
    }
CLTICK_FOR_EACH_PRIMITIVE(DECLARE_PLAN)
#undef DECLARE_PLAN

#endif
