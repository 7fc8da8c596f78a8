/* What the plan and the kernels of the sort on cores must agree on, as in core/sizes.h. */
#ifndef CLTICK_KERNELS_ALGORITHMS_SORT_CPU_SIZES_H
#define CLTICK_KERNELS_ALGORITHMS_SORT_CPU_SIZES_H

/* survey.cl explains zones and the map, and split.cl shares. */
#define SORT_ZONES 32
#define SORT_LEAST_BUCKETS (2UL * SORT_ZONES)
#define SORT_MOST_BUCKETS 1024UL
#define SORT_MAP_BYTES (1024 + 16 * SORT_MOST_BUCKETS)
#define SORT_SHARE_BYTES (8 * SORT_MOST_BUCKETS + 64)

/* The `sort` kernel's passes: a short input whole; the buckets that fit a core's room; the rest. */
#define SORT_PASS_ONLY 0
#define SORT_PASS_BUCKETS 1
#define SORT_PASS_CROWDED 2

#endif
