/* Settings that are mistyped, and settings given to a program with more privileges than its user.
 */
#include "tests/abuse/child.h"
#include "tests/abuse/suites.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void expect_report(const char *name, const char *value, const char *report)
{
    struct child child;
    setenv(name, value, 1);
    child_start(&child, sibling_program("test_first_call").text, NULL);
    child_finish(&child);
    unsetenv(name);
    const char *line = strstr(child.output, "cltick: ");
    if (report)
        ck_assert_msg(line && strstr(line, report) && !strstr(line + 1, "cltick: ") &&
                          !strchr(line, '\033'),
                      "%s=%s: %s", name, value, child.output);
    else
        ck_assert_msg(!line, "%s=%s: %s", name, value, child.output);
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
static bool copy_with_privileges(const char *from, const char *to)
{
    int source = open(from, O_RDONLY);
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL, S_IRWXU);
    struct stat status;
    ck_assert(copy >= 0 && fstat(source, &status) == 0);
    ck_assert_int_eq(sendfile(copy, source, NULL, (size_t)status.st_size), status.st_size);
    bool given = fchown(copy, geteuid(), other_group()) == 0 &&
                 fchmod(copy, S_ISGID | S_IRWXU | S_IXGRP) == 0;
    close(copy);
    close(source);
    return given;
}

START_TEST(a_privileged_program_ignores_every_setting)
{
    struct path program = sandbox_path("privileged");
    if (!copy_with_privileges(sibling_program("test_first_call").text, program.text)) {
        harness_note_skip(tcase_name(),
                          "this user has no second group to make a set-gid file with");
        return;
    }
    const char *const places[] = {"CLTICK_CACHE_DIR", "CLTICK_DUMP_KERNELS", "CLTICK_RECORDING",
                                  "XDG_CACHE_HOME", "HOME"};
    struct path bait = sandbox_path("bait");
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        setenv(places[i], bait.text, 1);
    setenv("CLTICK_KERNELS", "mistyped", 1);
    struct child child;
    child_start(&child, program.text, NULL);
    child_finish(&child);
    if (!strstr(child.output, "privileged")) {
        harness_note_skip(tcase_name(), "set-gid has no effect here");
        return;
    }
    ck_assert_str_eq(child.output, "privileged\n");
    ck_assert_int_ne(access(bait.text, F_OK), 0);
}
END_TEST

Suite *environment_suite(void)
{
    Suite *suite = suite_create("Environment");
    const TTest *tests[] = {a_mistyped_setting_is_reported_once_and_the_call_works,
                            a_privileged_program_ignores_every_setting, NULL};
    suite_add_sandboxed(suite, tests, sandbox_create);
    return suite;
}
