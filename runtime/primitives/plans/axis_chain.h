/* A scan along an axis in one pass: kernels/algorithms/rows/axis_chain.cl. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_AXIS_CHAIN_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_AXIS_CHAIN_H

#include "runtime/primitives/plans/row_folds.h"

/* Plans one, unless the rows are short, or so many that they fill the device. */
bool axis_plan_chain(struct job *job, const struct rows *rows, const struct view *input,
                     struct value_sizes sizes);

#endif
