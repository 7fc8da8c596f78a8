/* Runs shell commands in a fresh folder, as a user would, and reads what cltick prints. In them,
 * `cltick` and `subject` are on the PATH. All results are freed when the test ends. */
#ifndef CLTICK_TESTS_PROFILER_SHELL_H
#define CLTICK_TESTS_PROFILER_SHELL_H

#include "tests/support/harness.h"

#include <jansson.h>
#include <stdbool.h>
#include <string.h>
#include <sys/types.h>

struct outcome {
    /* The exit status, or minus the signal that ended it. */
    int status;
    const char *out;
    const char *err;
};

/* Adds a test case whose tests each get their own folder. */
TCase *shell_case(Suite *suite, const char *name);

__attribute__((format(printf, 1, 2))) struct outcome shell(const char *format, ...);

/* The same, for a command that must succeed. */
__attribute__((format(printf, 1, 2))) struct outcome shell_ok(const char *format, ...);

/* The two halves of shell(). Other commands may run in between. */
pid_t shell_start(const char *command);
struct outcome shell_wait(pid_t process);

json_t *parse_json(const char *source);

/* The JSON report of those files, having checked that its counts add up. */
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

#define ck_assert_contains(haystack, needle)                                                       \
    ck_assert_msg(strstr(haystack, needle), "no '%s' in: %.3000s", needle, haystack)

#define ck_assert_counts(report, timed, failed, unfinished)                                        \
    do {                                                                                           \
        ck_assert_int_eq(integer(report, "commands.timed"), timed);                                \
        ck_assert_int_eq(integer(report, "commands.failed"), failed);                              \
        ck_assert_int_eq(integer(report, "commands.unfinished"), unfinished);                      \
    } while (0)

#endif
