/* The well-known ways in which OpenCL programs lose time, where this one does, and the usual cures.
 */
#ifndef CLTICK_CLI_ANALYSIS_FINDINGS_H
#define CLTICK_CLI_ANALYSIS_FINDINGS_H

#include "cli/analysis/analysis.h"

enum { MAX_SPOTS = 3 };

struct finding {
    /* For programs, and for people. */
    const char *kind;
    const char *title;
    const char *cure;
    /* The wall time that a cure could save at most. */
    double stake_ns;
    /* The places where most of it is. */
    struct spot {
        const struct place *place;
        const char *what;
    } spots[MAX_SPOTS];
    unsigned spot_count;
};

/* An array of struct finding, by falling stake. */
UT_array findings_of(const struct analysis *analysis);

#endif
