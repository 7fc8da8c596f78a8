/* Reads the calling thread's Python frames, in a process that runs CPython 3.9 to 3.14.
 *
 * Bindings release the interpreter's lock around OpenCL calls, and taking it back here could
 * deadlock. A thread's own frames cannot change while it is in such a call, so they are only read.
 */
#ifndef CLTICK_RUNTIME_RECORDER_PYTHON_H
#define CLTICK_RUNTIME_RECORDER_PYTHON_H

#include "runtime/internal.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct python_frame {
    const char *code;
    /* In bytes, from the code's first instruction. */
    intptr_t position;
};

/* Set by python_init. */
extern INTERNAL bool python_is_readable;
void python_init(void);

/* Gives how many it stored, innermost first. */
size_t python_read_frames(struct python_frame *frames, size_t capacity);

/* Appends its file, function and line to a record, in at most python_frame_size bytes. */
size_t python_frame_size(struct python_frame frame);
uint8_t *python_put_frame(uint8_t *at, struct python_frame frame);

#endif
