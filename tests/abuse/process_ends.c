/* Fork and exit in a process that is using the library. libcheck gives each test a process. */
#include "tests/primitives/properties/properties.h"
#include "tests/support/harness.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300, EXIT_STATUS = 42, MANY = 1 << 20 };

static cl_context context;
static cl_command_queue queue;
static cltick_scan_desc desc;
static atomic_bool stop;

static bool scan_is_right(void)
{
    struct trial trial = plain_trial(PRIMITIVE_Scan, context, queue, 1000);
    return property_holds(&trial);
}

/* Runs each call once, since drivers do not survive an exit while their compiler is at work. */
static void warm_up(void)
{
    context = harness_context();
    queue = harness_queue(context, CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = clCreateBuffer(context, 0, MANY * sizeof(cl_uint), NULL, NULL);
    cltick_array array = {.buffer = buffer, .type = CLTICK_U32};
    desc = (cltick_scan_desc){.count = MANY, .input = array, .output = array};
    ck_assert_cl(cltickScan(queue, &desc));
    ck_assert(scan_is_right());
}

static bool is_llvmpipe(void)
{
    char name[256] = "";
    ck_assert_cl(clGetDeviceInfo(harness_device(), CL_DEVICE_NAME, sizeof name, name, NULL));
    return strstr(name, "llvmpipe") != NULL;
}

static cl_event enqueue_scans(cl_event gate)
{
    cl_event last = NULL;
    for (int i = 0; i < 50; i++) {
        if (last)
            clReleaseEvent(last);
        ck_assert_cl(cltickEnqueueScan(queue, &desc, gate ? 1 : 0, gate ? &gate : NULL, &last));
    }
    ck_assert_cl(clFlush(queue));
    return last;
}

static void *keep_calling(void *all_right)
{
    while (!stop)
        *(bool *)all_right &= scan_is_right();
    return NULL;
}

static void fork_and_end(void (*end)(int))
{
    pid_t child = fork();
    if (child == 0) {
        alarm(TIMEOUT_SECONDS / 2);
        end(EXIT_STATUS);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_STATUS, "wait status 0x%x",
                  (unsigned)status);
}

static void exec_and_end(int status)
{
    (void)status;
    execl("/bin/sh", "sh", "-c", "exit 42", NULL);
    abort();
}

START_TEST(a_child_ends_while_the_parents_work_is_pending)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event last = enqueue_scans(gate);
    fork_and_end(exit);
    fork_and_end(exec_and_end);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &last));
    ck_assert_cl(cltickGetEventTimes(last, &(cltick_event_times){0}));
    ck_assert(scan_is_right());
    clReleaseEvent(last);
    clReleaseEvent(gate);
}
END_TEST

/* The child inherits whatever locks the other thread holds, and its exit must not want them. */
START_TEST(children_end_while_another_thread_is_in_the_library)
{
    if (is_llvmpipe()) {
        harness_note_skip("fork during a call",
                          "LLVM's exit handler wants a lock that llvmpipe's compiler may hold");
        return;
    }
    pthread_t thread;
    bool all_right = true;
    ck_assert_int_eq(pthread_create(&thread, NULL, keep_calling, &all_right), 0);
    for (int i = 0; i < 40; i++)
        fork_and_end(exit);
    stop = true;
    pthread_join(thread, NULL);
    ck_assert(all_right);
}
END_TEST

START_TEST(exit_does_not_wait_for_work_that_can_never_start)
{
    enqueue_scans(clCreateUserEvent(context, NULL));
    exit(EXIT_STATUS);
}
END_TEST

START_TEST(exit_survives_running_work)
{
    if (is_llvmpipe()) {
        harness_note_skip("exit with running work", "rusticl itself sometimes crashes in that");
        exit(EXIT_STATUS);
    }
    enqueue_scans(NULL);
    exit(EXIT_STATUS);
}
END_TEST

static void scan_at_exit(void)
{
    _exit(scan_is_right() && cltickReleaseCaches(NULL) == CL_SUCCESS ? EXIT_STATUS : EXIT_FAILURE);
}

START_TEST(an_exit_handler_may_still_call)
{
    ck_assert_int_eq(atexit(scan_at_exit), 0);
    exit(EXIT_SUCCESS);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("ProcessEnds");
    TCase *tcase = tcase_create("ends");
    tcase_set_timeout(tcase, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tcase, warm_up, NULL);
    tcase_add_test(tcase, a_child_ends_while_the_parents_work_is_pending);
    tcase_add_test(tcase, children_end_while_another_thread_is_in_the_library);
    tcase_add_exit_test(tcase, exit_does_not_wait_for_work_that_can_never_start, EXIT_STATUS);
    tcase_add_exit_test(tcase, exit_survives_running_work, EXIT_STATUS);
    tcase_add_exit_test(tcase, an_exit_handler_may_still_call, EXIT_STATUS);
    suite_add_tcase(suite, tcase);
    return harness_run(suite);
}
