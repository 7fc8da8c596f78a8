/* The device under test. Any failure of OpenCL here ends the benchmark with a message. */
#ifndef CLTICK_BENCH_DEVICE_H
#define CLTICK_BENCH_DEVICE_H

#include "tests/support/rig.h"

struct device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* in order, without profiling */
    char name[256], driver[256];
    bool is_cpu;
    size_t group_size; /* for the benchmark's own kernels */
    cl_ulong largest_buffer, memory;
};

/* `wanted` is part of the device's name, or NULL for the first GPU, else the first device. */
struct device device_open(const char *wanted);

/* NULL if the device has no such queues. */
cl_command_queue device_queue(const struct device *device, cl_command_queue_properties properties);

cl_program device_program(const struct device *device, const char *source);

/* Waits for the queue. If `event` is not NULL, stores its duration and releases it. */
cl_int device_wait(cl_command_queue queue, cl_event event, double *duration_ns);

double wall_clock_ns(void);

/* Zeroed memory, or the end of the benchmark. */
void *allocate(size_t bytes);

/* Declares `name` as the text of the files named by `includes`, a run of SOURCE_FILE. */
#define SOURCE_FILE(path) ".incbin \"" BENCH_SOURCE_DIR "/" path "\"\n"
#define EMBED_SOURCE(name, includes)                                                               \
    __asm__(".pushsection .rodata\n" #name ":\n" includes ".byte 0\n.popsection");                 \
    extern const char name[] __attribute__((visibility("hidden")))

#endif
