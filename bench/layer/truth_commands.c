/* Where commands lie, that good times are left alone, and that events cost no memory. */
#include "bench/layer/truth.h"

#include <stdio.h>
#include <sys/resource.h>

enum { BYTES = 1 << 16, IDENTITY_ROUNDS = 1000, EVENTS = 1000000, EVENTS_PER_WAIT = 1000 };
enum { BARRIER, MIGRATION, MAP, UNMAP, MARKER, KINDS };

static const char source[] = "kernel void work(global uint *out) { *out += 1; }";

static cl_kernel make_kernel(const struct session *session, cl_mem *buffer)
{
    static char zeros[BYTES];
    cl_kernel kernel = session_kernel(session, source);
    *buffer = clCreateBuffer(session->context, CL_MEM_COPY_HOST_PTR, BYTES, zeros, NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer));
    return kernel;
}

static cl_event enqueue_kind(cl_command_queue queue, cl_mem buffer, int kind)
{
    cl_event event = NULL;
    if (kind == BARRIER) {
        MUST(clEnqueueBarrierWithWaitList(queue, 0, NULL, &event));
    } else if (kind == MIGRATION) {
        MUST(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, NULL, &event));
    } else if (kind == MARKER) {
        MUST(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    } else {
        cl_event map = NULL;
        void *mapped =
            clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, 4, 0, NULL, &map, NULL);
        /* rusticl refuses an unmap until the map has run. */
        MUST(clWaitForEvents(1, &map));
        MUST(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, &event));
        MUST(clReleaseEvent(kind == MAP ? event : map));
        event = kind == MAP ? map : event;
    }
    return event;
}

static bool lies_between(const cl_event events[3], cl_ulong (*ask)(cl_event, cl_profiling_info))
{
    cl_ulong queued = ask(events[1], CL_PROFILING_COMMAND_QUEUED);
    cl_ulong submit = ask(events[1], CL_PROFILING_COMMAND_SUBMIT);
    cl_ulong start = ask(events[1], CL_PROFILING_COMMAND_START);
    cl_ulong end = ask(events[1], CL_PROFILING_COMMAND_END);
    return queued > 0 && queued <= submit && submit <= start && start <= end &&
           start >= ask(events[0], CL_PROFILING_COMMAND_END) &&
           end <= ask(events[2], CL_PROFILING_COMMAND_START);
}

bool check_neighbours(const struct session *session, int tries)
{
    static const char *const names[KINDS] = {"barrier", "migration", "map", "unmap", "marker"};
    cl_mem buffer = NULL;
    cl_kernel kernel = make_kernel(session, &buffer);
    bool good = true;
    for (int kind = 0; kind < KINDS; kind++) {
        int hits = 0;
        int bare_hits = 0;
        for (int i = 0; i < tries; i++) {
            cl_event events[3];
            events[0] = session_launch(session, kernel, 1, NULL);
            /* Half of the time the queue is idle when the command comes. */
            if (i % 2)
                MUST(clWaitForEvents(1, &events[0]));
            events[1] = enqueue_kind(session->queue, buffer, kind);
            events[2] = session_launch(session, kernel, 1, NULL);
            MUST(clWaitForEvents(3, events));
            hits += lies_between(events, time_of);
            bare_hits += lies_between(events, bare_time_of);
            for (int k = 0; k < 3; k++)
                MUST(clReleaseEvent(events[k]));
        }
        printf("%-9s between two kernels: %d of %d (the driver's own times: %d)\n", names[kind],
               hits, tries, bare_hits);
        good &= hits == tries;
    }
    MUST(clReleaseKernel(kernel));
    MUST(clReleaseMemObject(buffer));
    return good;
}

bool check_identity(const struct session *session)
{
    enum { COMMANDS = 5 };
    static char host[BYTES];
    cl_mem buffer = NULL;
    cl_kernel kernel = make_kernel(session, &buffer);
    cl_command_queue queue = session->queue;
    int compared = 0;
    int same = 0;
    for (int round = 0; round < IDENTITY_ROUNDS; round++) {
        cl_event events[COMMANDS] = {session_launch(session, kernel, 1, NULL)};
        MUST(clEnqueueFillBuffer(queue, buffer, &round, sizeof round, 0, BYTES, 0, NULL,
                                 &events[1]));
        MUST(clEnqueueCopyBuffer(queue, buffer, buffer, 0, BYTES / 2, BYTES / 2, 0, NULL,
                                 &events[2]));
        MUST(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, host, 0, NULL, &events[3]));
        MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, &events[4]));
        MUST(clWaitForEvents(COMMANDS, events));
        for (int k = 0; k < COMMANDS; k++) {
            for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
                 name++) {
                cl_ulong bare = bare_time_of(events[k], name);
                compared += bare != 0;
                same += bare != 0 && bare == time_of(events[k], name);
            }
            MUST(clReleaseEvent(events[k]));
        }
    }
    printf("kernel and transfer times that are the driver's own: %d of %d\n", same, compared);
    MUST(clReleaseKernel(kernel));
    MUST(clReleaseMemObject(buffer));
    return compared > 0 && same == compared;
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

bool check_memory(const struct session *session)
{
    cl_mem buffer = NULL;
    cl_kernel kernel = make_kernel(session, &buffer);
    long early = 0;
    int timed = 0;
    for (int done = 0; done < EVENTS; done += EVENTS_PER_WAIT) {
        cl_event events[EVENTS_PER_WAIT];
        for (int i = 0; i < EVENTS_PER_WAIT; i++)
            events[i] = i % 10 ? enqueue_kind(session->queue, buffer, i % 2 ? BARRIER : MIGRATION)
                               : session_launch(session, kernel, 1, NULL);
        MUST(clWaitForEvents(EVENTS_PER_WAIT, events));
        for (int i = 0; i < EVENTS_PER_WAIT; i++) {
            timed += time_of(events[i], CL_PROFILING_COMMAND_END) != 0;
            MUST(clReleaseEvent(events[i]));
        }
        if (done == EVENTS / 10)
            early = peak_kib();
    }
    long growth = peak_kib() - early;
    printf("%d of %d events timed; memory grew by %ld KiB after the first tenth\n", timed, EVENTS,
           growth);
    MUST(clReleaseKernel(kernel));
    MUST(clReleaseMemObject(buffer));
    return timed == EVENTS && growth < 1024;
}
