#include "tests/abuse/suites.h"

#include "tests/abuse/child.h"

enum { TIMEOUT_SECONDS = 300 };

void suite_add_sandboxed(Suite *suite, const TTest *const *tests, SFun set_up)
{
    for (; *tests; tests++) {
        TCase *tcase = tcase_create((*tests)->name);
        tcase_set_timeout(tcase, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(tcase, set_up, sandbox_remove);
        tcase_add_test(tcase, *tests);
        suite_add_tcase(suite, tcase);
    }
}

int main(void)
{
    SRunner *runner = srunner_create(disk_cache_suite());
    srunner_add_suite(runner, environment_suite());
    return harness_run_all(runner);
}
