/* What the suites of the primitives' test program share. All run in one process on one context,
 * since contexts and kernel builds cost far more than the tests do.
 *
 * Settings, from the environment, beside libcheck's CK_RUN_SUITE, CK_RUN_CASE and CK_INCLUDE_TAGS:
 *   TEST_SEED    Another number gives other inputs.
 *   TEST_EFFORT  0 for a few short inputs, 1 by default, more for that many times the trials.
 *   TEST_TRIAL   Runs only the trial with this number.
 *   TEST_PART    "2/3" runs the second of every three cases.
 *   TEST_TIMEOUT Seconds after which a test counts as stuck; 300 by default.
 *   TEST_TRACE   1 prints each test and trial before it runs, to find one that crashes or hangs.
 *
 * Tags:
 *   plain     Properties of each primitive's plainest variant.
 *   basic     A few of those.
 *   variant   Properties of the others.
 *   contract  Other tests whose outcome depends on the kernel class.
 *   once      Tests that build kernels, but for which one class is enough.
 *   refusal   Tests that build nothing.
 *   staging   Large host arrays, which the GPU class moves in pieces.
 *   threads   Tests for ThreadSanitizer.
 *   crowded   Tests for more of the driver's threads than there are cores.
 *   stack     Tests for a driver that runs kernels on the calling thread.
 *   fresh     Tests that need a process that has had no user event.
 *   cancel    Those of them that cancel blocking calls.
 *   long      Float sums of many items.
 *   columns   Column scans in which groups wait for each other.
 *   checked   They need CLTICK_CHECK=always.
 *   split     Sorts that CLTICK_TUNING makes split their keys.
 *   mesa      Tests of Mesa's faults and of llvmpipe's limit on loops.
 *   huge      More than 2^32 items. */
#ifndef CLTICK_TESTS_PRIMITIVES_SUITE_H
#define CLTICK_TESTS_PRIMITIVES_SUITE_H

#include "tests/primitives/fixture/primitive.h"
#include "tests/support/harness.h"

#include <stdbool.h>

extern struct shared {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    /* The out-of-order property, or zero on a device without such queues. */
    cl_command_queue_properties unordered;
    cl_command_queue unordered_queue;
    bool has_fp64;
} shared;

/* Adds a case that runs `test` for each _i in [first, end), unless it is in another part. */
void suite_add_case(Suite *suite, const char *name, const char *tags, const TTest *test, int first,
                    int end);

/* These name the case after the test. */
void suite_add(Suite *suite, const char *tags, const TTest *test);
void suite_add_loop(Suite *suite, const char *tags, const TTest *test, int count);
void suite_add_for_each_primitive(Suite *suite, const char *tags, const TTest *test);

/* A second context on the same device. */
cl_context suite_other_context(void);

/* Notes a skip if the loader ignores layers. */
bool suite_has_spy(void);

/* One random call of the primitive's plain variant gives the right result. */
void expect_property(enum primitive_id primitive, cl_context context, cl_command_queue queue,
                     size_t length);

Suite *property_suite(enum primitive_id primitive);

#define OTHER_SUITES(X)                                                                            \
    X(bad_arrays)                                                                                  \
    X(bad_calls)                                                                                   \
    X(pointers)                                                                                    \
    X(builds)                                                                                      \
    X(limits)                                                                                      \
    X(scratch)                                                                                     \
    X(compilers)                                                                                   \
    X(overlap)                                                                                     \
    X(fold_hazards)                                                                                \
    X(shortcut_hazards)                                                                            \
    X(sort_hazards)                                                                                \
    X(merge_sort_hazards)                                                                          \
    X(histogram_hazards)                                                                           \
    X(snippets) X(concurrency) X(commands) X(lifetimes) X(host_arrays) X(lesser_devices) X(huge)
#define DECLARE(name) Suite *name##_suite(void);
OTHER_SUITES(DECLARE)
#undef DECLARE

#endif
