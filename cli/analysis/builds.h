/* The programs that were built: how often, for how long, and with what result. */
#ifndef CLTICK_CLI_ANALYSIS_BUILDS_H
#define CLTICK_CLI_ANALYSIS_BUILDS_H

#include "cli/analysis/usage.h"

/* The builds of one program with one set of options that ended alike. */
struct build {
    struct {
        /* 0 where the recording does not say what was built. */
        uint64_t identity;
        const struct function *function;
        int64_t status;
        /* Tells apart the builds with no identity, as the primitives' are. */
        const struct place *place;
    } key;
    /* Its kernels' or primitives' names, separated by semicolons. All three may be empty. */
    const char *kernels;
    const char *options;
    const char *log;
    const struct place *place;
    uint64_t count;
    uint64_t total_ns;
    /* Those that repeated an earlier one in the same process and for the same device. */
    uint64_t repeats;
    uint64_t repeats_ns;
    UT_hash_handle hh;
};

struct builds {
    /* By falling total, once settled. */
    struct build *table;
    struct build_seen *seen;
    /* By the thread's index: a call whose description may still follow. */
    struct build_call {
        const struct usage *usage;
        uint64_t call_ns;
        bool counts;
    } * latest;
};

/* Give it each host call and each ITEM_BUILD. */
void builds_add(struct builds *builds, struct profile *profile, const struct item *item,
                const struct usage *usage, bool counts);
/* `sites` are the usages by place. */
void builds_settle(struct builds *builds, struct profile *profile, const UT_array *sites);
void builds_finish(struct builds *builds);

#endif
