/* Runs shell commands in a sandbox, as a user would. The programs that were built beside the test's
 * own, `cltick` among them, are on the PATH. What they printed is freed when the test ends.
 *
 * Keep the checkout's path out of commands, since it may hold any character. */
#ifndef CLTICK_TESTS_SUPPORT_SHELL_H
#define CLTICK_TESTS_SUPPORT_SHELL_H

#include "tests/support/harness.h"
#include "tests/support/sandbox.h"

#include <stdbool.h>
#include <string.h>

struct outcome {
    /* The exit status, or minus the signal that ended it. */
    int status;
    const char *out;
    const char *err;
};

/* Adds a test case whose tests each get their own sandbox. */
TCase *shell_case(Suite *suite, const char *name);

void shell_add_to_path(const char *folder);

__attribute__((format(printf, 1, 2))) struct outcome shell(const char *format, ...);

/* The same, for a command that must succeed. */
__attribute__((format(printf, 1, 2))) struct outcome shell_ok(const char *format, ...);

/* The two halves of shell(). Other commands may run in between. */
pid_t shell_start(const char *command);
struct outcome shell_wait(pid_t process);

#define ck_assert_contains(haystack, needle)                                                       \
    ck_assert_msg(strstr(haystack, needle), "no '%s' in: %.3000s", needle, haystack)

#endif
