/* What the plan of a scan of rows and its kernels must agree on, in the manner of core/sizes.h. */
#ifndef CLTICK_KERNELS_ALGORITHMS_ROWS_SIZES_H
#define CLTICK_KERNELS_ALGORITHMS_ROWS_SIZES_H

/* With offsets, a table has an entry for every so many items, and one behind them. */
#define ROWS_TABLE_STEP 2048
#define ROWS_TABLE_ENTRIES(items) (DIVIDE_UP(items, ROWS_TABLE_STEP) + 1)

#endif
