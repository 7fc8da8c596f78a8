/* A call: one or more kernels that the program sees as one command with one event. */
#ifndef CLTICK_RUNTIME_EVENT_CALL_H
#define CLTICK_RUNTIME_EVENT_CALL_H

#include <cltick.h>
#include <stdbool.h>

enum { CALL_MAX_STEPS = 64 };

/* So many rows of `bytes` each, which are `pitch` apart in both buffers. */
struct call_copy {
    struct call_place {
        cl_mem buffer;
        size_t offset;
    } from, to;
    size_t bytes, rows, pitch;
};

/* One kernel launch, one-dimensional; or, with no kernel, a copy. */
struct call_step {
    const char *label; /* names the child span; a string literal */
    cl_kernel kernel;
    size_t global_size;
    size_t local_size;
    struct call_copy copy;
};

struct call {
    cl_command_queue queue;
    /* The queue's properties as the driver reports them, for queues that no door saw created. */
    cl_command_queue_properties queue_properties;
    const char *label; /* the user's text; copied if it is kept */
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event; /* the program's; may be NULL */
    /* If not NULL, one more event to wait for. It needs `step_events`. */
    cl_event after;

    cl_uint step_count; /* at least 1 */
    const struct call_step *steps;
    /* Sets a step's kernel arguments just before its launch, since steps may share a kernel. */
    cl_int (*bind)(void *binder, cl_uint step);
    void *binder;

    /* If not NULL, receives the event of each step that was enqueued, also when a later one fails.
     * The caller releases them through the driver table. */
    cl_event *step_events;
};

/* Enqueues the steps in order, also on an out-of-order queue, and so that a failure in the wait
 * list cancels them all. Checks the wait list before it enqueues anything. Every failure leaves a
 * message. */
cl_int call_submit(const struct call *call);

/* Whether a door saw this queue created, and so will see it released. */
bool call_queue_is_tracked(cl_command_queue queue);

/* What the program's user events may do to a queue's commands. With no door, they are unseen. */
enum call_risk {
    /* There has never been one. */
    CALL_RISK_NONE,
    /* So far all have completed, but another may come at any time. */
    CALL_RISK_LATENT,
    /* One may be holding commands back, or may have cancelled some. */
    CALL_RISK_PRESENT
};

struct call_outlook {
    enum call_risk risk;
    /* Changes when the program enqueues a barrier that waits for all earlier commands. */
    unsigned barriers;
};

struct call_outlook call_outlook(cl_command_queue queue);

/* Waits for a command, and gives an error if it was cancelled. */
cl_int call_wait(cl_event event);

/* Lets go of the events of ended calls that were held for a driver's sake, and which would keep
 * their contexts alive. */
void call_release_finished(void);

#endif
