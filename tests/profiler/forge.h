/* Writes recordings of commands that never ran, so that a report's every figure is known. There is
 * one process with one thread; queue 1 is in order, and queue 2 out of order. */
#ifndef CLTICK_TESTS_PROFILER_FORGE_H
#define CLTICK_TESTS_PROFILER_FORGE_H

#include "runtime/trace/writer.h"

enum { US = 1000, MS = 1000 * US };
enum { FORGED_COMPUTE_UNITS = 16, FORGED_GROUP_MULTIPLE = 32 };

struct forge {
    int file;
    struct trace_writer writer;
    uint64_t start;
    uint64_t operations;
    /* The run lasts at least this long. */
    uint64_t length_ns;
    /* Of the kernels that are defined next. */
    const char *options;
};

/* Times count from the start of the run, on the host's clock. Zero gives a timed command on queue 1
 * that starts when it is enqueued. */
struct forged_command {
    uint64_t operation;
    bool out_of_order;
    uint64_t at;
    uint64_t call_ns;
    uint64_t wait_ns;
    uint64_t run_ns;
    /* How far the device's clock has drifted. */
    int64_t drift_ns;
    uint64_t bytes;
    uint64_t global_size;
    uint64_t local_size;
    bool blocks;
    bool in_sample;
    bool skipped;
    int32_t error;
    uint8_t source;
};

void forge_init(struct forge *forge, const char *path);
void forge_finish(struct forge *forge);

/* Gives the operation's number. */
uint64_t forge_operation(struct forge *forge, enum trace_class class, uint64_t identity,
                         const char *name);
void forge_command(struct forge *forge, const struct forged_command *command);
void forge_host_call(struct forge *forge, uint64_t function, uint64_t at, uint64_t call_ns);
void forge_totals(struct forge *forge, uint64_t function, uint64_t at, uint64_t sum_ns);

/* For a `struct forge forge`. */
#define COMMAND(...) forge_command(&forge, &(struct forged_command){__VA_ARGS__})
#define KERNEL(name) forge_operation(&forge, TRACE_KERNEL, 1, name)
#define TRANSFER(type) forge_operation(&forge, TRACE_OTHER_COMMAND, type, "")
#define FUNCTION(purpose, name) forge_operation(&forge, TRACE_FUNCTION, TRACE_FOR_##purpose, name)

#endif
