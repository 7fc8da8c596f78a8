/* Copies between host memory and a buffer, which have ended when they return. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_TRANSFER_H
#define CLTICK_RUNTIME_PRIMITIVES_TRANSFER_H

#include "runtime/primitives/device.h"

/* Page-locked memory, through which large copies pass. Zeros stand for none yet. */
struct staging {
    /* For mapping and unmapping, which must not wait for the program's commands. */
    cl_command_queue queue;
    cl_mem buffer;
    char *memory;
    size_t slots;
};

struct transfer {
    cl_command_queue queue;
    cl_context context;
    const struct device *device;
    cl_mem buffer;
    char *host;
    size_t bytes;
    bool to_host;
};

cl_int transfer_run(const struct transfer *transfer, struct staging *staging);

void staging_release(struct staging *staging);

#endif
