/* Where commands lie, that good times are left alone, and that events cost no memory. */
#include "bench/layer/truth.h"

#include <stdio.h>
#include <sys/resource.h>

enum { BYTES = 1 << 16, IDENTITY_ROUNDS = 1000, EVENTS = 1000000, EVENTS_PER_WAIT = 1000 };
enum { BARRIER, MIGRATION, MAP, UNMAP, MARKER, KINDS };

static const char source[] = "kernel void work(global uint *out) { *out += 1; }";

static cl_kernel make_kernel(cl_mem *buffer)
{
    static char zeros[BYTES];
    *buffer = clCreateBuffer(rig.context, CL_MEM_COPY_HOST_PTR, BYTES, zeros, NULL);
    return rig_build(source, "work", *buffer);
}

static cl_event enqueue_kind(cl_command_queue queue, cl_mem buffer, int kind)
{
    cl_event event = NULL;
    if (kind == BARRIER) {
        must(clEnqueueBarrierWithWaitList(queue, 0, NULL, &event));
    } else if (kind == MIGRATION) {
        must(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, NULL, &event));
    } else if (kind == MARKER) {
        must(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    } else {
        cl_event map = NULL;
        void *mapped =
            clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, 4, 0, NULL, &map, NULL);
        /* rusticl refuses an unmap until the map has run. */
        must(clWaitForEvents(1, &map));
        must(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, &event));
        must(clReleaseEvent(kind == MAP ? event : map));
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

bool check_neighbours(int tries)
{
    static const char *const names[KINDS] = {"barrier", "migration", "map", "unmap", "marker"};
    cl_mem buffer = NULL;
    cl_kernel kernel = make_kernel(&buffer);
    bool good = true;
    for (int kind = 0; kind < KINDS; kind++) {
        int hits = 0;
        int bare_hits = 0;
        for (int i = 0; i < tries; i++) {
            cl_event events[3];
            events[0] = rig_launch(kernel, 1, 1, NULL);
            /* Half of the time the queue is idle when the command comes. */
            if (i % 2)
                must(clWaitForEvents(1, &events[0]));
            events[1] = enqueue_kind(rig.queue, buffer, kind);
            events[2] = rig_launch(kernel, 1, 1, NULL);
            must(clWaitForEvents(3, events));
            hits += lies_between(events, rig_time);
            bare_hits += lies_between(events, rig_bare_time);
            for (int k = 0; k < 3; k++)
                must(clReleaseEvent(events[k]));
        }
        printf("%-9s between two kernels: %d of %d (the driver's own times: %d)\n", names[kind],
               hits, tries, bare_hits);
        good &= hits == tries;
    }
    must(clReleaseKernel(kernel));
    must(clReleaseMemObject(buffer));
    return good;
}

bool check_identity(void)
{
    enum { COMMANDS = 5 };
    static char host[BYTES];
    cl_mem buffer = NULL;
    cl_kernel kernel = make_kernel(&buffer);
    cl_command_queue queue = rig.queue;
    int compared = 0;
    int same = 0;
    for (int round = 0; round < IDENTITY_ROUNDS; round++) {
        cl_event events[COMMANDS] = {rig_launch(kernel, 1, 1, NULL)};
        must(clEnqueueFillBuffer(queue, buffer, &round, sizeof round, 0, BYTES, 0, NULL,
                                 &events[1]));
        must(clEnqueueCopyBuffer(queue, buffer, buffer, 0, BYTES / 2, BYTES / 2, 0, NULL,
                                 &events[2]));
        must(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, host, 0, NULL, &events[3]));
        must(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, &events[4]));
        must(clWaitForEvents(COMMANDS, events));
        for (int k = 0; k < COMMANDS; k++) {
            for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
                 name++) {
                cl_ulong bare = rig_bare_time(events[k], name);
                compared += bare != 0;
                same += bare != 0 && bare == rig_time(events[k], name);
            }
            must(clReleaseEvent(events[k]));
        }
    }
    printf("kernel and transfer times that are the driver's own: %d of %d\n", same, compared);
    must(clReleaseKernel(kernel));
    must(clReleaseMemObject(buffer));
    return compared > 0 && same == compared;
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

bool check_memory(void)
{
    cl_mem buffer = NULL;
    cl_kernel kernel = make_kernel(&buffer);
    long early = 0;
    int timed = 0;
    for (int done = 0; done < EVENTS; done += EVENTS_PER_WAIT) {
        cl_event events[EVENTS_PER_WAIT];
        for (int i = 0; i < EVENTS_PER_WAIT; i++)
            events[i] = i % 10 ? enqueue_kind(rig.queue, buffer, i % 2 ? BARRIER : MIGRATION)
                               : rig_launch(kernel, 1, 1, NULL);
        must(clWaitForEvents(EVENTS_PER_WAIT, events));
        for (int i = 0; i < EVENTS_PER_WAIT; i++) {
            timed += rig_time(events[i], CL_PROFILING_COMMAND_END) != 0;
            must(clReleaseEvent(events[i]));
        }
        if (done == EVENTS / 10)
            early = peak_kib();
    }
    long growth = peak_kib() - early;
    printf("%d of %d events timed; memory grew by %ld KiB after the first tenth\n", timed, EVENTS,
           growth);
    must(clReleaseKernel(kernel));
    must(clReleaseMemObject(buffer));
    return timed == EVENTS && growth < 1024;
}
