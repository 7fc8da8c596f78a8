#include "tests/core/suites.h"
#include "tests/support/harness.h"

int main(void)
{
    SRunner *runner = srunner_create(ranges_suite());
    srunner_add_suite(runner, timestamps_suite());
    srunner_add_suite(runner, traps_suite());
    return harness_run_all(runner);
}
