/* Drivers put off work until a kernel's or a buffer's first use: PoCL and llvmpipe generate machine
 * code then, and NVIDIA allocates. Reserving gets it done by launching each kernel, on a queue of
 * its own, in a way that makes it return at once. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_WARM_UP_H
#define CLTICK_RUNTIME_PRIMITIVES_WARM_UP_H

#include "runtime/primitives/compile/kernel_set.h"
#include "runtime/primitives/memory/scratch.h"

/* `scratch` may be NULL. */
cl_int warm_up(struct job *job, const struct scratch *scratch);

#endif
