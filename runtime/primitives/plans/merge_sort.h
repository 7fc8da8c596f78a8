/* What the merge sort's plan shares with its part for cores. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_MERGE_SORT_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_MERGE_SORT_H

#include "runtime/primitives/plans/sort_arrays.h"

struct merge_sort {
    struct rows rows;
    struct sort_arrays arrays;
    bool is_whole, has_less;
    /* The rows; the most items that all of them have, and that one has. */
    size_t row_count, items, longest;
    struct shape shape;
    /* On groups a work-item holds `each` items. A pass merges 2^way_bits runs. */
    size_t held_bytes, tile, each, way_bits, splits;
    /* The most items that are sorted without scratch. Only cores' tiles may be longer. */
    size_t short_tile;
    /* The neighbouring rows of bare keys that a core gathers at once; 0 if it gathers none. */
    size_t abreast;
    /* The most cores at work. */
    size_t cores;
    /* Each row is one tile, even if that is not a short one. */
    bool keeps_rows_whole;
    /* Cores sort the keys where they lie or are gathered, and need no hands. */
    bool sorts_bare_keys;
};

/* Whether cores could sort the keys in their own arrays, if they have no payload. */
bool merge_sort_suits_bare_keys(const struct job *job, const struct merge_sort *sort);

/* Chooses the tile, and how many cores work. */
void merge_sort_fit_cores(struct job *job, struct merge_sort *sort, bool has_bare_keys);

void merge_sort_take_core_memory(struct job *job, const struct merge_sort *sort);

#endif
