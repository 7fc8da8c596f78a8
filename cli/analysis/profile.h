/* One or more recordings, and the processes, queues and kinds of command that they speak of. Times
 * are nanoseconds since the start of the earliest run. */
#ifndef CLTICK_CLI_ANALYSIS_PROFILE_H
#define CLTICK_CLI_ANALYSIS_PROFILE_H

#include "cli/analysis/intervals.h"
#include "cli/recording/reader.h"

struct counts {
    /* Always the sum of the next three. */
    uint64_t enqueued;
    uint64_t timed;
    uint64_t failed;
    uint64_t unfinished;
    /* Among the timed: those that ran but that sampling skipped, and those with repaired times. */
    uint64_t estimated;
    uint64_t repaired;
};

/* A kernel's first launch in each process. */
struct first_launches {
    uint64_t count;
    uint64_t call_ns;
    uint64_t wait_ns;
    uint64_t run_ns;
};

enum { PHASE_COUNT = 8 };

/* Texts are interned, so that they compare by address. */
struct row_key {
    uint64_t class;
    uint64_t identity;
    const char *name;
    const char *device;
    /* A step's primitive. */
    struct row *parent;
};

/* One kernel, primitive, step, range or type of command, on one kind of device. */
struct row {
    struct row_key key;
    const char *options;
    /* In order of first appearance. */
    unsigned index;
    /* From 1 among rows that share a name; 0 if it has none to be told from. */
    unsigned variant;
    /* What summary.c finds. */
    struct counts counts;
    struct first_launches first;
    bool holds_estimates;
    int32_t error;
    uint64_t total_ns;
    uint64_t median_ns;
    uint64_t p99_ns;
    /* The median's 99% confidence interval, and how many measurements it rests on. */
    uint64_t median_low_ns;
    uint64_t median_high_ns;
    uint64_t measured;
    /* The medians of its launches, taken in turn in this many equal phases; all 0 for too few. */
    uint64_t phase_median_ns[PHASE_COUNT];
    uint64_t mean_wait_ns;
    uint64_t bytes;
    uint64_t busy_ns;
    uint64_t error_ns;
    /* Its working state. */
    UT_array durations;
    uint64_t wait_ns;
    uint64_t latest_ns;
    UT_array steps;
    UT_hash_handle hh;
};

struct operation {
    enum trace_class class;
    uint64_t identity;
    const char *name;
    const char *options;
    struct row *latest_row;
    bool launched;
};

struct thread {
    uint64_t system_id;
    const char *name;
    /* From 0, over all processes. */
    unsigned index;
};

/* A device as one process sees it. */
struct device {
    uint64_t number;
    const char *name;
    struct process *process;
    /* The host's time less the device's: the latest estimate, and the one to start a walk with. */
    uint64_t offset;
    uint64_t settled_offset;
    uint64_t commands_placed;
    bool has_offset;
    bool has_own_clock;
    struct coverage coverage;
    UT_hash_handle hh;
};

struct open_range {
    struct row *row;
    struct coverage coverage;
    bool estimated;
    bool repaired;
};

struct queue {
    struct process *process;
    struct device *device;
    /* From 1 in its process, and from 0 over all processes. */
    unsigned number;
    unsigned index;
    bool out_of_order;
    /* The latest command's end, on the host's and on the device's time base. */
    int64_t last_end;
    uint64_t last_device_end;
    bool last_was_measured;
    UT_array open_ranges;
    struct counts counts;
    uint64_t wait_ns;
    uint64_t waits;
    struct coverage coverage;
};

struct process {
    uint32_t number;
    /* From 1, over all recordings. */
    unsigned index;
    uint64_t system_id;
    uint64_t parent_id;
    int64_t rank;
    const char *name;
    bool exited;
    /* The latest time that its records speak of. */
    int64_t last_time;
    struct recording *recording;
    /* Later walks stop where the first did, though a running program may have added more. */
    uint64_t record_count;
    /* Of struct thread, struct queue * and struct operation. */
    UT_array threads;
    UT_array queues;
    UT_array operations;
    struct device *devices;
    /* How far the current walk has come. */
    struct process_progress {
        uint64_t records;
        unsigned threads;
        unsigned queues;
        unsigned operations;
        uint64_t commands;
        bool paused;
        int64_t paused_since;
        int64_t time;
    } walked;
    UT_hash_handle hh;
};

struct recording {
    const char *path;
    struct trace_reader reader;
    /* When its run started. */
    int64_t origin;
    struct process *processes;
};

struct profile {
    /* Of struct recording *, struct process * and struct queue *. */
    UT_array recordings;
    UT_array processes;
    UT_array queues;
    unsigned thread_count;
    bool was_walked;
    struct row *rows;
    struct interned_text *texts;
};

void profile_init(struct profile *profile);
void profile_finish(struct profile *profile);

/* Adds a recording and keeps `path`. Complains and gives false if nothing can be read from it. */
bool profile_open(struct profile *profile, const char *path);

/* The same for an open file, which the profile now owns. */
bool profile_adopt(struct profile *profile, const char *path, int file);

/* After a walk: complains of each recording that is not whole, and gives the worst condition. */
enum trace_condition profile_check(const struct profile *profile);

const char *profile_intern(struct profile *profile, const char *bytes, size_t size);

struct row *profile_row(struct profile *profile, struct operation *operation,
                        const struct device *device, struct row *parent);

#endif
