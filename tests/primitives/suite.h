/* What the suites of the primitives' test program share. All run in one process on one context,
 * since contexts and kernel builds cost far more than the tests do.
 *
 * Settings, from the environment, beside libcheck's CK_RUN_SUITE, CK_RUN_CASE and CK_INCLUDE_TAGS:
 *   TEST_SEED    Another number gives other inputs.
 *   TEST_EFFORT  0 for a few short inputs, 1 by default, more for that many times the trials.
 *   TEST_TRIAL   Runs only the trial with this number.
 *   TEST_PART    "2/3" runs the second of every three cases.
 *   TEST_TRACE   1 prints each trial before it runs, to find one that crashes or hangs. */
#ifndef CLTICK_TESTS_PRIMITIVES_SUITE_H
#define CLTICK_TESTS_PRIMITIVES_SUITE_H

#include "tests/primitives/fixture/primitive.h"
#include "tests/support/harness.h"

extern struct shared {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    /* Out of order where the device has such queues. */
    cl_command_queue unordered_queue;
    bool has_fp64;
} shared;

/* Adds a case that runs `test` for each _i in [first, end), unless it is in another part. */
void suite_add_case(Suite *suite, const char *name, const char *tags, const TTest *test, int first,
                    int end);

Suite *property_suite(enum primitive_id primitive);

#endif
