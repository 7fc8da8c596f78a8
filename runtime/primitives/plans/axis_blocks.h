/* What the plans for rows of one length share. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_AXIS_BLOCKS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_AXIS_BLOCKS_H

#include "runtime/primitives/plans/row_folds.h"

enum {
    /* With fewer items in a chunk, the totals would take over 1% of the input. */
    LEAST_CHUNK_BYTES_PER_CARRY_BYTE = 104,
    /* A GPU reads and writes so much together. Rows are counted as if items had 4 bytes. */
    SECTOR_BYTES = 32,
    SECTOR_ROWS = SECTOR_BYTES / 4,
};

/* A group's block of rows. `round` is what it takes of each at a time. */
struct axis_block {
    size_t rows, lanes, near, at_once, round;
};

/* How the groups share the rows. */
struct axis {
    struct shape shape;
    struct axis_block block;
    size_t blocks, chunks, chunk_length, partials, join_lanes;
    bool scans, chains;
};

/* The table's shape, with a group whose carries fit the local memory. */
struct shape axis_shape(struct job *job, enum algorithm algorithm, struct value_sizes sizes);

/* The items that a work-item loads together. */
size_t axis_batch_items(const struct job *job, struct shape shape, size_t item_bytes);

/* The neighbouring rows that a block takes: all, or else an even part in whole sectors. */
size_t axis_rows_abreast(const struct rows *rows, size_t most);

void axis_describe(struct job *job, const struct axis *axis, struct value_sizes sizes);

#endif
