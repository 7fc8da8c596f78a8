/* A row's total, median and spread, with or without sampling. */
#ifndef CLTICK_CLI_ANALYSIS_STATISTICS_H
#define CLTICK_CLI_ANALYSIS_STATISTICS_H

#include "cli/analysis/profile.h"

/* A duration that is `in_sample` also stands for launches that sampling skipped. First launches do
 * not come here. */
void statistics_add(struct row *row, uint64_t duration_ns, bool in_sample);

/* Sets the row's figures, and frees its durations. */
void statistics_settle(struct row *row);

/* How large a change of the median, between two measured rows, chance could explain. */
double statistics_noise_percent(const struct row *old, const struct row *new);

#endif
