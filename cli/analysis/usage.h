/* What each stack's calls add up to: the figures behind call sites, failures and findings. */
#ifndef CLTICK_CLI_ANALYSIS_USAGE_H
#define CLTICK_CLI_ANALYSIS_USAGE_H

#include "cli/analysis/summary.h"

enum pattern {
    PATTERN_NONE,
    /* A small transfer that blocks, or a wait for nothing but one small transfer. */
    PATTERN_SMALL_TRANSFER,
    /* A wait that follows a single launch. */
    PATTERN_LONE_WAIT
};

/* The calls of one function or the commands of one row, from one stack, that ended alike. */
struct usage {
    struct usage_key {
        /* The first two may be NULL. A kernel's row is that of its size. */
        const struct stack *stack;
        struct row *row;
        const struct function *function;
        enum pattern pattern;
        int32_t status;
    } key;
    const struct place *place;
    uint64_t count;
    uint64_t host_ns;
    uint64_t device_ns;
    /* Its part of the wall time: see timeline.h. */
    double wall_ns;
    /* How much of that the driver seems to have spent compiling. */
    double compiling_ns;
    /* How much of `host_ns` is in calls that were recorded only as totals. */
    uint64_t totalled_ns;
    /* The objects that it created and that it freed, and of the first, those that remain. */
    uint64_t created;
    uint64_t freed;
    int64_t live;
    int64_t live_bytes;
    uint64_t events;
    bool was_refused;
    UT_hash_handle hh;
};

struct usages {
    struct usage *table;
    /* By the thread's index. */
    struct thread_habit {
        struct usage *latest_command;
        struct usage *latest_call;
        bool latest_was_small;
        bool latest_was_launch;
        uint64_t commands_since_wait;
    } * threads;
};

/* Gives the usage of a command, a host call, totals or a pause. Adds to it if `counts`. */
struct usage *usages_add(struct usages *usages, const struct item *item, bool counts);
void usages_finish(struct usages *usages);

/* Says whether to keep a usage. It is given a copy, which it may change. */
typedef bool usage_filter(struct usage *usage);

/* An array of struct usage, by falling wall time: those that the filter keeps, added up where their
 * place, row, function and status are the same. The sizes of a kernel count as one row. */
UT_array usages_by_place(const struct usages *usages, usage_filter *filter);

/* Limited so that sums cannot overflow, whatever a file holds. */
static inline int64_t object_bytes(const struct trace_host_call *call)
{
    return (int64_t)MIN_OF(call->bytes, UINT64_C(1) << 42);
}

/* Its kernel, primitive or type of command; NULL for a host call. */
static inline struct row *usage_row(const struct usage *usage)
{
    struct row *row = usage->key.row;
    return row && row->key.parent ? row->key.parent : row;
}

static inline const char *usage_name(const struct usage *usage)
{
    return usage->key.row ? usage_row(usage)->label : usage->key.function->name;
}

#endif
