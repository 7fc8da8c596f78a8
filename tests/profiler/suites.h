/* The profiler's test suites. CK_RUN_SUITE picks one by the name after "add_". */
#ifndef CLTICK_TESTS_PROFILER_SUITES_H
#define CLTICK_TESTS_PROFILER_SUITES_H

#include <check.h>

#define FOR_EACH_SUITE(X)                                                                          \
    X(recording) X(losses) X(threads) X(running) X(programs) X(reports) X(diffs) X(files) X(memory)

#define DECLARE_SUITE(name) void add_##name(Suite *suite);
FOR_EACH_SUITE(DECLARE_SUITE)

#endif
