#include "conformance/runner/run.h"

#include "conformance/rig.h"

#include <cltick.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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
        enum verdict verdict = verdict_check(run);
        rig_release_objects();
        verdict_conclude(run, verdict);
    }
    exit(EXIT_SUCCESS);
}

/* A worker that dies after its last rule, in the driver's exit handlers say, fails that rule. */
static void blame_death(struct run *run, int status)
{
    if (run->finished == run->count)
        run->finished--;
    struct outcome *outcome = &run->outcomes[run->finished];
    if (WIFEXITED(status))
        (void)snprintf(outcome->reason, sizeof outcome->reason, "the process exited with status %d",
                       WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGALRM)
        (void)snprintf(outcome->reason, sizeof outcome->reason, "still running after %u s",
                       run->timeout_seconds);
    else
        (void)snprintf(outcome->reason, sizeof outcome->reason, "the process died: %s",
                       strsignal(WTERMSIG(status)));
    verdict_conclude(run, VERDICT_FAIL);
}

bool run_rules(struct run *run)
{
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
