/* The ranges that are open on a queue. */
#ifndef CLTICK_RUNTIME_EVENT_RANGE_H
#define CLTICK_RUNTIME_EVENT_RANGE_H

#include "runtime/event/record.h"

/* Its span is labelled with the name of `kernel`, or with `name` if that is NULL. */
void range_add_command(struct queue *queue, struct event_record *record, cl_kernel kernel,
                       const char *name);

/* For a queue that the program has released. */
void range_abandon_all(struct queue *queue);

#endif
