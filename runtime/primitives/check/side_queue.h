/* A queue beside the program's, for work that must not wait behind the program's own. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_CHECK_SIDE_QUEUE_H
#define CLTICK_RUNTIME_PRIMITIVES_CHECK_SIDE_QUEUE_H

#include "runtime/primitives/job/job.h"

/* VERDICT_RIGHT if the device takes work now, and VERDICT_BUSY if not. The job's cache must be
 * locked. Whatever this returns, side_queue_close must follow the last trial. */
enum verdict side_queue_open(const struct job *job, cl_command_queue *queue);

/* VERDICT_RIGHT if the command completes. Takes over the event. */
enum verdict side_queue_await(const struct job *job, cl_event event);

/* Frees the kernels and scratch of the calls on it. */
void side_queue_close(const struct job *job);

#endif
