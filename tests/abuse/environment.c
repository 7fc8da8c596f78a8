/* Settings that are mistyped, and settings given to a program with more privileges than its user.
 */
#include "tests/abuse/suites.h"

#include <stdlib.h>
#include <unistd.h>

static void expect_report(const char *name, const char *value, const char *report)
{
    setenv(name, value, 1);
    const char *said = shell_ok("test_first_call").err;
    unsetenv(name);
    const char *line = strstr(said, "cltick: ");
    if (report)
        ck_assert_msg(line && strstr(line, report) && !strstr(line + 1, "cltick: ") &&
                          !strchr(line, '\033'),
                      "%s=%s: %s", name, value, said);
    else
        ck_assert_msg(!line, "%s=%s: %s", name, value, said);
}

START_TEST(a_mistyped_setting_is_reported_once_and_the_call_works)
{
    expect_report("CLTICK_KERNEL", "cpu", "CLTICK_KERNEL");
    expect_report("cltick_kernels", "cpu", "cltick_kernels");
    expect_report("CLTICK_KERNELS", "fast\033[2J", "CLTICK_KERNELS=fast");
    expect_report("CLTICK_TUNING", "nonsense", "CLTICK_TUNING");
    expect_report("CLTICK_KERNELS", " \"CPU\"\r", NULL);
    expect_report("CLTICK_KERNELS", "", NULL);
}
END_TEST

/* A group other than ours that we may give a file to. */
static gid_t other_group(void)
{
    enum { MAX_GROUPS = 256, NO_GROUP = 65534 };
    gid_t groups[MAX_GROUPS];
    for (int i = getgroups(MAX_GROUPS, groups); geteuid() != 0 && i-- > 0;)
        if (groups[i] != getgid())
            return groups[i];
    return NO_GROUP;
}

/* Set-gid, which the kernel and libc treat as they do set-uid, needs no second user. */
START_TEST(a_privileged_program_ignores_every_setting)
{
    shell_ok("cp \"$(command -v test_first_call)\" privileged");
    if (shell("chgrp %u privileged && chmod 2710 privileged", other_group()).status != 0) {
        harness_note_skip("a privileged program", "this user has no second group to give it to");
        return;
    }
    const char *said = shell_ok("bait=$PWD/bait; CLTICK_CACHE_DIR=$bait CLTICK_DUMP_KERNELS=$bait "
                                "CLTICK_RECORDING=$bait XDG_CACHE_HOME=$bait HOME=$bait "
                                "CLTICK_KERNELS=mistyped ./privileged 2>&1")
                           .out;
    if (!strstr(said, "privileged")) {
        harness_note_skip("a privileged program", "set-gid has no effect here");
        return;
    }
    ck_assert_str_eq(said, "privileged\n");
    ck_assert_int_ne(access("bait", F_OK), 0);
}
END_TEST

Suite *environment_suite(void)
{
    Suite *suite = suite_create("Environment");
    TCase *tests = shell_case(suite, "environment");
    tcase_add_test(tests, a_mistyped_setting_is_reported_once_and_the_call_works);
    tcase_add_test(tests, a_privileged_program_ignores_every_setting);
    return suite;
}
