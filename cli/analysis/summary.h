/* What a profile's commands add up to. */
#ifndef CLTICK_CLI_ANALYSIS_SUMMARY_H
#define CLTICK_CLI_ANALYSIS_SUMMARY_H

#include "cli/analysis/walk.h"

/* Where the host's time in OpenCL goes: an enum trace_call, or one of these. */
enum {
    HOST_BLOCKING_ENQUEUE = TRACE_CALL_COUNT,
    HOST_ENQUEUE,
    HOST_PAUSED,
    HOST_OUTSIDE,
    HOST_ACTIVITY_COUNT
};

struct host_total {
    uint64_t count;
    uint64_t total_ns;
    uint64_t longest_ns;
};

/* A command that was not seen to end, or a host call that did not return. */
struct loose_end {
    const struct process *process;
    const struct queue *queue;
    /* NULL for a host call. */
    const struct row *row;
    enum trace_call call;
    uint64_t id;
    uint64_t thread_id;
    int64_t time;
    bool in_call;
};

struct summary {
    struct counts counts;
    /* Enqueues that the driver refused, and ones made while recording was paused or had stopped. */
    uint64_t rejected;
    uint64_t unrecorded;
    uint64_t total_ns;
    /* From the first enqueue to the last end. */
    int64_t first_time;
    int64_t last_time;
    /* Of struct row *, by falling total. Steps hang off their primitives. */
    UT_array rows;
    UT_array ranges;
    struct host_total host[HOST_ACTIVITY_COUNT];
    /* Of struct loose_end: the oldest few of each queue, and the host calls. */
    UT_array in_flight;
    UT_array unreturned;
};

/* Walks the profile, and fills in its rows and its queues' counts. */
void summary_init(struct summary *summary, struct profile *profile);
void summary_finish(struct summary *summary);

/* For an item that is not a range. */
unsigned host_activity_of(const struct item *item);
const char *host_activity_name(unsigned activity);

/* 0 for a row that is not a transfer. */
double row_gigabytes_per_second(const struct row *row);
double row_share(const struct row *row, const struct summary *summary);

#endif
