/* Finds which row of one run stands for which of another. */
#ifndef CLTICK_CLI_ANALYSIS_PAIRING_H
#define CLTICK_CLI_ANALYSIS_PAIRING_H

#include "cli/analysis/summary.h"

/* One of the two is NULL for a row that only one run has. */
struct pair {
    const struct row *old;
    const struct row *new;
};

/* Gives an array of struct pair that holds each row of two arrays once. A kernel whose source was
 * edited, or that moved to another device, still finds its namesake. */
UT_array pair_rows(const UT_array *old, const UT_array *new);

#endif
