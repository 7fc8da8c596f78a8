/* A kernel reads the device's clock between two readings of the host's. However far off the
 * conversion is, it is no further than the shortest such round trips allow. */
#include "bench/layer/truth.h"

#include <stdio.h>

enum { LAUNCHES_PER_LOOK = 64, LOOKS_PER_SECOND = 7, TARGET_NS = 20000 };

static const char timer_source[] =
    "kernel void work(global ulong *out) {\n"
    "    ulong t; asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(t)); *out = t;\n"
    "}\n";
static const char plain_source[] = "kernel void work(global ulong *out) { *out = 0; }";

struct look {
    /* The conversion's error lies between these. */
    cl_long least;
    cl_long most;
    cl_ulong claimed_error;
    int out_of_order;
};

static void launch_once(cl_kernel kernel, cl_mem buffer, cltickDeviceToHostTime_fn convert,
                        struct look *look)
{
    cl_ulong timer[2];
    cl_ulong unused = 0;
    must(clGetDeviceAndHostTimer(rig.device, &timer[0], &unused));
    cl_ulong before = host_now();
    cl_event event = rig_launch(kernel, 1, 1, NULL);
    must(clWaitForEvents(1, &event));
    cl_ulong after = host_now();
    must(clGetDeviceAndHostTimer(rig.device, &timer[1], &unused));

    cl_ulong device_ns = rig_time(event, CL_PROFILING_COMMAND_START);
    if (is_nvidia)
        must(clEnqueueReadBuffer(rig.queue, buffer, CL_TRUE, 0, sizeof device_ns, &device_ns, 0,
                                 NULL, NULL));
    must(clReleaseEvent(event));
    look->out_of_order += device_ns < timer[0] || device_ns > timer[1];

    cl_ulong host_ns = 0;
    cl_ulong error_ns = 0;
    must(convert(rig.device, device_ns, &host_ns, &error_ns));
    if ((cl_long)(host_ns - after) > look->least)
        look->least = (cl_long)(host_ns - after);
    if ((cl_long)(host_ns - before) < look->most)
        look->most = (cl_long)(host_ns - before);
    if (error_ns > look->claimed_error)
        look->claimed_error = error_ns;
}

bool check_clocks(int seconds)
{
    cltickDeviceToHostTime_fn convert =
        (cltickDeviceToHostTime_fn)clGetExtensionFunctionAddressForPlatform(
            rig.platform, "cltickDeviceToHostTime");
    if (!convert) {
        puts("clocks: cltick is not loaded");
        return false;
    }
    cl_mem buffer = rig_buffer(sizeof(cl_ulong));
    cl_kernel kernel = rig_build(is_nvidia ? timer_source : plain_source, "work", buffer);

    struct look worst = {0};
    int launches = 0;
    for (cl_ulong end = host_now() + (cl_ulong)seconds * SECOND; host_now() < end;) {
        struct look look = {.least = CL_LONG_MIN, .most = CL_LONG_MAX};
        for (int i = 0; i < LAUNCHES_PER_LOOK; i++, launches++)
            launch_once(kernel, buffer, convert, &look);
        worst.least = look.least < worst.least ? look.least : worst.least;
        worst.most = look.most > worst.most ? look.most : worst.most;
        if (look.claimed_error > worst.claimed_error)
            worst.claimed_error = look.claimed_error;
        worst.out_of_order += look.out_of_order;
        host_sleep(SECOND / LOOKS_PER_SECOND);
    }
    printf(
        "clocks over %d s: the conversion's error stayed between %+.1f and %+.1f us; it claimed at "
        "most %.1f us\n",
        seconds, (double)worst.least / 1e3, (double)worst.most / 1e3,
        (double)worst.claimed_error / 1e3);
    printf("kernels that ran between two calls of clGetDeviceAndHostTimer: %d of %d\n",
           launches - worst.out_of_order, launches);
    must(clReleaseKernel(kernel));
    must(clReleaseMemObject(buffer));
    return worst.least >= -TARGET_NS && worst.most <= TARGET_NS && worst.out_of_order == 0;
}
