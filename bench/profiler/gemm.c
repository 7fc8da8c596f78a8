/* Multiplies matrices with CLBlast, and prints as JSON what its own timers say: the wall time of
 * the calls, and the time of their events, each of which covers only a call's last kernel. The
 * first call, which compiles, is counted apart. */
#include "runtime/os/clock.h"
#include "tests/support/rig.h"

#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 1000, CALLS = 10 };

/* Gives the event's duration. */
static cl_ulong multiply(const cl_mem matrices[3])
{
    cl_event event = NULL;
    must(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE,
                      SIDE, 1, matrices[0], 0, SIDE, matrices[1], 0, SIDE, 0, matrices[2], 0, SIDE,
                      &rig.queue, &event));
    must(clWaitForEvents(1, &event));
    return rig_take_duration(event);
}

int main(void)
{
    rig_connect(CL_QUEUE_PROFILING_ENABLE);
    const size_t size = sizeof(float) * SIDE * SIDE;
    const float one = 1;
    cl_mem matrices[3];
    for (int i = 0; i < 3; i++) {
        matrices[i] = rig_buffer(size);
        must(clEnqueueFillBuffer(rig.queue, matrices[i], &one, sizeof one, 0, size, 0, NULL, NULL));
    }

    cl_ulong events_ns = multiply(matrices);
    cl_ulong start = host_now();
    for (int i = 0; i < CALLS; i++)
        events_ns += multiply(matrices);
    double wall_ns = (double)(host_now() - start);
    float corner = 0;
    must(clEnqueueReadBuffer(rig.queue, matrices[2], CL_TRUE, size - sizeof corner, sizeof corner,
                             &corner, 0, NULL, NULL));
    printf("{\"events_ns\": %llu, \"later_calls_wall_ns\": %.0f}\n", (unsigned long long)events_ns,
           wall_ns);
    return corner == SIDE ? EXIT_SUCCESS : EXIT_FAILURE;
}
