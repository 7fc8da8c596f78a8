/* A descriptor's columns, and working in place through a copy. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_COLUMNS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_COLUMNS_H

#include "runtime/primitives/job/arrays.h"

struct columns {
    size_t count;
    const cltick_column *given;
    const struct view *inputs[CLTICK_MAX_COLUMNS], *outputs[CLTICK_MAX_COLUMNS];
};

struct column_rule {
    size_t input_items, output_items;
    /* As in an array_rule, for the outputs. */
    bool filled, counted;
    bool may_work_in_place;
};

/* Passes the columns to the kernels: see kernels/core/columns.cl. A failed job gets none. */
struct columns columns_take(struct job *job, const cltick_column *given, size_t count,
                            struct column_rule rule);

bool columns_work_in_place(const struct columns *columns);

/* Copies the inputs of the columns that work in place to scratch. `detached` receives all the
 * columns, with those copies as their inputs. */
void columns_detach(struct job *job, const struct columns *columns,
                    const cltick_array *device_count, cltick_column *detached);

#endif
