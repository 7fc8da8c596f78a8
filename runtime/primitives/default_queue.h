/* The queue that blocking calls use when they are given none. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEFAULT_QUEUE_H
#define CLTICK_RUNTIME_PRIMITIVES_DEFAULT_QUEUE_H

#include <cltick.h>

cl_int default_queue_acquire(cl_command_queue *queue);

void default_queue_release(cl_command_queue queue);

/* Lets the queue and its context go; the next call makes new ones. */
void default_queue_drop(void);

#endif
