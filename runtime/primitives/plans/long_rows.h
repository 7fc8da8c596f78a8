#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_LONG_ROWS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_LONG_ROWS_H

#include "runtime/primitives/plans/sort_arrays.h"

/* Plans a sort of each row, if they are few and long. Gives whether that is all that the job needs,
 * which for a reservation it never is. */
bool long_rows_plan(struct job *job, const cltick_sort_rows_desc *desc, const struct rows *rows,
                    const struct sort_arrays *arrays);

#endif
