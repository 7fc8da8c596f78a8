#include "tests/profiler/suites.h"
#include "tests/support/harness.h"

static void add_suite(SRunner *runner, const char *name, void (*add_tests)(Suite *))
{
    Suite *suite = suite_create(name);
    add_tests(suite);
    srunner_add_suite(runner, suite);
}

int main(void)
{
    SRunner *runner = srunner_create(NULL);
#define ADD_SUITE(name) add_suite(runner, #name, add_##name);
    FOR_EACH_SUITE(ADD_SUITE)
    return harness_run_all(runner);
}
