/* Fails each allocation and each driver call of a primitive's first use, one at a time. The call
 * gives an error with a message, or succeeds; the next call works; and nothing is left behind.
 *
 * On the fake driver every function can fail, and each attempt has a new process, so that what is
 * done once per process fails too. It computes nothing, so a real driver repeats the sweep, failing
 * the calls that the spy watches, to show that the results are right. */
#include "tests/abuse/fragile.h"
#include "tests/fake_driver/fake.h"
#include "tests/primitives/properties/properties.h"
#include "tests/support/harness.h"
#include "tests/support/sandbox.h"
#include "tests/support/spy.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY = 20000, TIMEOUT_SECONDS = 300 };

static bool fails_driver;
static bool on_fake_driver;
static long countdown; /* fires on reaching zero */

static bool count_down(void)
{
    return --countdown == 0;
}

static void arm(bool armed)
{
    if (!fails_driver) {
        fragile_watch(armed ? count_down : NULL);
    } else if (!on_fake_driver) {
        spy.must_fail = armed ? count_down : NULL;
    } else if (armed) {
        fake.calls_until_failure = countdown;
    } else {
        countdown = atomic_exchange(&fake.calls_until_failure, 0);
    }
}

static void run_trial(struct trial trial, const char *when)
{
    bool holds = property_holds(&trial);
    /* The fake driver's results are all wrong, but its errors count. */
    if (!holds && (!on_fake_driver || trial.erred))
        ck_abort_msg("%s: %s", when, trial.failure);
    if (trial.refused && countdown > 0)
        ck_abort_msg("%s: refused without cause: %s", when, cltickGetLastError());
}

/* Returns whether the failure was reached. */
static bool attempt(enum primitive_id primitive, enum trial_mode mode, long number)
{
    char when[200];
    (void)snprintf(when, sizeof when, "%s, mode %d, %s %ld failing", primitives[primitive].name,
                   mode, fails_driver ? "driver call" : "allocation", number);
    cl_context context = harness_context();
    cl_command_queue queue = harness_queue(
        context, CL_QUEUE_PROFILING_ENABLE |
                     (mode == TRIAL_HELD ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0));
    struct trial trial = plain_trial(primitive, context, queue, MANY);
    trial.mode = mode;
    struct trial sabotaged = trial;
    sabotaged.announce = arm;
    sabotaged.may_be_refused = true;
    countdown = number;
    run_trial(sabotaged, when);
    bool reached = countdown <= 0;
    trial.random.state++;
    run_trial(trial, when);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return reached;
}

static const struct sweep {
    enum primitive_id primitive;
    enum trial_mode mode;
    bool cold_disk_cache;
} sweeps[] = {{PRIMITIVE_Scan, TRIAL_HELD, false},
              {PRIMITIVE_Scan, TRIAL_HOST, false},
              {PRIMITIVE_Compact, TRIAL_HOST, false},
              /* The rest only on the fake driver. */
              {PRIMITIVE_Scan, TRIAL_PLAIN, true},
              {PRIMITIVE_Sort, TRIAL_HELD, false},
#define PLAIN(Name, desc_type) {PRIMITIVE_##Name, TRIAL_PLAIN, false},
              CLTICK_FOR_EACH_PRIMITIVE(PLAIN)};
enum { REAL_SWEEPS = 3, ALL_SWEEPS = sizeof sweeps / sizeof *sweeps };

/* Leaks are counted only in a new process, where the library's tables end up the same size. */
struct aftermath {
    bool reached;
    long blocks;
    long objects;
};

static struct aftermath observe_in_a_new_process(const struct sweep *sweep, long number)
{
    struct aftermath *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = fork();
    if (child == 0) {
        if (sweep->cold_disk_cache) {
            sandbox_enter();
            setenv("CLTICK_CACHE_DIR", "cache", 1);
        }
        shared->reached = attempt(sweep->primitive, sweep->mode, number);
        fake_settle();
        shared->blocks = fragile_live_blocks();
        shared->objects = fake.live_objects;
        if (sweep->cold_disk_cache)
            sandbox_leave();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || WIFSIGNALED(status))
        ck_abort_msg("%s died at failure %ld: %s", primitives[sweep->primitive].name, number,
                     strsignal(WTERMSIG(status)));
    if (status != 0)
        _exit(EXIT_FAILURE); /* with the child's message */
    struct aftermath aftermath = *shared;
    munmap(shared, sizeof *shared);
    return aftermath;
}

static struct aftermath aftermath_of(const struct sweep *sweep, long number)
{
    if (on_fake_driver)
        return observe_in_a_new_process(sweep, number);
    return (struct aftermath){.reached = attempt(sweep->primitive, sweep->mode, number)};
}

static void run_sweep(const struct sweep *sweep)
{
    const char *name = primitives[sweep->primitive].name;
    struct aftermath clean = aftermath_of(sweep, LONG_MAX);
    ck_assert_int_eq(clean.objects, 0);
    long number = 1;
    /* A call may allocate for each macro of its kernels, and a sample of those will do. */
    enum { TRIED_IN_FULL = 200, SAMPLE_STEP = 29 };
    for (struct aftermath after; (after = aftermath_of(sweep, number)).reached;
         number += number < TRIED_IN_FULL ? 1 : SAMPLE_STEP)
        ck_assert_msg(after.blocks <= clean.blocks && after.objects == 0,
                      "%s: failure %ld left %ld blocks and %ld driver objects", name, number,
                      after.blocks - clean.blocks, after.objects);
    printf("%s, mode %d: %ld %s\n", name, sweep->mode, number - 1,
           fails_driver ? "driver calls" : "allocations");
    (void)fflush(stdout);
    ck_assert_int_gt(number, 1);
}

START_TEST(any_allocation_may_fail)
{
    run_sweep(&sweeps[_i]);
}
END_TEST

START_TEST(any_driver_call_may_fail)
{
    fails_driver = true;
    run_sweep(&sweeps[_i]);
}
END_TEST

int main(void)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    on_fake_driver = vendors && strstr(vendors, "fake_driver");
    if (!on_fake_driver)
        spy_install();
    /* A driver that cltick trusts, so that no thread of its own takes the failures. */
    fake = (struct fake_script){.platform_name = "Oclgrind"};

    Suite *suite = suite_create("Failures");
    TCase *tcase = tcase_create("failures");
    tcase_set_timeout(tcase, TIMEOUT_SECONDS);
    tcase_add_loop_test(tcase, any_allocation_may_fail, 0,
                        on_fake_driver ? ALL_SWEEPS : REAL_SWEEPS);
    tcase_add_loop_test(tcase, any_driver_call_may_fail, 0,
                        on_fake_driver ? ALL_SWEEPS : REAL_SWEEPS);
    suite_add_tcase(suite, tcase);
    return harness_run(suite);
}
