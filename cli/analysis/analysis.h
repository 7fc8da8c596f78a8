/* All that a report says of a profile. */
#ifndef CLTICK_CLI_ANALYSIS_ANALYSIS_H
#define CLTICK_CLI_ANALYSIS_ANALYSIS_H

#include "cli/analysis/builds.h"
#include "cli/analysis/memory.h"

struct analysis {
    struct profile *profile;
    struct summary summary;
    struct timeline timeline;
    struct usages usages;
    struct builds builds;
    struct memory_use memory;
    /* Of struct usage, by place: those that succeeded, and those that did not. */
    UT_array sites;
    UT_array failures;
};

void analysis_init(struct analysis *analysis, struct profile *profile, struct window window);
void analysis_finish(struct analysis *analysis);

/* The function that failed. */
const char *failure_function(const struct usage *failure);

/* The log of a failed build from that place, or "". */
const char *failure_log(const struct analysis *analysis, const struct usage *failure);

/* A query that was refused, which is how programs find out what a driver has. */
bool failure_is_routine(const struct usage *failure);

#endif
