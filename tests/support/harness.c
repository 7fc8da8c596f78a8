/* Apart from rig.c, so that a test program need not link a loader. */
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>

size_t harness_setting(const char *name, size_t fallback)
{
    const char *text = getenv(name);
    return text && *text ? strtoul(text, NULL, 0) : fallback;
}

void harness_note_skip(const char *what, const char *why)
{
    printf("SKIPPED %s: %s\n", what, why);
    (void)fflush(stdout);
}

int harness_run(Suite *suite)
{
    return harness_run_all(srunner_create(suite));
}

int harness_run_all(SRunner *runner)
{
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    int run = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed == 0 && run > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
