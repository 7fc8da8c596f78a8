/* A row's total, median and spread, with or without sampling. */
#ifndef CLTICK_CLI_ANALYSIS_STATISTICS_H
#define CLTICK_CLI_ANALYSIS_STATISTICS_H

#include "cli/analysis/profile.h"

/* A duration that is `in_sample` also stands for launches that sampling skipped. First launches do
 * not come here. */
void statistics_add(struct row *row, uint64_t duration_ns, bool in_sample);

/* Sets the row's figures, and frees its durations. */
void statistics_settle(struct row *row);

/* From QUEUED to START. For a kernel that was launched only once, the part that was its own. */
uint64_t row_mean_wait_ns(const struct row *row);

/* By what fraction the median could change by chance, between two measured rows. */
double statistics_noise(const struct figures *old, const struct figures *new);

#endif
