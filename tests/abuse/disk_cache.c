/* The program cache on disk, as successive processes see it. */
#include "tests/abuse/suites.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These are all that the child may print. */
static const char compiled[] = "1 from source\n";
static const char loaded[] = "0 from source\n";

struct path {
    char text[PATH_MAX];
};

static void expect_first_call(const char *driver_version, const char *outcome)
{
    ck_assert_str_eq(shell_ok("test_first_call %s 2>&1", driver_version ? driver_version : "").out,
                     outcome);
}

/* Points the variable at that name in the sandbox. */
static void set_place(const char *variable, const char *name)
{
    char *sandbox = getcwd(NULL, 0);
    struct path place;
    ck_assert_int_lt(snprintf(place.text, sizeof place.text, "%s/%s", sandbox, name), PATH_MAX);
    setenv(variable, place.text, 1);
    free(sandbox);
}

/* Returns how many files the folder has, and puts one of them in `some`. */
static size_t list_entries(const char *pattern, struct path *some)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    if (count && some)
        (void)snprintf(some->text, sizeof some->text, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static struct path make_entry(void)
{
    struct path entry;
    expect_first_call(NULL, compiled);
    ck_assert_uint_eq(list_entries("cache/*", &entry), 1);
    return entry;
}

static struct stat status_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status;
}

static void use_sandbox(void)
{
    set_place("CLTICK_CACHE_DIR", "cache");
}

START_TEST(the_second_process_compiles_nothing)
{
    make_entry();
    expect_first_call(NULL, loaded);
}
END_TEST

/* A check would build its probe from source. */
START_TEST(the_second_process_checks_nothing)
{
    unsetenv("CLTICK_CHECK");
    expect_first_call("next-version", "2 from source\n");
    expect_first_call("next-version", loaded);
}
END_TEST

START_TEST(the_default_place_follows_xdg)
{
    unsetenv("CLTICK_CACHE_DIR");
    set_place("HOME", "a home, été");
    set_place("XDG_CACHE_HOME", "xdg");
    expect_first_call(NULL, compiled);
    ck_assert_uint_eq(list_entries("xdg/cltick/*", NULL), 1);
    /* The XDG specification says to ignore an empty or relative value. */
    setenv("XDG_CACHE_HOME", "", 1);
    expect_first_call(NULL, compiled);
    ck_assert_uint_eq(list_entries("a home, été/.cache/cltick/*", NULL), 1);
}
END_TEST

START_TEST(the_cache_is_private_whatever_the_umask)
{
    umask(0);
    struct path entry = make_entry();
    ck_assert_uint_eq(status_of(entry.text).st_mode & (S_IRWXG | S_IRWXO), 0);
    ck_assert_uint_eq(status_of("cache").st_mode & (S_IRWXG | S_IRWXO), 0);
}
END_TEST

START_TEST(what_others_could_have_written_is_not_loaded)
{
    struct path entry = make_entry();
    ck_assert_int_eq(chmod(entry.text, 0666), 0);
    expect_first_call(NULL, compiled);
    ck_assert_int_eq(chmod("cache", 0775), 0);
    const char *said = shell_ok("test_first_call 2>&1").out;
    ck_assert_ptr_nonnull(strstr(said, "cltick: ignoring CLTICK_CACHE_DIR="));
    ck_assert_str_eq(strchr(said, '\n') + 1, compiled);
    ck_assert_int_eq(chmod("cache", 0700), 0);
    expect_first_call(NULL, loaded);
    if (chown(entry.text, geteuid() + 1, getegid()) == 0)
        expect_first_call(NULL, compiled);
    else
        harness_note_skip("another user's entry", "only root can give a file away");
}
END_TEST

/* Of the drivers, only rusticl can be told to write no files of its own. */
START_TEST(a_limit_on_file_sizes_only_costs_time)
{
    if (access("/etc/OpenCL/vendors/rusticl.icd", F_OK) != 0) {
        harness_note_skip("a limit on file sizes", "rusticl is not installed");
        return;
    }
    setenv("OCL_ICD_VENDORS", "rusticl.icd", 1);
    setenv("RUSTICL_ENABLE", "llvmpipe", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    ck_assert_str_eq(shell_ok("ulimit -f 0; test_first_call 2>/dev/null >/dev/null").out, "");
    ck_assert_uint_eq(list_entries("cache/*", NULL), 0);
}
END_TEST

START_TEST(a_damaged_entry_never_reaches_the_driver_and_is_replaced)
{
    struct path entry = make_entry();
    for (int damage = 0; damage < 8; damage++) {
        off_t size = status_of(entry.text).st_size;
        const off_t flips[] = {0, size / 2, size - 1};
        const off_t lengths[] = {0, 16, size - 1, size + 1};
        if (damage < 3)
            sandbox_flip_bits(entry.text, flips[damage], 1);
        else if (damage < 7)
            ck_assert_int_eq(truncate(entry.text, lengths[damage - 3]), 0);
        else
            ck_assert(unlink(entry.text) == 0 && mkfifo(entry.text, 0600) == 0);
        expect_first_call(NULL, compiled);
    }
    expect_first_call(NULL, loaded);
}
END_TEST

START_TEST(another_drivers_entry_is_not_loaded)
{
    struct path old = make_entry();
    expect_first_call("next-version", compiled);
    expect_first_call("next-version", loaded);

    /* Nor under the right name. */
    struct path new;
    ck_assert_int_eq(rename(old.text, "aside"), 0);
    ck_assert_uint_eq(list_entries("cache/*", &new), 1);
    ck_assert_int_eq(rename("aside", new.text), 0);
    expect_first_call("next-version", compiled);
}
END_TEST

START_TEST(an_edited_header_is_read_again)
{
    set_place("TEST_HEADER", "factor.h");
    const char *call = "TEST_PREAMBLE=\"#include \\\"$TEST_HEADER\\\"\" TEST_MAP='x * FACTOR' "
                       "test_first_call";
    shell_ok("echo '#define FACTOR 1' >factor.h; %s", call);
    ck_assert_contains(shell("echo '#define FACTOR 7' >factor.h; %s", call).out, "the sum is 42");
}
END_TEST

START_TEST(the_compilers_settings_are_part_of_the_key)
{
    /* PoCL leaks its copy of these flags. */
    const char *call = "LSAN_OPTIONS=detect_leaks=0 TEST_MAP='x * FACTOR' test_first_call";
    shell_ok("POCL_EXTRA_BUILD_FLAGS=-DFACTOR=1 %s", call);
    ck_assert_contains(shell("POCL_EXTRA_BUILD_FLAGS=-DFACTOR=7 %s", call).out, "the sum is 42");
    ck_assert_str_eq(shell_ok("POCL_EXTRA_BUILD_FLAGS=-DFACTOR=1 %s", call).out, loaded);
}
END_TEST

START_TEST(processes_that_start_together_leave_one_good_entry)
{
    enum { PROCESSES = 6 };
    pid_t children[PROCESSES];
    for (size_t i = 0; i < PROCESSES; i++)
        children[i] = shell_start("test_first_call 2>&1");
    for (size_t i = 0; i < PROCESSES; i++) {
        struct outcome child = shell_wait(children[i]);
        ck_assert_int_eq(child.status, 0);
        ck_assert_msg(strcmp(child.out, compiled) == 0 || strcmp(child.out, loaded) == 0, "%s",
                      child.out);
    }
    ck_assert_uint_eq(list_entries("cache/*", NULL), 1);
    expect_first_call(NULL, loaded);
}
END_TEST

START_TEST(a_read_only_or_missing_home_only_costs_time)
{
    make_entry();
    setenv("TEST_READ_ONLY", "1", 1);
    ck_assert_int_eq(chmod("cache", 0500), 0);
    expect_first_call(NULL, loaded);
    expect_first_call("next-version", compiled);
    ck_assert_int_eq(chmod("cache", 0700), 0);
    ck_assert_uint_eq(list_entries("cache/*", NULL), 1);

    unsetenv("CLTICK_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    ck_assert_int_eq(mkdir("home", 0500), 0);
    set_place("HOME", "home");
    expect_first_call(NULL, compiled);
    ck_assert_uint_eq(list_entries("home/.cache", NULL), 0);
    unsetenv("HOME");
    expect_first_call(NULL, compiled);
}
END_TEST

Suite *disk_cache_suite(void)
{
    Suite *suite = suite_create("DiskCache");
    TCase *tests = shell_case(suite, "disk_cache");
    tcase_add_checked_fixture(tests, use_sandbox, NULL);
    tcase_add_test(tests, the_second_process_compiles_nothing);
    tcase_add_test(tests, the_second_process_checks_nothing);
    tcase_add_test(tests, the_default_place_follows_xdg);
    tcase_add_test(tests, the_cache_is_private_whatever_the_umask);
    tcase_add_test(tests, what_others_could_have_written_is_not_loaded);
    tcase_add_test(tests, a_limit_on_file_sizes_only_costs_time);
    tcase_add_test(tests, a_damaged_entry_never_reaches_the_driver_and_is_replaced);
    tcase_add_test(tests, another_drivers_entry_is_not_loaded);
    tcase_add_test(tests, an_edited_header_is_read_again);
    tcase_add_test(tests, the_compilers_settings_are_part_of_the_key);
    tcase_add_test(tests, processes_that_start_together_leave_one_good_entry);
    tcase_add_test(tests, a_read_only_or_missing_home_only_costs_time);
    return suite;
}
