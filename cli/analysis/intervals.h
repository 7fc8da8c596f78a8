/* Puts intervals in the order of their starts, and adds up the time that they cover. */
#ifndef CLTICK_CLI_ANALYSIS_INTERVALS_H
#define CLTICK_CLI_ANALYSIS_INTERVALS_H

#include "cli/containers.h"

#include <stdint.h>

struct interval {
    int64_t start;
    int64_t end;
    void *data;
    const struct queue *queue;
    /* For a first launch, how long it waited once it was ready. */
    int64_t wait_ns;
    unsigned flags;
};

/* Commands arrive in the order of their enqueues, and none starts before its enqueue. So only those
 * that start after the latest enqueue need be held back, which keeps memory to the backlog. */
struct interval_heap {
    UT_array items;
    /* With more than this held back, the earliest is let go. */
    unsigned capacity;
};

/* Pass it as `now` to take all that is left. */
#define END_OF_TIME INT64_MAX

/* Intervals that are `mostly_sorted` come from one in-order queue, where only racing threads can
 * swap them. */
struct interval_heap interval_heap_create(bool mostly_sorted);
void interval_heap_push(struct interval_heap *heap, struct interval interval);

/* Takes the earliest interval, if nothing enqueued from `now` on can come before it. */
bool interval_heap_pop(struct interval_heap *heap, int64_t now, struct interval *interval);

/* The union of intervals. */
struct coverage {
    struct interval_heap heap;
    bool started;
    int64_t start;
    int64_t end;
    int64_t busy;
};

/* Adds all that can be taken from the heap. */
void coverage_advance(struct coverage *coverage, int64_t now);

#endif
