#include "tests/abuse/suites.h"

int main(void)
{
    SRunner *runner = srunner_create(disk_cache_suite());
    srunner_add_suite(runner, environment_suite());
    return harness_run_all(runner);
}
