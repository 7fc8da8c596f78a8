/* Reads what `cltick report` prints. All values are freed when the test ends. */
#ifndef CLTICK_TESTS_PROFILER_READING_H
#define CLTICK_TESTS_PROFILER_READING_H

#include "tests/support/shell.h"

#include <jansson.h>

/* A libcheck fixture. */
void reading_begin(void);
void reading_end(void);

json_t *parse_json(const char *source);

/* The JSON report of those files, having checked that its counts and its budget add up. */
json_t *report_of(const char *files);

/* The Chrome trace's events, having checked that slices nest on each track and that each arrow runs
 * forwards, from the start of an enqueue to the start of a command. */
json_t *trace_of(const char *files);

/* A member, which must exist, by a path such as "commands.timed" or "rows.0.count". */
json_t *member(json_t *value, const char *path);
json_int_t integer(json_t *value, const char *path);
const char *text(json_t *value, const char *path);

/* The element of that array, which must exist, with this "name". */
json_t *named(json_t *array, const char *name);

#define ck_assert_counts(report, timed, failed, unfinished)                                        \
    do {                                                                                           \
        ck_assert_int_eq(integer(report, "commands.timed"), timed);                                \
        ck_assert_int_eq(integer(report, "commands.failed"), failed);                              \
        ck_assert_int_eq(integer(report, "commands.unfinished"), unfinished);                      \
    } while (0)

#endif
