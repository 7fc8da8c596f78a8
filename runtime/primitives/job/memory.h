/* Where an array lies. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_MEMORY_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_MEMORY_H

#include <cltick.h>

struct memory {
    enum memory_kind { MEMORY_NONE, MEMORY_BUFFER, MEMORY_HOST, MEMORY_WORK } kind;
    union {
        cl_mem buffer;
        char *host;
        /* Which of the call's work buffers, which it gets only after planning. */
        size_t work;
    };
};

#endif
