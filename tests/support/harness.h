/* What every test program shares: a device to run on, and a main. */
#ifndef CLTICK_TESTS_SUPPORT_HARNESS_H
#define CLTICK_TESTS_SUPPORT_HARNESS_H

#include <check.h>
#include <cltick.h>

#define ck_assert_cl(call) ck_assert_int_eq((call), CL_SUCCESS)

/* The first device of the first platform that has one. The loader's environment picks the driver.
 */
cl_device_id harness_device(void);

cl_context harness_context(void);

cl_command_queue harness_queue(cl_context context, cl_command_queue_properties properties);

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
