#include "bench/layer/truth.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: bench_layer_truth kernels | neighbours [TRIES] | identity | clocks [SECONDS] | memory\n"
    "                         | traps\n"
    "Run it with cltick in OPENCL_LAYERS or LD_PRELOAD. The status is 1 if the target is missed.\n";

bool is_nvidia;

/* Commands that do nothing have perfectly orderly times. */
static void require_working_kernels(void)
{
    cl_uint word = 1;
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_COPY_HOST_PTR, sizeof word, &word, NULL);
    cl_kernel kernel = rig_build("kernel void work(global uint *x) { *x += 1; }", "work", buffer);
    must(clReleaseEvent(rig_launch(kernel, 1, 1, NULL)));
    must(clEnqueueReadBuffer(rig.queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
    if (word != 2)
        errx(1, "the driver runs no kernel");
    must(clReleaseKernel(kernel));
    must(clReleaseMemObject(buffer));
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    int number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (strcmp(name, "traps") == 0) {
        show_traps();
        return 0;
    }
    rig_connect(CL_QUEUE_PROFILING_ENABLE);
    require_working_kernels();
    char platform[1024] = "";
    must(clGetPlatformInfo(rig.platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
    is_nvidia = strstr(platform, "NVIDIA");
    if (strcmp(name, "kernels") == 0)
        return !check_kernels();
    if (strcmp(name, "neighbours") == 0)
        return !check_neighbours(number > 0 ? number : 10000);
    if (strcmp(name, "identity") == 0)
        return !check_identity();
    if (strcmp(name, "clocks") == 0)
        return !check_clocks(number > 0 ? number : 60);
    if (strcmp(name, "memory") == 0)
        return !check_memory();
    (void)fputs(usage, stderr);
    return 2;
}
