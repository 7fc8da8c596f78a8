/* What every test program shares: the rig, and a main. */
#ifndef CLTICK_TESTS_SUPPORT_HARNESS_H
#define CLTICK_TESTS_SUPPORT_HARNESS_H

#include "tests/support/rig.h"

#include <check.h>

#define ck_assert_cl(call) ck_assert_int_eq((call), CL_SUCCESS)

/* A number from the environment. */
size_t harness_setting(const char *name, size_t fallback);

/* The exit status that CTest reports as a skip. */
enum { HARNESS_SKIPPED = 77 };

/* libcheck has no verdict for a test that could not run here, so this prints one. */
void harness_note_skip(const char *what, const char *why);

/* Runs the suite and gives main's exit status. */
int harness_run(Suite *suite);

/* The same for several suites. Frees the runner. */
int harness_run_all(SRunner *runner);

#endif
