/* What the doors tell the primitives, so that caches never outlive what the program holds. Both are
 * called with no lock held, before the release goes down to the driver. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_LIFETIME_H
#define CLTICK_RUNTIME_PRIMITIVES_LIFETIME_H

#include <cltick.h>

/* The program is releasing its last reference to the queue. */
void primitives_forget_queue(cl_command_queue queue);

/* The program's references to the context and to all of its queues are reaching zero. NULL
 * stands for every context. Caches that are in use go when their calls return. */
void primitives_forget_context(cl_context context);

#endif
