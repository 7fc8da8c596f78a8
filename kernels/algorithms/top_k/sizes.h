/* What top-k's plan and kernels must agree on, in the manner of core/sizes.h. */
#ifndef CLTICK_KERNELS_ALGORITHMS_TOP_K_SIZES_H
#define CLTICK_KERNELS_ALGORITHMS_TOP_K_SIZES_H

/* The greatest k of cpu_rows.cl. */
#define TOP_K_MOST_KEPT 32

#endif
