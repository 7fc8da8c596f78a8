/* cltick doctor, as a user runs it. The argument is the driver's name. */
#include "tests/support/shell.h"

#include <jansson.h>
#include <stdlib.h>

static const char *driver;

/* Gives what it printed to stdout. */
static const char *doctor(const char *option, int expected_status)
{
    struct outcome outcome = shell("cltick doctor %s", option);
    ck_assert_msg(outcome.status == expected_status, "%d: %.2000s", outcome.status, outcome.err);
    return outcome.out;
}

START_TEST(it_grades_a_real_driver)
{
    json_t *report = json_loads(doctor("--format=json", 0), 0, NULL);
    int honours_layers = 0;
    json_t *commands = NULL;
    const char *source = NULL;
    double figures[5];
    int rank = 0;
    json_error_t error;
    ck_assert_msg(json_unpack_ex(
                      report, &error, 0, "{s{sb} s[{so s{ss sF sF} s{sF} sF s{sF si}}!]}", "loader",
                      "honours_layers", &honours_layers, "devices", "commands", &commands, "clock",
                      "source", &source, "resolution_ns", &figures[0], "drift_ppm", &figures[4],
                      "launch", "latency_ns", &figures[1], "copy_gb_per_s", &figures[2], "score",
                      "value", &figures[3], "rank", &rank) == 0,
                  "%s", error.text);
    ck_assert(honours_layers);
    const char *version = json_string_value(
        json_object_get(json_array_get(json_object_get(report, "devices"), 0), "driver_version"));
    bool has_clock = strcmp(driver, "pocl") == 0 || strverscmp(version, "23.2") >= 0;
    ck_assert_str_eq(source, has_clock ? "device" : "host");
    ck_assert_int_eq(rank, 1);
    for (int i = 0; i < 4; i++)
        ck_assert_double_gt(figures[i], 0);

    const char *name = NULL;
    json_t *verdicts = NULL;
    ck_assert_uint_ge(json_object_size(commands), 10);
    json_object_foreach(commands, name, verdicts)
    {
        const char *bare = strcmp(name, "command buffer") == 0 ? "wrong length" : "true";
        ck_assert_msg(strcmp(json_string_value(json_object_get(verdicts, "with")), "true") == 0,
                      "%s", name);
        ck_assert_str_eq(json_string_value(json_object_get(verdicts, "without")),
                         has_clock ? bare : "placeholders");
    }
    json_t *device = json_array_get(json_object_get(report, "devices"), 0);
    json_t *primitives = json_object_get(device, "primitives");
    const char *expected = getenv("CLTICK_CHECK") ? "not checked" : "right";
    ck_assert_ptr_nonnull(json_object_get(primitives, "Sort"));
    json_object_foreach(primitives, name, verdicts)
    {
        ck_assert_msg(strcmp(json_string_value(verdicts), expected) == 0, "%s: %s", name,
                      json_string_value(verdicts));
    }
    json_decref(report);
}
END_TEST

/* The fake driver computes nothing. */
START_TEST(a_wrong_result_gets_no_score)
{
    const char *page = doctor("", 0);
    ck_assert_ptr_nonnull(strstr(page, "fake (Fake, driver fake)"));
    ck_assert_ptr_nonnull(strstr(page, "Without cltick"));
    ck_assert_ptr_nonnull(strstr(page, "8.0 GB/s"));
    ck_assert_ptr_nonnull(strstr(page, "unavailable: device: computes a wrong result"));
}
END_TEST

START_TEST(it_goes_on_after_a_crash_and_gives_a_report_to_paste)
{
    setenv("FAKE_PERSONALITY", "crashes-on-barriers", 1);
    const char *page = doctor("--format=issue", 1);
    ck_assert_contains(page, "barrier, without cltick: the driver crashed");
    ck_assert_contains(page, "barrier, with cltick: the driver crashed");
    ck_assert_contains(page, "8.0 GB/s");
    ck_assert_contains(page, "Device version: OpenCL 3.0 fake");
}
END_TEST

static const char *const personalities[] = {"pocl-cuda", "rocm-suspended", "pocl-remote"};

START_TEST(it_finds_true_times_on_odd_drivers)
{
    setenv("FAKE_PERSONALITY", personalities[_i], 1);
    json_t *report = json_loads(doctor("--format=json", 0), 0, NULL);
    json_t *commands =
        json_object_get(json_array_get(json_object_get(report, "devices"), 0), "commands");
    const char *name = NULL;
    json_t *verdicts = NULL;
    ck_assert_uint_eq(json_object_size(commands), 11);
    json_object_foreach(commands, name, verdicts)
    {
        ck_assert_msg(strcmp(json_string_value(json_object_get(verdicts, "with")), "true") == 0,
                      "%s", name);
    }
    json_decref(report);
}
END_TEST

START_TEST(it_sees_markers_that_are_stamped_early_or_late)
{
    setenv("FAKE_PERSONALITY", _i ? "rocm" : "intel-gpu", 1);
    json_t *report = json_loads(doctor("--format=json", 0), 0, NULL);
    const char *without = NULL;
    const char *with = NULL;
    ck_assert_int_eq(json_unpack(report, "{s[{s{s{ss ss}}}]}", "devices", "commands", "marker",
                                 "without", &without, "with", &with),
                     0);
    ck_assert_str_eq(without, "misplaced");
    ck_assert_str_eq(with, "true");
    json_decref(report);
}
END_TEST

START_TEST(with_no_platform_it_says_what_to_install)
{
    setenv("OCL_ICD_VENDORS", "/no/such/folder/", 1);
    ck_assert_ptr_nonnull(strstr(doctor("", 1), "pocl-opencl-icd"));
    json_t *report = json_loads(doctor("--format=json", 1), 0, NULL);
    ck_assert(json_is_string(json_object_get(report, "advice")));
    ck_assert(json_is_array(json_object_get(report, "devices")));
    json_decref(report);
}
END_TEST

START_TEST(bad_usage_is_refused)
{
    ck_assert_str_eq(doctor("--format=xml", 2), "");
    ck_assert_str_eq(doctor("extra", 2), "");
    ck_assert_ptr_nonnull(strstr(doctor("--help", 0), "Usage"));
}
END_TEST

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    driver = argv[1];
    Suite *suite = suite_create("Doctor");
    TCase *tests = shell_case(suite, "doctor");
    if (strcmp(driver, "fake") == 0) {
        tcase_add_test(tests, a_wrong_result_gets_no_score);
        tcase_add_test(tests, it_goes_on_after_a_crash_and_gives_a_report_to_paste);
        tcase_add_loop_test(tests, it_finds_true_times_on_odd_drivers, 0, 3);
        tcase_add_loop_test(tests, it_sees_markers_that_are_stamped_early_or_late, 0, 2);
        tcase_add_test(tests, with_no_platform_it_says_what_to_install);
        tcase_add_test(tests, bad_usage_is_refused);
    } else {
        tcase_add_test(tests, it_grades_a_real_driver);
    }
    return harness_run(suite);
}
