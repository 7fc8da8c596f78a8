/* The profiler's test suites. CK_RUN_SUITE picks one by the name after "add_". */
#ifndef CLTICK_TESTS_PROFILER_SUITES_H
#define CLTICK_TESTS_PROFILER_SUITES_H

#include <check.h>
#include <stdbool.h>

/* A shell_case in which `subject` and `opens_loader` are on the PATH. Its sandbox links to their
 * folder as "programs", and to the checkout as "source". */
TCase *profiler_case(Suite *suite, const char *name);

/* Gives the shell a Python with PyOpenCL as $PYTHON, or else notes that the test is skipped. */
bool profiler_has_python(void);

#define VERSION_1_RECORDING "source/tests/profiler/recordings/version-1"

#define FOR_EACH_SUITE(X)                                                                          \
    X(recording)                                                                                   \
    X(losses)                                                                                      \
    X(threads)                                                                                     \
    X(running) X(programs) X(reports) X(diffs) X(files) X(memory) X(budgets) X(sites) X(signals)

#define DECLARE_SUITE(name) void add_##name(Suite *suite);
FOR_EACH_SUITE(DECLARE_SUITE)

#endif
