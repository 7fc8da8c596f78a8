/* Scenarios that never wait, or that end badly. */
#include "tests/profiler/subject/subject.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void poll_until_ended(cl_event event)
{
    while (rig_status(event) > CL_COMPLETE)
        (void)sched_yield();
    must(clReleaseEvent(event));
}

void scenario_polls(struct subject *subject)
{
    for (long done = 0; done < subject->count; done += 100) {
        cl_event event = NULL;
        launch_many(rig.queue, subject->quick, 99);
        launch(rig.queue, subject->quick, NULL, &event);
        must(clFlush(rig.queue));
        poll_until_ended(event);
    }
}

static void CL_CALLBACK count_completion(cl_event event, cl_int status, void *completions)
{
    (void)event;
    *(atomic_long *)completions += status == CL_COMPLETE;
}

void scenario_callbacks(struct subject *subject)
{
    static atomic_long completions;
    for (long i = 1; i <= subject->count; i++) {
        cl_event event = NULL;
        launch(rig.queue, subject->quick, NULL, &event);
        must(clSetEventCallback(event, CL_COMPLETE, count_completion, &completions));
        must(clReleaseEvent(event));
        if (i % 100 != 0 && i != subject->count)
            continue;
        must(clFlush(rig.queue));
        while (completions < i)
            (void)sched_yield();
    }
}

/* `count` launches that run, then one that is cancelled. */
void scenario_cancelled(struct subject *subject)
{
    launch_many(rig.queue, subject->quick, subject->count);
    must(clFinish(rig.queue));
    cl_event gate = rig_gate();
    cl_event event = NULL;
    launch(rig.queue, subject->quick, gate, &event);
    must(clFlush(rig.queue));
    must(clSetUserEventStatus(gate, CL_INVALID_VALUE));
    poll_until_ended(event);
    must(clReleaseEvent(gate));
}

/* `count` launches of `quick` end unawaited, and then two of `slow` never start. */
static void get_stuck(struct subject *subject)
{
    static cl_event gate;
    gate = rig_gate();
    cl_event event = NULL;
    launch_many(rig.queue, subject->quick, subject->count - 1);
    launch(rig.queue, subject->quick, NULL, &event);
    must(clFlush(rig.queue));
    poll_until_ended(event);
    launch(rig.queue, subject->slow, gate, NULL);
    launch(rig.queue, subject->slow, NULL, NULL);
    must(clFlush(rig.queue));
}

void scenario_abandons(struct subject *subject)
{
    get_stuck(subject);
}

void scenario_crashes(struct subject *subject)
{
    get_stuck(subject);
    (void)signal(SIGSEGV, SIG_DFL);
    (void)raise(SIGSEGV);
}

void scenario_hangs(struct subject *subject)
{
    get_stuck(subject);
    must(clFinish(rig.queue));
}

/* No file may grow past 64 KiB, once the driver has written the kernel to its cache. */
void scenario_fills(struct subject *subject)
{
    launch(rig.queue, subject->quick, NULL, NULL);
    must(clFinish(rig.queue));
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){64 << 10, 64 << 10}) == 0);
    subject->count--;
    scenario_plain(subject);
}

/* The child runs its exit handlers while the parent has work pending. */
void scenario_forks(struct subject *subject)
{
    cl_event gate = rig_gate();
    launch(rig.queue, subject->quick, gate, NULL);
    pid_t child = fork();
    if (child == 0)
        exit(EXIT_SUCCESS);
    int status = 1;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    must(clSetUserEventStatus(gate, CL_COMPLETE));
    must(clReleaseEvent(gate));
    scenario_plain(subject);
}
