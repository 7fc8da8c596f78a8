/* The cases in which some driver hangs, aborts or breaks the specification. Each runs in a process
 * of its own and says what it saw. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "bench/layer/truth.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BYTES = 64 << 20, TIME_LIMIT_S = 10, CHAIN_LENGTH = 100000, NOT_CALLED = 99 };
#define SETTLE_NS (200 * MILLISECOND)

static cl_event gate;
static atomic_int heard = NOT_CALLED;

static void fill(size_t bytes, cl_event awaited, cl_event *event)
{
    static const cl_uint pattern = 1;
    must(clEnqueueFillBuffer(rig.queue, rig.buffer, &pattern, sizeof pattern, 0, bytes,
                             awaited != NULL, awaited ? &awaited : NULL, event));
}

static void open_gate(cl_int status)
{
    must(clFlush(rig.queue));
    must(clSetUserEventStatus(gate, status));
    host_sleep(SETTLE_NS);
}

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)unused;
    heard = status;
}

static void cancelled(void)
{
    cl_event event = NULL;
    fill(4, gate, &event);
    must(clSetEventCallback(event, CL_COMPLETE, note_status, NULL));
    open_gate(-5);
    printf("status %d, query %d, callback ", rig_status(event), rig_query(event));
    printf(heard == NOT_CALLED ? "never" : "%d", heard);
}

static void cancelled_without_event(void)
{
    size_t one = 1;
    cl_kernel kernel = rig_build("kernel void work(void) {}", "work", NULL);
    must(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &one, &one, 1, &gate, NULL));
    open_gate(-5);
    printf("fine");
}

static void behind_failed_event(void)
{
    cl_event event = NULL;
    open_gate(-5);
    fill(4, gate, &event);
    must(clFlush(rig.queue));
    host_sleep(SETTLE_NS);
    printf("status %d", rig_status(event));
}

static void CL_CALLBACK use_driver(cl_event event, cl_int status, void *enqueues)
{
    if (enqueues) {
        fill(4, NULL, NULL);
        must(clFlush(rig.queue));
    }
    heard = enqueues ? status : rig_status(event);
}

static void inside_callback(void *enqueues)
{
    cl_event event = NULL;
    fill(4, gate, &event);
    must(clSetEventCallback(event, CL_COMPLETE, use_driver, enqueues));
    open_gate(CL_COMPLETE);
    printf(heard == NOT_CALLED ? "stuck" : "fine");
}

static void status_inside_callback(void)
{
    inside_callback(NULL);
}

static void enqueue_inside_callback(void)
{
    inside_callback(&rig);
}

static void flush_then_finish(void)
{
    fill(BYTES, NULL, NULL);
    cl_event event = NULL;
    fill(4, NULL, &event);
    must(clFlush(rig.queue));
    must(clFinish(rig.queue));
    printf(rig_status(event) == CL_COMPLETE ? "waits" : "returns early");
}

static void pending_and_unprofiled(void)
{
    cl_event events[2];
    fill(4, gate, &events[0]);
    rig.queue = harness_queue(rig.context, 0);
    fill(4, NULL, &events[1]);
    must(clWaitForEvents(1, &events[1]));
    printf("queries %d, %d", rig_query(events[0]), rig_query(events[1]));
}

static void unrelated_marker(void)
{
    rig.queue = clCreateCommandQueue(
        rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        NULL);
    if (!rig.queue) {
        printf("no such queues");
        return;
    }
    cl_event events[3];
    fill(4, gate, &events[0]);
    must(clEnqueueMigrateMemObjects(rig.queue, 1, &rig.buffer, 0, 0, NULL, &events[1]));
    must(clEnqueueMarkerWithWaitList(rig.queue, 1, &events[1], &events[2]));
    must(clFlush(rig.queue));
    host_sleep(SETTLE_NS);
    printf(rig_status(events[2]) == CL_COMPLETE ? "right" : "waits for more");
}

static void long_chain(void)
{
    cl_event last = NULL;
    fill(4, NULL, &last);
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        cl_event before = last;
        fill(4, before, &last);
        must(clReleaseEvent(before));
    }
    must(clWaitForEvents(1, &last));
    must(clReleaseEvent(last));
    host_sleep(SETTLE_NS);
    printf("fine");
}

static const struct {
    const char *name;
    void (*run)(void);
} traps[] = {{"cancelled command", cancelled},
             {"cancelled, with no event", cancelled_without_event},
             {"behind a failed event", behind_failed_event},
             {"status inside a callback", status_inside_callback},
             {"enqueue inside a callback", enqueue_inside_callback},
             {"flush, then finish", flush_then_finish},
             {"pending; unprofiled", pending_and_unprofiled},
             {"out-of-order marker", unrelated_marker},
             {"100,000 chained events", long_chain}};

void show_traps(void)
{
    for (size_t i = 0; i < sizeof traps / sizeof *traps; i++) {
        printf("%-27s", traps[i].name);
        (void)fflush(stdout);
        pid_t child = fork();
        if (child == 0) {
            alarm(TIME_LIMIT_S);
            rig_connect(CL_QUEUE_PROFILING_ENABLE);
            rig.buffer = rig_buffer(BYTES);
            gate = rig_gate();
            traps[i].run();
            _exit(fflush(stdout));
        }
        int status = 0;
        must(child < 0 || waitpid(child, &status, 0) < 0);
        puts(!WIFSIGNALED(status)          ? ""
             : WTERMSIG(status) == SIGALRM ? "hangs"
                                           : strsignal(WTERMSIG(status)));
    }
}
