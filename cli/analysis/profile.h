/* One or more recordings, and the processes, queues and kinds of command that they speak of. Times
 * are nanoseconds since the start of the earliest run. */
#ifndef CLTICK_CLI_ANALYSIS_PROFILE_H
#define CLTICK_CLI_ANALYSIS_PROFILE_H

#include "cli/analysis/frames.h"
#include "cli/analysis/intervals.h"
#include "cli/analysis/names.h"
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
    /* While the device had nothing else to run. */
    uint64_t own_wait_ns;
    uint64_t run_ns;
};

enum { PHASE_COUNT = 8, HISTOGRAM_BINS = 40 };

/* What statistics.c finds. All but the total leave out first launches, unless there is no other. */
struct figures {
    uint64_t measured;
    uint64_t total_ns;
    uint64_t min_ns;
    uint64_t p10_ns;
    uint64_t median_ns;
    uint64_t p99_ns;
    uint64_t max_ns;
    /* The median's 99% confidence interval. */
    uint64_t median_low_ns;
    uint64_t median_high_ns;
    /* The root of the sum of squared distances from the median. */
    double scatter_ns;
    /* The medians of its launches, taken in turn in this many equal phases; all 0 for too few. */
    uint64_t phase_median_ns[PHASE_COUNT];
    /* From the minimum to the maximum, in steps of equal ratio. */
    uint32_t histogram[HISTOGRAM_BINS];
};

/* Unused dimensions are 0, and so is a local size that was left to the driver. */
struct launch_size {
    uint64_t global[COMMAND_DIMENSIONS];
    uint64_t local[COMMAND_DIMENSIONS];
};

/* Texts are interned, so that they compare by address. */
struct row_key {
    uint64_t class;
    uint64_t identity;
    const char *name;
    const char *device;
    /* A step's primitive, or the kernel of which this row has the launches of one size. */
    struct row *parent;
    struct launch_size size;
};

/* One kernel, primitive, step, range or type of command, on one kind of device. */
struct row {
    struct row_key key;
    enum row_kind kind;
    const char *options;
    struct trace_resources resources;
    uint64_t compute_units;
    /* In order of first appearance. */
    unsigned index;
    /* Of struct row *: its steps, or a kernel's sizes. */
    UT_array parts;
    struct row *latest_part;
    uint64_t latest_ns;
    bool launched;
    /* The rest is what the analyses find. The label is short, and has the variant. */
    const char *label;
    /* From 1 among rows that share a name; 0 if it has none to be told from. */
    unsigned variant;
    /* Another of those. */
    const struct row *namesake;
    struct counts counts;
    struct first_launches first;
    struct figures figures;
    bool holds_estimates;
    int32_t error;
    uint64_t bytes;
    uint64_t busy_ns;
    uint64_t error_ns;
    /* Its part of the wall time. */
    uint64_t wall_ns;
    /* Of all but first launches. */
    uint64_t wait_ns;
    UT_array durations;
    bool shares_durations;
    UT_hash_handle hh;
};

/* An OpenCL function; or all enqueues, all blocking enqueues or all pauses, counted as one. */
struct function {
    const char *name;
    enum trace_purpose purpose;
    uint64_t count;
    uint64_t total_ns;
    uint64_t longest_ns;
    UT_hash_handle hh;
};

struct operation {
    enum trace_class class;
    uint64_t identity;
    const char *name;
    const char *options;
    struct trace_resources resources;
    struct function *function;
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
    /* The host's time less the device's: the latest estimate, and the one to start a walk with. */
    uint64_t offset;
    uint64_t settled_offset;
    uint64_t commands_placed;
    bool has_offset;
    bool has_own_clock;
    uint64_t compute_units;
    unsigned index;
    UT_hash_handle hh;
};

struct open_range {
    struct row *row;
    int64_t opened;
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
    /* When it joined the recording, and the latest time that its records speak of. */
    int64_t first_time;
    int64_t last_time;
    struct recording *recording;
    /* Later walks stop where the first did, though a running program may have added more. */
    uint64_t record_count;
    /* Of struct thread, struct queue * and struct operation. */
    UT_array threads;
    UT_array queues;
    UT_array operations;
    /* Of struct module *, and of struct stack * or NULL. */
    UT_array modules;
    UT_array stacks;
    unsigned stacks_defined;
    struct device *devices;
    /* How far the current walk has come. */
    struct process_progress {
        uint64_t records;
        uint64_t commands;
        bool paused;
        int64_t paused_since;
        int64_t resumed_at;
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

/* When its run ended; 0 if that is not known. */
static inline int64_t recording_end(const struct recording *recording)
{
    const struct trace_header *header = &recording->reader.header;
    return header->ending == TRACE_NOT_ENDED
               ? 0
               : recording->origin + (int64_t)(header->end - header->start);
}

struct profile {
    /* Of struct recording *, struct process * and struct queue *. */
    UT_array recordings;
    UT_array processes;
    UT_array queues;
    unsigned thread_count;
    unsigned device_count;
    bool was_walked;
    struct row *rows;
    struct function *functions;
    struct function *enqueues, *blocking_enqueues, *pauses;
    struct module *modules;
    struct place *places;
    struct interned_text *texts;
};

void profile_init(struct profile *profile);
void profile_finish(struct profile *profile);

/* Adds a recording, or if there is no such file, those that MPI ranks wrote in its place. Complains
 * and gives false if nothing can be read. */
bool profile_open(struct profile *profile, const char *path);

/* The same for one open file, which the profile now owns. */
bool profile_adopt(struct profile *profile, const char *path, int file);

/* After a walk: complains of each recording that is not whole, and gives the worst condition. */
enum trace_condition profile_check(const struct profile *profile);

const char *profile_intern(struct profile *profile, const char *bytes, size_t size);

/* The same for a formatted text. */
__attribute__((format(printf, 2, 3))) const char *profile_format(struct profile *profile,
                                                                 const char *format, ...);

struct function *profile_function(struct profile *profile, const char *name, uint64_t purpose);

/* A kernel's row for one size. Past a limit, new sizes share a row whose size is all zeros. */
struct row *profile_size_row(struct profile *profile, struct row *kernel,
                             const struct trace_command *launch);

struct row *profile_row(struct profile *profile, struct operation *operation,
                        const struct device *device, struct row *parent);

#endif
