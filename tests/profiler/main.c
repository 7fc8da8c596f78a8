#include "tests/profiler/reading.h"
#include "tests/profiler/suites.h"

#include <stdlib.h>
#include <unistd.h>

static void furnish_sandbox(void)
{
    shell_add_to_path(PROGRAMS_DIR);
    ck_assert(symlink(PROGRAMS_DIR, "programs") == 0 && symlink(SOURCE_DIR, "source") == 0);
}

TCase *profiler_case(Suite *suite, const char *name)
{
    TCase *tests = shell_case(suite, name);
    tcase_add_checked_fixture(tests, furnish_sandbox, NULL);
    tcase_add_checked_fixture(tests, reading_begin, reading_end);
    return tests;
}

bool profiler_has_python(void)
{
    if (!*PYTHON) {
        harness_note_skip("PyOpenCL", "it is not installed");
        return false;
    }
    ck_assert_int_eq(setenv("PYTHON", PYTHON, 1), 0);
    return true;
}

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
