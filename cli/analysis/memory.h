/* How much device memory the program held: the sizes of its buffers, images and SVM allocations. */
#ifndef CLTICK_CLI_ANALYSIS_MEMORY_H
#define CLTICK_CLI_ANALYSIS_MEMORY_H

#include "cli/analysis/timeline.h"

struct memory_use {
    struct window window;
    int64_t peak_bytes;
    int64_t peak_time;
    /* The most in each slice. Processes are added up. */
    int64_t picture[SLICES];
    /* By the process's index. */
    struct process_memory {
        int64_t bytes;
        int64_t slice;
        int64_t slice_peak;
    } * processes;
};

/* Give it each host call. */
void memory_use_add(struct memory_use *memory, const struct item *item);
void memory_use_settle(struct memory_use *memory, const struct profile *profile);

#endif
