/* Results as lines of a table and as JSON. */
#ifndef CLTICK_BENCH_REPORT_H
#define CLTICK_BENCH_REPORT_H

#include "bench/measure.h"

#include <jansson.h>

void report_heading(const struct session *session);
void report_line(const struct session *session, const struct result *result);

/* The whole document, with an empty array of "results". */
json_t *report_document(const struct session *session);
json_t *report_entry(const struct result *result);

#endif
