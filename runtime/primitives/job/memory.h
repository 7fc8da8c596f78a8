/* Where an array lies. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_MEMORY_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_MEMORY_H

#include <cltick.h>

typedef cl_int(CL_API_CALL *set_pointer_fn)(cl_kernel kernel, cl_uint index, const void *pointer);

struct memory {
    enum memory_kind { MEMORY_NONE, MEMORY_BUFFER, MEMORY_HOST, MEMORY_POINTER, MEMORY_WORK } kind;
    union {
        cl_mem buffer;
        char *host;
        /* SVM or USM, and the driver's function that makes it a kernel's argument. */
        struct {
            const void *pointer;
            set_pointer_fn set_pointer;
        };
        /* Which of the call's work buffers, which it gets only after planning. */
        size_t work;
    };
};

#endif
