/* Tests that watch other processes from outside. */
#ifndef CLTICK_TESTS_ABUSE_SUITES_H
#define CLTICK_TESTS_ABUSE_SUITES_H

#include "tests/support/shell.h"

Suite *disk_cache_suite(void);
Suite *environment_suite(void);

#endif
