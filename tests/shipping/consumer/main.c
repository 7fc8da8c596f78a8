/* The main job, as a user writes it: compact, scan and reduce with no read-back, each one timed. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <cltick.h>
#include <err.h>
#include <stdio.h>

enum { COUNT = 100000, STEPS = 3 };

#define require(condition)                                                                         \
    ((condition) ? (void)0 : errx(1, "%s; %s", #condition, cltickGetLastError()))

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    require(cltickGetDoor(queue) != CLTICK_DOOR_NONE);

    /* One buffer holds the input, the odd items, their count and the result. */
    static cl_uint words[2 * COUNT + 2];
    for (cl_uint i = 0; i < COUNT; i++)
        words[i] = i;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL);
    cltick_array all = {.buffer = buffer, .type = CLTICK_U32}, odd = all, kept = all, result = all;
    odd.offset = COUNT;
    kept.offset = 2 * COUNT;
    result.offset = 2 * COUNT + 1;

    cltick_compact_desc compact = {
        .count = COUNT, .input = all, .predicate = "x & 1", .output = odd, .output_count = kept};
    cltick_scan_desc scan = {
        .label = "running sums", .count = COUNT, .device_count = kept, .input = odd, .output = odd};
    cltick_reduce_desc reduce = {
        .count = COUNT, .device_count = kept, .input = odd, .op = CLTICK_MAX, .output = result};
    cl_event events[STEPS];
    require(cltickEnqueueCompact(queue, &compact, 0, NULL, &events[0]) == CL_SUCCESS);
    require(cltickEnqueueScan(queue, &scan, 0, NULL, &events[1]) == CL_SUCCESS);
    require(cltickEnqueueReduce(queue, &reduce, 0, NULL, &events[2]) == CL_SUCCESS);
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL) ==
            CL_SUCCESS);

    /* The first n odd numbers add up to n squared. */
    require(words[kept.offset] == COUNT / 2 && words[result.offset] == 2500000000U);
    for (int step = 0; step < STEPS; step++) {
        cltick_event_times times;
        require(cltickGetEventTimes(events[step], &times) == CL_SUCCESS);
        require(times.start.ns < times.end.ns);
    }
    puts("main job done");
    return 0;
}
