/* The queue that blocking calls use when they are given none. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEFAULT_QUEUE_H
#define CLTICK_RUNTIME_PRIMITIVES_DEFAULT_QUEUE_H

#include <cltick.h>
#include <stdbool.h>

/* Intel's CPU runtime refuses a context that only a queue holds, so each holder keeps both. */
struct default_queue {
    cl_command_queue queue;
    cl_context context;
};

cl_int default_queue_acquire(struct default_queue *held);

void default_queue_release(struct default_queue held);

bool default_queue_has_context(cl_context context);

/* Lets the queue and its context go; the next call makes new ones. */
void default_queue_drop(void);

#endif
