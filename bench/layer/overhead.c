/* The launches whose instructions count-instructions counts. Each measured_ function is called as
 * often as this prints. They run behind a closed gate, so that the driver does the same each time.
 */
#include "bench/layer/session.h"

#include <stdio.h>

enum { BATCH = 4, BATCHES = 500 };

static struct session session;
static cl_kernel kernel;
static const size_t one = 1;

#define MEASURED __attribute__((noinline, used)) static void

MEASURED measured_launch_without_event(void)
{
    MUST(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
}

MEASURED measured_launch_with_profiled_event(cl_event *event)
{
    MUST(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &one, &one, 0, NULL, event));
}

MEASURED measured_four_queries(cl_event event)
{
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END;
         name++)
        (void)time_of(event, name);
}

MEASURED measured_release(cl_event event)
{
    MUST(clReleaseEvent(event));
}

int main(void)
{
    session_open(&session);
    kernel = session_kernel(&session, "kernel void work(void) {}");
    for (int batch = 0; batch < BATCHES; batch++) {
        cl_event events[BATCH];
        cl_event gate = clCreateUserEvent(session.context, NULL);
        cl_event first = session_launch(&session, kernel, 1, gate);
        for (int i = 0; i < BATCH; i++) {
            measured_launch_without_event();
            measured_launch_with_profiled_event(&events[i]);
        }
        MUST(clSetUserEventStatus(gate, CL_COMPLETE));
        MUST(clFinish(session.queue));
        for (int i = 0; i < BATCH; i++) {
            measured_four_queries(events[i]);
            measured_release(events[i]);
        }
        MUST(clReleaseEvent(first));
        MUST(clReleaseEvent(gate));
    }
    printf("%d\n", BATCH * BATCHES);
    return 0;
}
