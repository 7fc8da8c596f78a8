#ifndef CLTICK_TESTS_CORE_SUITES_H
#define CLTICK_TESTS_CORE_SUITES_H

#include <check.h>

/* On the fake driver. */
Suite *faults_suite(void);
Suite *harm_suite(void);
Suite *extensions_suite(void);
Suite *clocks_suite(void);
Suite *spans_suite(void);
Suite *lifetimes_suite(void);

/* On any driver. */
Suite *ranges_suite(void);
Suite *timestamps_suite(void);
Suite *traps_suite(void);

#endif
