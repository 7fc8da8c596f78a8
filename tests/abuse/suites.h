/* Tests that watch other processes from outside. Each runs in a fork, with a sandbox. */
#ifndef CLTICK_TESTS_ABUSE_SUITES_H
#define CLTICK_TESTS_ABUSE_SUITES_H

#include "tests/support/harness.h"

/* `tests` ends in NULL. `set_up` must call sandbox_create. */
void suite_add_sandboxed(Suite *suite, const TTest *const *tests, SFun set_up);

Suite *disk_cache_suite(void);
Suite *environment_suite(void);

#endif
