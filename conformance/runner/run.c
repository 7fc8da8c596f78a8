#include "conformance/runner/run.h"

#include "conformance/clock.h"
#include "conformance/rig.h"

#include <cltick.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static struct run *current_run;
static cl_long rule_began;
static jmp_buf skip_point;

static struct outcome *current_outcome(void)
{
    return &current_run->outcomes[current_run->finished];
}

static void conclude(enum verdict verdict)
{
    struct outcome *outcome = current_outcome();
    outcome->verdict = verdict;
    outcome->seconds = (double)(host_now() - rule_began) / (1000.0 * MS);
    report_outcome(outcome);
    current_run->finished++;
}

/* The next rule gets a new worker, since this one may have left commands that can never end. */
void rule_fail(const char *format, ...)
{
    struct outcome *outcome = current_outcome();
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(outcome->reason, sizeof outcome->reason, format, arguments);
    va_end(arguments);
    conclude(VERDICT_FAIL);
    _exit(EXIT_SUCCESS);
}

void rule_skip(const char *reason)
{
    struct outcome *outcome = current_outcome();
    (void)snprintf(outcome->reason, sizeof outcome->reason, "%s", reason);
    longjmp(skip_point, 1);
}

void rule_require_status(int status, int wanted, const char *call)
{
    REQUIRE(status == wanted, "%.*s gave %d, not %d", (int)strcspn(call, "("), call, status,
            wanted);
}

static void describe_cltick(struct run *run)
{
#define FIND(name) (name##_fn) clGetExtensionFunctionAddressForPlatform(rig.platform, #name)
    cltickGetVersion_fn version = FIND(cltickGetVersion);
    cltickGetDoor_fn door_of = FIND(cltickGetDoor);
#undef FIND
    if (!version || !door_of)
        return;
    cltick_door door = door_of(rig_queue(0));
    (void)snprintf(run->cltick, sizeof run->cltick, "cltick %s, %s door", version(),
                   door == CLTICK_DOOR_LAYER  ? "layer"
                   : door == CLTICK_DOOR_LINK ? "link"
                                              : "no");
}

static enum verdict check(const struct rule *rule)
{
    if (setjmp(skip_point))
        return VERDICT_SKIP;
    rule->check();
    return VERDICT_PASS;
}

static _Noreturn void work(struct run *run)
{
    alarm(run->timeout_seconds);
    if (!rig_open(run->platform_choice, run->device_choice, run->device, sizeof run->device))
        exit(EXIT_FAILURE);
    if (!run->has_device) {
        describe_cltick(run);
        report_header(run);
        run->has_device = true;
    }
    while (run->finished < run->count) {
        alarm(run->timeout_seconds);
        rule_began = host_now();
        enum verdict verdict = check(current_outcome()->rule);
        rig_release_objects();
        conclude(verdict);
    }
    exit(EXIT_SUCCESS);
}

/* A worker that dies after its last rule, in the driver's exit handlers say, fails that rule. */
static void blame_death(struct run *run, int status)
{
    if (run->finished == run->count)
        run->finished--;
    struct outcome *outcome = current_outcome();
    if (WIFEXITED(status))
        (void)snprintf(outcome->reason, sizeof outcome->reason, "the process exited with status %d",
                       WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGALRM)
        (void)snprintf(outcome->reason, sizeof outcome->reason, "still running after %u s",
                       run->timeout_seconds);
    else
        (void)snprintf(outcome->reason, sizeof outcome->reason, "the process died: %s",
                       strsignal(WTERMSIG(status)));
    rule_began = host_now();
    conclude(VERDICT_FAIL);
}

bool run_rules(struct run *run)
{
    current_run = run;
    while (run->finished < run->count) {
        size_t finished = run->finished;
        pid_t worker = fork();
        if (worker == 0)
            work(run);
        int status = 0;
        if (worker < 0 || waitpid(worker, &status, 0) < 0) {
            perror("cannot start a worker");
            return false;
        }
        if (!run->has_device)
            return false;
        if (status != 0 || run->finished == finished)
            blame_death(run, status);
    }
    return true;
}

size_t run_tally(const struct run *run, enum verdict verdict)
{
    size_t tally = 0;
    for (size_t i = 0; i < run->finished; i++)
        tally += run->outcomes[i].verdict == verdict;
    return tally;
}
