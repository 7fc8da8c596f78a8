#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_OVERLAP_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_OVERLAP_H

#include "runtime/primitives/job/job.h"

/* Fails the job if an array that it writes shares a bit with another, beyond what the rules allow.
 */
void overlap_check(struct job *job);

#endif
