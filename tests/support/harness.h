/* What every test program shares: a device to run on, and a main. */
#ifndef CLTICK_TESTS_SUPPORT_HARNESS_H
#define CLTICK_TESTS_SUPPORT_HARNESS_H

#include <check.h>
#include <cltick.h>

#define ck_assert_cl(call) ck_assert_int_eq((call), CL_SUCCESS)

/* The first device of the first platform that has one. The loader's environment picks the driver. */
cl_device_id harness_device(void);

cl_context harness_context(void);

cl_command_queue harness_queue(cl_context context, cl_command_queue_properties properties);

/* Runs the suite and gives main's exit status. */
int harness_run(Suite *suite);

#endif
