#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_SCAN_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_SCAN_H

#include "runtime/primitives/job/job.h"

/* Runs the statement of a cltick_compact_desc, whose other fields have been checked. With neither a
 * mask nor a predicate, it counts runs. */
void plan_selection_statement(struct job *job, const void *desc);

#endif
