/* `cltick report`, and the forms that a report takes. Those without a stream go to stdout. */
#ifndef CLTICK_CLI_REPORT_REPORT_H
#define CLTICK_CLI_REPORT_REPORT_H

#include "cli/analysis/findings.h"

struct report {
    struct analysis analysis;
    /* Of struct finding. */
    UT_array findings;
    /* Lists keep only the names that match this, unless it is NULL. */
    const char *pattern;
    /* How long a list may be; 0 for each list's own default. */
    unsigned top;
};

/* Set `pattern` and `top` first. */
void report_init(struct report *report, struct profile *profile, struct window window);
void report_finish(struct report *report);

bool report_lists_name(const struct report *report, const char *name);
bool report_lists_row(const struct report *report, const struct row *row);
/* `usage` is a struct usage. */
bool report_lists_usage(const struct report *report, const void *usage);

static inline unsigned report_limit(const struct report *report, unsigned usual)
{
    return report->top ? report->top : usual;
}

/* What `cltick run` prints: at most one screen. */
void report_brief(FILE *stream, const struct report *report);
void report_table(const struct report *report);
void report_html(const struct report *report);
void report_json(const struct report *report);
void report_csv(const struct report *report);
void report_chrome(const struct report *report);
void report_folded(const struct report *report);

int report_main(int argc, char **argv);

#endif
