/* A second OpenCL layer that sits between cltick and a real driver. It counts what reaches the
 * driver, can fail it, and can make the device look like a lesser one, or like one of poses.h. With
 * TEST_SKIP_LAUNCHES in the environment, it plays a driver that runs no kernel and reports success.
 */
#ifndef CLTICK_TESTS_SUPPORT_SPY_H
#define CLTICK_TESTS_SUPPORT_SPY_H

#include <CL/cl.h>
#include <stdatomic.h>
#include <stdbool.h>

extern struct spy {
    /* False under a loader that ignores layers. Valid after the first OpenCL call. */
    bool active;

    atomic_ulong programs_from_source;
    atomic_ulong programs_from_binary;
    atomic_ulong objects_made; /* programs, kernels and buffers */
    atomic_ulong buffer_bytes;
    atomic_ulong commands; /* launches, markers, barriers, fills, copies and writes */
    atomic_ulong waits;    /* finishes, waits, reads and maps */

    /* Only those on one queue, since cltick may check a new program on a queue of its own. */
    atomic_ulong launches;
    _Atomic(cl_command_queue) watched_queue;

    /* If set, asked before each call that makes an object, enqueues or waits. */
    bool (*must_fail)(void);

    /* What the device claims; zero leaves the truth. */
    bool hide_fp64;
    cl_ulong local_memory; /* launches that need more then fail */
    const char *driver_version;
    const char *profile;
    size_t max_items; /* in a group's first dimension; larger launches then fail */
    size_t max_argument_bytes;
    cl_ulong max_buffer_bytes;

    /* As on rusticl, asking for a command's status waits for its end. */
    atomic_bool status_blocks;

    /* Which of the primitives' programs get kernels that do nothing. */
    enum { SPY_NO_PROGRAM, SPY_ALL_BUT_PLAIN, SPY_EVERY_PROGRAM } miscompiles;
} spy;

/* Asks the loader for the spy, below any other layers. Call before the first OpenCL call. */
void spy_install(void);

#endif
