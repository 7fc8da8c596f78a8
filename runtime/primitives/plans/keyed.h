/* The scan by key, for plans that say in another way where runs begin. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_KEYED_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_KEYED_H

#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/tile_scan.h"

/* `source` is algorithms/keyed/keyed.cl, or includes it. */
void keyed_scan_plan(struct job *job, const char *source, struct fold fold,
                     struct value_sizes sizes);

#endif
