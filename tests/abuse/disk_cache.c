/* The program cache on disk, as successive processes see it. */
#include "tests/abuse/child.h"
#include "tests/abuse/suites.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These are all that the child may print. */
static const char compiled[] = "1 from source, 0 from binary\n";
static const char loaded[] = "0 from source, 1 from binary\n";

static void expect_first_call(const char *driver_version, const char *outcome)
{
    struct child child;
    child_start(&child, sibling_program("test_first_call").text, driver_version);
    child_finish(&child);
    ck_assert_str_eq(child.output, outcome);
}

/* Returns how many files the folder has, and puts one of them in `some`. */
static size_t list_entries(const char *pattern, struct path *some)
{
    glob_t found = {0};
    glob(sandbox_path(pattern).text, 0, NULL, &found);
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
    sandbox_create();
    setenv("CLTICK_CACHE_DIR", sandbox_path("cache").text, 1);
}

START_TEST(the_second_process_compiles_nothing)
{
    make_entry();
    expect_first_call(NULL, loaded);
}
END_TEST

START_TEST(the_default_place_follows_xdg)
{
    unsetenv("CLTICK_CACHE_DIR");
    setenv("HOME", sandbox_path("a home, été").text, 1);
    setenv("XDG_CACHE_HOME", sandbox_path("xdg").text, 1);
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
    ck_assert_uint_eq(status_of(sandbox_path("cache").text).st_mode & (S_IRWXG | S_IRWXO), 0);
}
END_TEST

START_TEST(what_others_could_have_written_is_not_loaded)
{
    struct path entry = make_entry();
    ck_assert_int_eq(chmod(entry.text, 0666), 0);
    expect_first_call(NULL, compiled);
    ck_assert_int_eq(chmod(sandbox_path("cache").text, 0777), 0);
    expect_first_call(NULL, compiled);
    ck_assert_int_eq(chmod(sandbox_path("cache").text, 0700), 0);
    expect_first_call(NULL, loaded);
    if (chown(entry.text, geteuid() + 1, getegid()) == 0)
        expect_first_call(NULL, compiled);
    else
        harness_note_skip("another user's entry", "only root can give a file away");
}
END_TEST

static void flip_bit(const char *path, off_t offset)
{
    int file = open(path, O_RDWR);
    unsigned char byte = 0;
    ck_assert_int_eq(pread(file, &byte, 1, offset), 1);
    byte ^= 1;
    ck_assert_int_eq(pwrite(file, &byte, 1, offset), 1);
    close(file);
}

START_TEST(a_damaged_entry_never_reaches_the_driver_and_is_replaced)
{
    struct path entry = make_entry();
    for (int damage = 0; damage < 8; damage++) {
        off_t size = status_of(entry.text).st_size;
        const off_t flips[] = {0, size / 2, size - 1};
        const off_t lengths[] = {0, 16, size - 1, size + 1};
        if (damage < 3)
            flip_bit(entry.text, flips[damage]);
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
    struct path aside = sandbox_path("aside");
    expect_first_call("the next version", compiled);
    expect_first_call("the next version", loaded);

    /* Nor under the right name. */
    struct path new;
    ck_assert_int_eq(rename(old.text, aside.text), 0);
    ck_assert_uint_eq(list_entries("cache/*", &new), 1);
    ck_assert_int_eq(rename(aside.text, new.text), 0);
    expect_first_call("the next version", compiled);
}
END_TEST

START_TEST(processes_that_start_together_leave_one_good_entry)
{
    enum { PROCESSES = 6 };
    struct child children[PROCESSES];
    for (size_t i = 0; i < PROCESSES; i++)
        child_start(&children[i], sibling_program("test_first_call").text, NULL);
    for (size_t i = 0; i < PROCESSES; i++) {
        child_finish(&children[i]);
        ck_assert_msg(strcmp(children[i].output, compiled) == 0 ||
                          strcmp(children[i].output, loaded) == 0,
                      "%s", children[i].output);
    }
    ck_assert_uint_eq(list_entries("cache/*", NULL), 1);
    expect_first_call(NULL, loaded);
}
END_TEST

START_TEST(a_read_only_or_missing_home_only_costs_time)
{
    make_entry();
    setenv("TEST_READ_ONLY", "1", 1);
    ck_assert_int_eq(chmod(sandbox_path("cache").text, 0500), 0);
    expect_first_call(NULL, loaded);
    expect_first_call("the next version", compiled);
    ck_assert_int_eq(chmod(sandbox_path("cache").text, 0700), 0);
    ck_assert_uint_eq(list_entries("cache/*", NULL), 1);

    unsetenv("CLTICK_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    ck_assert_int_eq(mkdir(sandbox_path("home").text, 0500), 0);
    setenv("HOME", sandbox_path("home").text, 1);
    expect_first_call(NULL, compiled);
    ck_assert_uint_eq(list_entries("home/.cache", NULL), 0);
    unsetenv("HOME");
    expect_first_call(NULL, compiled);
}
END_TEST

Suite *disk_cache_suite(void)
{
    Suite *suite = suite_create("DiskCache");
    const TTest *tests[] = {the_second_process_compiles_nothing,
                            the_default_place_follows_xdg,
                            the_cache_is_private_whatever_the_umask,
                            what_others_could_have_written_is_not_loaded,
                            a_damaged_entry_never_reaches_the_driver_and_is_replaced,
                            another_drivers_entry_is_not_loaded,
                            processes_that_start_together_leave_one_good_entry,
                            a_read_only_or_missing_home_only_costs_time,
                            NULL};
    suite_add_sandboxed(suite, tests, use_sandbox);
    return suite;
}
