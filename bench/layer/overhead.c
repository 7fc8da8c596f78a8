/* The launches whose instructions count-instructions counts. Each measured_ function is called as
 * often as this prints. They run behind a closed gate, so that the driver does the same each time.
 */
#include "tests/support/rig.h"

#include <stdio.h>

enum { BATCH = 4, BATCHES = 500 };

static cl_kernel kernel;
static const size_t one = 1;

#define MEASURED __attribute__((noinline, used)) static void

MEASURED measured_launch_without_event(void)
{
    must(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
}

MEASURED measured_launch_with_profiled_event(cl_event *event)
{
    must(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &one, &one, 0, NULL, event));
}

MEASURED measured_four_queries(cl_event event)
{
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END;
         name++)
        (void)rig_time(event, name);
}

MEASURED measured_release(cl_event event)
{
    must(clReleaseEvent(event));
}

int main(void)
{
    rig_connect(CL_QUEUE_PROFILING_ENABLE);
    kernel = rig_build("kernel void work(void) {}", "work", NULL);
    for (int batch = 0; batch < BATCHES; batch++) {
        cl_event events[BATCH];
        cl_event gate = rig_gate();
        cl_event first = rig_launch(kernel, 1, 1, gate);
        for (int i = 0; i < BATCH; i++) {
            measured_launch_without_event();
            measured_launch_with_profiled_event(&events[i]);
        }
        must(clSetUserEventStatus(gate, CL_COMPLETE));
        must(clFinish(rig.queue));
        for (int i = 0; i < BATCH; i++) {
            measured_four_queries(events[i]);
            measured_release(events[i]);
        }
        must(clReleaseEvent(first));
        must(clReleaseEvent(gate));
    }
    printf("%d\n", BATCH * BATCHES);
    return 0;
}
