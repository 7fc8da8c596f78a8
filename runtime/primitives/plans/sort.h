/* What the sort's plans for groups and for cores share. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_SORT_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_SORT_H

#include "kernels/algorithms/sort/sizes.h"
#include "runtime/primitives/job/job.h"

struct sort {
    const struct view *input;
    /* What the passes move with each key: a value or an index. */
    size_t payload_bytes;
    bool in_place;
    /* The values are not carried, and follow the indices. */
    bool has_wide_values;
    /* Bare bytes are written from their counts. */
    bool counts_suffice;

    /* The plans below set these. The most items of a short sort, which they lower; whether that
     * needs a copy of the items; and whether their launches move the wide values. */
    size_t small_items;
    bool small_needs_scratch, moves_values;
};

/* For kernels/algorithms/sort/order.cl. */
void sort_describe_order(struct job *job, const struct view *keys, bool descending);
/* Its arg.flip. */
cl_ulong sort_order_flip(const struct view *keys, bool descending);

void sort_plan_tiles(struct job *job, struct sort *sort);
void sort_plan_cpu(struct job *job, struct sort *sort);

#endif
