/* Launches an empty kernel, and prints the wall time per launch and the peak memory as JSON.
 *
 *   launches STYLE COUNT BATCH
 *
 * It waits after each BATCH of launches. Styles:
 *   plain     no events, on a queue that does not profile
 *   events    asks for each launch's event and releases it
 *   timed     the driver's own price: events on a profiling queue, and four times read from each
 *   held      each batch waits for a user event until all of it is enqueued
 *   polls     never waits, but asks for the status of each batch's last event */
#include "runtime/os/clock.h"
#include "tests/support/rig.h"

#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Lets callgrind count the measured launches and nothing else. */
#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_STOP_INSTRUMENTATION
#endif

enum style { PLAIN, EVENTS, TIMED, HELD, POLLS, STYLE_COUNT };
enum { WARM_UP_LAUNCHES = 64 };

struct job {
    enum style style;
    cl_event *events;
};

static void read_times(cl_event event)
{
    cl_ulong time = 0;
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++)
        must(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    must(clReleaseEvent(event));
}

static void poll_until_done(cl_event event)
{
    must(clFlush(rig.queue));
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE; (void)sched_yield())
        status = rig_status(event);
    must(clReleaseEvent(event));
}

static void run_batch(const struct job *job, long count)
{
    const size_t size = 64;
    cl_event gate = job->style == HELD ? rig_gate() : NULL;
    for (long i = 0; i < count; i++) {
        bool gated = gate && i == 0;
        bool wants_event =
            job->style == EVENTS || job->style == TIMED || (job->style == POLLS && i == count - 1);
        must(clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &size, &size, gated,
                                    gated ? &gate : NULL, wants_event ? &job->events[i] : NULL));
        if (job->style == EVENTS)
            must(clReleaseEvent(job->events[i]));
    }
    if (gate) {
        must(clSetUserEventStatus(gate, CL_COMPLETE));
        must(clReleaseEvent(gate));
    }
    if (job->style == POLLS)
        poll_until_done(job->events[count - 1]);
    else
        must(clFinish(rig.queue));
    for (long i = 0; job->style == TIMED && i < count; i++)
        read_times(job->events[i]);
}

int main(int argc, char **argv)
{
    static const char *const styles[STYLE_COUNT] = {"plain", "events", "timed", "held", "polls"};
    static struct job job;
    while (argc == 4 && job.style < STYLE_COUNT && strcmp(argv[1], styles[job.style]) != 0)
        job.style++;
    long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    long batch = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (job.style == STYLE_COUNT || count <= 0 || batch <= 0) {
        (void)fputs("usage: launches plain|events|timed|held|polls COUNT BATCH\n", stderr);
        return EXIT_FAILURE;
    }
    job.events = calloc((size_t)batch + WARM_UP_LAUNCHES, sizeof(cl_event));
    if (!job.events)
        err(EXIT_FAILURE, "a batch of %ld", batch);
    rig_connect(job.style == TIMED ? CL_QUEUE_PROFILING_ENABLE : 0);
    rig.kernel = rig_build("kernel void empty(void) {}", "empty", NULL);
    run_batch(&job, WARM_UP_LAUNCHES);

    CALLGRIND_START_INSTRUMENTATION;
    cl_ulong start = host_now();
    for (long done = 0; done < count; done += batch)
        run_batch(&job, count - done < batch ? count - done : batch);
    double elapsed = (double)(host_now() - start);
    CALLGRIND_STOP_INSTRUMENTATION;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("{\"launches\": %ld, \"ns_per_launch\": %.1f, \"peak_kb\": %ld}\n",
           count + WARM_UP_LAUNCHES, elapsed / (double)count, usage.ru_maxrss);
    return EXIT_SUCCESS;
}
