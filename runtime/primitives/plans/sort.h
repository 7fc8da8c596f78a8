/* What the sort's plans for the kernel classes share. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_SORT_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_SORT_H

#include "runtime/primitives/job.h"

struct sort {
    const struct view *input;
    /* What the passes move with each key: a value or an index. */
    size_t load_bytes;
    bool in_place;
    /* The values are not carried, and follow the indices. */
    bool has_wide_values;
    /* Bare bytes are written from their counts. */
    bool counts_suffice;
    /* The most items that one launch sorts. A class's plan lowers it. */
    size_t small_items;
    /* That launch needs a copy of the items. A class's plan may clear it. */
    bool small_needs_scratch;
    /* How much of the work buffer is given out. */
    size_t work_bytes;
};

/* Gives out more of the work buffer. Kernels find it at c->work + word.name. */
void sort_region(struct job *job, struct sort *sort, const char *name, size_t bytes);

/* These add the launches, but for those that move wide values after a larger sort. */
void sort_plan_groups(struct job *job, struct sort *sort);
void sort_plan_cores(struct job *job, struct sort *sort);

#endif
