/* Waits for an event on a thread of its own, so that the caller can give up. Polling the event will
 * not do: rusticl answers only when the command has ended, and pocl-cuda ends none until somebody
 * waits for it. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_CHECK_WAITER_H
#define CLTICK_RUNTIME_PRIMITIVES_CHECK_WAITER_H

#include <cltick.h>

struct waiter;

/* Takes over the event, which may be NULL. Gives NULL if it cannot wait. */
struct waiter *waiter_start(cl_event event);

/* CL_COMPLETE or an error; or CL_RUNNING, if the command has not ended within `patience_ns`. */
cl_int waiter_progress(const struct waiter *waiter, cl_ulong patience_ns);

/* Accepts NULL, and does not wait. */
void waiter_release(struct waiter *waiter);

#endif
