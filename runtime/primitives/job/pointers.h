/* Arrays in shared virtual memory, and in Intel's unified shared memory. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_POINTERS_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_POINTERS_H

#include "runtime/primitives/job/job.h"

/* Finds out which of the two the pointer is, and makes it the view's memory. Gives the bytes from
 * it to its allocation's end, or SIZE_MAX for SVM, about which no driver can be asked. */
size_t view_take_pointer(struct job *job, struct view *view, const void *pointer);

#endif
