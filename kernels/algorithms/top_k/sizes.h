/* What top-k's plan and kernels must agree on, in the manner of core/sizes.h. */
#ifndef CLTICK_KERNELS_ALGORITHMS_TOP_K_SIZES_H
#define CLTICK_KERNELS_ALGORITHMS_TOP_K_SIZES_H

/* The greatest k of cpu_rows.cl. */
#define TOP_K_MOST_KEPT 32

/* The sample of threshold.cl has so many bins, for each of which up to so many items are drawn. */
#define TOP_K_BINS 2048
#define TOP_K_MOST_DRAWS 128
/* A work-item draws so many of them at once. */
#define TOP_K_DRAWS_AT_ONCE 4

/* The bins that one group ranks, if it has as many work-items. */
#define TOP_K_RANKED_EACH 4

#endif
