/* Counts the program's references to each context, since drivers' counts include their own. */
#ifndef CLTICK_RUNTIME_EVENT_CONTEXT_H
#define CLTICK_RUNTIME_EVENT_CONTEXT_H

#include <cltick.h>
#include <stdbool.h>

enum context_holder { HELD_BY_PROGRAM, HELD_BY_QUEUE };

/* For a new context or a new queue. False when memory has run out. */
bool context_track(cl_context context, enum context_holder holder);

void context_retain(cl_context context);

/* True if that was the last reference of either kind. */
bool context_release(cl_context context, enum context_holder holder);

#endif
