/* `cltick report`, and the forms that a report takes. All but the table go to stdout. */
#ifndef CLTICK_CLI_REPORT_REPORT_H
#define CLTICK_CLI_REPORT_REPORT_H

#include "cli/analysis/summary.h"

/* Lists at most `row_limit` rows, and as many ranges. */
void report_table(FILE *stream, struct profile *profile, const struct summary *summary,
                  unsigned row_limit);
void report_json(struct profile *profile, const struct summary *summary);
void report_csv(const struct summary *summary);
void report_chrome(struct profile *profile);

int report_main(int argc, char **argv);

#endif
