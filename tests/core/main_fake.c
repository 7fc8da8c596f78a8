#include "tests/core/suites.h"
#include "tests/support/harness.h"

int main(void)
{
    SRunner *runner = srunner_create(faults_suite());
    srunner_add_suite(runner, harm_suite());
    srunner_add_suite(runner, extensions_suite());
    srunner_add_suite(runner, clocks_suite());
    srunner_add_suite(runner, spans_suite());
    srunner_add_suite(runner, lifetimes_suite());
    srunner_add_suite(runner, timestamps_suite());
    return harness_run_all(runner);
}
