/* The tiles of kernels/algorithms/gather/move.cl, which the sort uses too. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_GATHER_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_GATHER_H

#include "runtime/primitives/job/job.h"

/* How many accesses move one item between the two arrays. */
size_t move_units(const struct view *a, const struct view *b);

/* Tells the kernels the tiles for items of up to `units` accesses. The caller names the launch. */
struct job_step move_plan(struct job *job, size_t units);

/* Takes a cltick_gather_desc without indices, and copies its columns. */
void plan_copy(struct job *job, const void *desc);

#endif
