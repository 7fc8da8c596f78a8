/* What the calls of cases.c must give. Each function fills the outputs in `call->host`. */
#ifndef CLTICK_CLI_TUNE_ANSWERS_H
#define CLTICK_CLI_TUNE_ANSWERS_H

#include "cli/tune/cases.h"
#include "runtime/primitives/sizes.h"

enum { MEAN_RUN = 8, ITEMS_PER_SEGMENT = 32, BINS = 256, TOP_K = 100 };

/* Of the matrices whose columns are scanned or reduced. */
enum { SHORT_SIDE = 200 };

static inline size_t component_bytes(const struct call *call)
{
    return size_min(call->item_bytes, sizeof(cl_ulong));
}

/* A value that RUNS reaches near the end of the call's items. */
static inline cl_uint late_run(const struct call *call)
{
    return (cl_uint)(call->count / (MEAN_RUN + 1));
}

typedef void answer_fn(const struct call *call);
answer_fn answer_scan, answer_scan_short_columns, answer_scan_long_columns, answer_reduce,
    answer_compact, answer_compact_indices, answer_mask, answer_unique, answer_run_length,
    answer_scan_by_key, answer_reduce_by_key, answer_segments, answer_scan_rows,
    answer_reduce_columns, answer_sort, answer_sort_pairs, answer_top_k, answer_search,
    answer_merge, answer_find, answer_gather, answer_histogram;

#endif
