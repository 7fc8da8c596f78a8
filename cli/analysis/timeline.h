/* Where the wall time went, when each queue was busy, and when the devices were idle.
 *
 * Each moment of a process goes to one thing: to a command, if a device is running one; otherwise
 * to the call that the host is in; otherwise to the program's own code. Where processes run side by
 * side, they share the time. */
#ifndef CLTICK_CLI_ANALYSIS_TIMELINE_H
#define CLTICK_CLI_ANALYSIS_TIMELINE_H

#include "cli/analysis/usage.h"

enum budget_part {
    PART_BEFORE,
    PART_STARTUP,
    PART_BUILDS,
    PART_ALLOCATION,
    PART_TRANSFERS,
    PART_KERNELS,
    PART_LAUNCHING,
    PART_OTHER_CALLS,
    PART_PAUSED,
    PART_OWN_CODE,
    PART_COUNT
};

/* Pictures divide the window into this many slices. */
enum { SLICES = 240, MAX_GAPS = 5 };

/* A time between two commands in which a process gave its devices nothing to run. */
struct gap {
    /* Of the command that ended it. */
    const struct queue *queue;
    int64_t start;
    int64_t end;
    const struct usage *after;
    const struct usage *before;
    bool before_first_launch;
    /* One of its ends is a launch that sampling skipped. */
    bool estimated;
    /* What the host mostly did: a function, or NULL for its own code. */
    const struct function *host;
    double host_share;
};

/* The gaps that have the same neighbours. */
struct gap_group {
    struct {
        const struct row *after;
        const struct row *before;
        const struct place *after_place;
        const struct place *before_place;
    } key;
    uint64_t count;
    int64_t total_ns;
    double own_code_ns;
    UT_hash_handle hh;
};

struct queue_activity {
    int64_t busy_ns;
    int64_t busy_until;
    /* The busy share of each slice. */
    float picture[SLICES];
};

struct timeline {
    struct window window;
    /* These add up to the window's length. */
    int64_t budget_ns[PART_COUNT];
    /* For each part, how much of each slice went to it. Processes are added up. */
    float pictures[PART_COUNT][SLICES];
    /* By the queue's index. */
    struct queue_activity *queues;
    /* Longest first. */
    struct gap gaps[MAX_GAPS];
    unsigned gap_count;
    /* By falling total. */
    struct gap_group *gap_groups;

    /* Working state: by the process's index, and by the device's. */
    struct ledger *ledgers;
    int64_t *device_busy_until;
};

/* Call after the first walk, then add each item of another, then settle. That also gives each usage
 * and row its wall time, and each row the waits that were its first launches' own. */
void timeline_init(struct timeline *timeline, const struct profile *profile, struct window window);
void timeline_add(struct timeline *timeline, const struct item *item, struct usage *usage);
void timeline_settle(struct timeline *timeline, const struct profile *profile,
                     struct usages *usages);
void timeline_finish(struct timeline *timeline);

const char *budget_part_name(enum budget_part part);

/* An array of struct queue *: those that had commands; busiest first, if more than `room`. */
UT_array timeline_queues(const struct timeline *timeline, const struct profile *profile,
                         unsigned room);

static inline const char *gap_host_name(const struct gap *gap)
{
    return gap->host ? gap->host->name : "outside OpenCL";
}

static inline int64_t slice_width(struct window window)
{
    return (window_length(window) + SLICES - 1) / SLICES;
}

#endif
