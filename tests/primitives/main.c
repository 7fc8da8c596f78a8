#include "tests/primitives/buffers.h"
#include "tests/support/spy.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT_SECONDS = 300 };

struct shared shared;
static const char *running_case;

/* libcheck has no time-outs without forks, and reports nothing before a suite's end. */
static void give_up(int signal_number)
{
    const char *const words[] = {"stuck in ", running_case, "\n"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (write(STDERR_FILENO, words[i], strlen(words[i])) < 0)
            break;
    _exit(128 + signal_number);
}

static void begin_test(void)
{
    running_case = tcase_name();
    if (harness_setting("TEST_TRACE", 0))
        (void)fprintf(stderr, "CK_RUN_CASE=%s\n", running_case);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    alarm((unsigned)harness_setting("TEST_TIMEOUT", DEFAULT_TIMEOUT_SECONDS));
    if (shared.context)
        return;
    shared.device = harness_device();
    char name[256] = "";
    ck_assert_cl(clGetDeviceInfo(shared.device, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("Device: %s\n", name);
    shared.context = harness_context();
    cl_command_queue_properties offered = 0;
    cl_device_fp_config fp64 = 0;
    ck_assert_cl(clGetDeviceInfo(shared.device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, sizeof offered,
                                 &offered, NULL));
    (void)clGetDeviceInfo(shared.device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof fp64, &fp64, NULL);
    shared.has_fp64 = fp64 != 0;
    shared.queue = harness_queue(shared.context, 0);
    shared.unordered = offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    shared.unordered_queue = harness_queue(shared.context, shared.unordered);
}

cl_context suite_other_context(void)
{
    static cl_context context;
    if (!context)
        context = harness_context();
    return context;
}

bool suite_has_spy(void)
{
    if (!spy.active)
        harness_note_skip(tcase_name(), "counting driver calls needs a loader with layers");
    return spy.active;
}

static bool next_case_is_in_part(void)
{
    static unsigned long cases;
    char *text = getenv("TEST_PART");
    if (!text)
        return true;
    unsigned long part = strtoul(text, &text, 10);
    unsigned long parts = *text == '/' ? strtoul(text + 1, NULL, 10) : 0;
    return parts && cases++ % parts + 1 == part;
}

void suite_add_case(Suite *suite, const char *name, const char *tags, const TTest *test, int first,
                    int end)
{
    if (!next_case_is_in_part())
        return;
    TCase *tcase = tcase_create(name);
    tcase_set_tags(tcase, tags);
    tcase_set_timeout(tcase, 0);
    tcase_add_checked_fixture(tcase, begin_test, buffers_release_all);
    tcase_add_loop_test(tcase, test, first, end);
    suite_add_tcase(suite, tcase);
}

void suite_add(Suite *suite, const char *tags, const TTest *test)
{
    suite_add_loop(suite, tags, test, 1);
}

void suite_add_loop(Suite *suite, const char *tags, const TTest *test, int count)
{
    suite_add_case(suite, test->name, tags, test, 0, count);
}

void suite_add_for_each_primitive(Suite *suite, const char *tags, const TTest *test)
{
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        suite_add_case(suite, primitives[primitive].name, tags, test, primitive, primitive + 1);
}

int main(void)
{
    spy_install();
    SRunner *runner = srunner_create(NULL);
    for (enum primitive_id primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        srunner_add_suite(runner, property_suite(primitive));
#define ADD(name) srunner_add_suite(runner, name##_suite());
    OTHER_SUITES(ADD)
    if (!getenv("CK_FORK"))
        srunner_set_fork_status(runner, CK_NOFORK);
    return harness_run_all(runner);
}
