/* What a profile's commands and calls add up to. */
#ifndef CLTICK_CLI_ANALYSIS_SUMMARY_H
#define CLTICK_CLI_ANALYSIS_SUMMARY_H

#include "cli/analysis/walk.h"

/* The part of the run that is reported. */
struct window {
    int64_t from;
    int64_t to;
};

#define WHOLE_RUN ((struct window){0, END_OF_TIME})

/* A command that was not seen to end, or a host call that did not return. */
struct loose_end {
    const struct process *process;
    const struct queue *queue;
    /* NULL for a host call. */
    const struct row *row;
    const struct function *function;
    const struct stack *stack;
    uint64_t id;
    uint64_t thread_id;
    int64_t time;
    bool in_call;
};

struct summary {
    /* Within the run, and at least 1 ns long. */
    struct window window;
    int64_t run_ns;
    struct counts counts;
    /* Enqueues that the driver refused, and ones made while recording was paused or had stopped. */
    uint64_t rejected;
    uint64_t unrecorded;
    uint64_t total_ns;
    /* Of struct row *, by falling total. Steps and sizes hang off their rows. */
    UT_array rows;
    UT_array ranges;
    /* Of struct function *, by falling total. */
    UT_array functions;
    /* Of struct loose_end: the oldest few of each queue, and the host calls. */
    UT_array in_flight;
    UT_array unreturned;
};

/* Makes the profile's first walk, and fills in its rows, functions and queues' counts with what was
 * called within the window. */
void summary_init(struct summary *summary, struct profile *profile, struct window window);
void summary_finish(struct summary *summary);

static inline bool window_holds(struct window window, int64_t time)
{
    return time >= window.from && time <= window.to;
}

static inline int64_t window_length(struct window window)
{
    return window.to - window.from;
}

static inline bool row_moves_data(const struct row *row)
{
    return row->kind == KIND_TRANSFER || row->kind == KIND_MAP || row->kind == KIND_OTHER;
}

/* 0 for a row that is not a transfer. */
double row_gigabytes_per_second(const struct row *row);
double row_share(const struct row *row, const struct summary *summary);

/* The caller frees it. */
char *process_label(const struct process *process);

#endif
