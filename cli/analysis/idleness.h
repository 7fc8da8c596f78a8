/* When each queue was busy, when each device was idle, and what the host did meanwhile. */
#ifndef CLTICK_CLI_ANALYSIS_IDLENESS_H
#define CLTICK_CLI_ANALYSIS_IDLENESS_H

#include "cli/analysis/summary.h"

enum { MAX_GAPS = 5, PICTURE_WIDTH = 60 };

/* A time between two commands in which a process gave a device nothing to run. */
struct gap {
    const struct device *device;
    int64_t start;
    int64_t end;
    const struct row *after;
    const struct row *before;
    bool before_first_launch;
    /* One of its ends is a launch that sampling skipped. */
    bool estimated;
    /* How much of it some thread of the process spent on each activity. */
    int64_t host_ns[HOST_ACTIVITY_COUNT];
    int64_t in_opencl_ns;
    /* How far those two have been counted. */
    int64_t host_counted_to[HOST_ACTIVITY_COUNT];
    int64_t counted_to;
};

struct idleness {
    /* Longest first. */
    struct gap gaps[MAX_GAPS];
    unsigned gap_count;
    /* The busy share of each slice of the run, by the queue's index. The caller frees it. */
    double (*pictures)[PICTURE_WIDTH];
};

/* Walks the profile, and fills in its queues' coverage. */
void idleness_init(struct idleness *idleness, struct profile *profile,
                   const struct summary *summary);

/* What the host mostly did in the gap, and that activity's share of it. */
unsigned gap_host_activity(const struct gap *gap, double *share);

#endif
