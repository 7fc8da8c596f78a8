/* What the host and the reference kernel share. Valid C, C++ and OpenCL C. */
#ifndef CLTICK_BENCH_REFERENCE_H
#define CLTICK_BENCH_REFERENCE_H

#ifndef __OPENCL_VERSION__
#include "bench/items.h"
#endif

/* In the order of CLTICK_FOR_EACH_PRIMITIVE. */
enum primitive {
    SCAN,
    REDUCE,
    COMPACT,
    MASK,
    PARTITION,
    UNIQUE,
    RUN_LENGTH,
    REDUCE_BY_KEY,
    SCAN_BY_KEY,
    SEGMENTED_REDUCE,
    SORT,
    GATHER,
    SCATTER,
    HISTOGRAM,
    TRANSFORM,
    REDUCE_ROWS,
    SCAN_ROWS,
    SEARCH,
    MERGE,
    FIND
};

/* OP_CUSTOM is a sum given as a snippet. */
enum operation { OP_SUM, OP_MIN, OP_MAX, OP_XOR, OP_ARGMIN, OP_CUSTOM };

struct problem {
    uint64_t primitive, op, exclusive, to_indices, bin_width;
    uint64_t count, chunk_length;
    uint64_t top_k;
    struct source input, keys, rows;
    struct view output, second;
    uint64_t length, inner; /* of rows along an axis, or 0 */
};

/* The state of a serial pass over one component. */
struct progress {
    uint64_t picked; /* items kept, or runs begun */
    uint64_t has_value, value, index;
    uint64_t restarted; /* a run began, so earlier values no longer count */
    uint64_t output_digest, second_digest;
};

SHARED_FUNCTION void progress_add(struct progress *progress, const struct problem *problem,
                                  uint64_t value, uint64_t index)
{
    uint64_t height = value - problem->input.low, best = progress->value - problem->input.low;
    if (progress->has_value && (problem->op == OP_SUM || problem->op == OP_CUSTOM)) {
        progress->value += value;
    } else if (progress->has_value && problem->op == OP_XOR) {
        progress->value ^= value;
    } else if (!progress->has_value || (problem->op == OP_MAX ? height > best : height < best)) {
        progress->has_value = 1;
        progress->value = value;
        progress->index = index;
    }
}

#endif
