/* Copies between host memory and a buffer, which have ended when they return. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_MEMORY_TRANSFER_H
#define CLTICK_RUNTIME_PRIMITIVES_MEMORY_TRANSFER_H

#include "runtime/primitives/device/device.h"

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
    size_t offset; /* in the buffer */
    char *host;
    size_t bytes;
    bool to_host;
    /* If not NULL, a copy to the device leaves here what it sent. The copy back then writes only
     * the units that differ from that, so the host's other bytes may change meanwhile. */
    char *snapshot;
    size_t unit_bytes; /* 1, 2, 4 or 8; it divides `host` and `bytes` */
};

/* Makes a CL_MEM_USE_HOST_PTR buffer's memory current, at the latest when the queue is finished. */
cl_int transfer_refresh(const struct transfer *transfer);

/* Waits for the event, if there is one, and releases it. Gives an error if its command was
 * cancelled. */
cl_int transfer_settle(cl_event event);

cl_int transfer_run(const struct transfer *transfer, struct staging *staging);

void staging_release(struct staging *staging);

#endif
