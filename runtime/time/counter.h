/* Makes sense of the counter that stamps a device's commands, from the commands themselves: where
 * it wraps, how fast it runs, how fine it is, and how far it is from the host's clock. Nothing here
 * assumes that the counter never jumps. */
#ifndef CLTICK_RUNTIME_TIME_COUNTER_H
#define CLTICK_RUNTIME_TIME_COUNTER_H

#include "runtime/time/times.h"

/* A rate this close to a nanosecond per count is drift. */
#define COUNTER_DRIFT_LIMIT 0.02

/* A driver that has no clock gives counts below this. */
enum { PLACEHOLDER_LIMIT = 16 };

/* What the host saw of a command, in host times. */
struct lifetime {
    cl_ulong enqueued;      /* the enqueue was called */
    cl_ulong enqueue_ended; /* 0 if that was not read */
    cl_ulong seen;          /* it was known to be over */
};

/* A command's stamps, as unwrapped counts. */
struct sample {
    struct lifetime life;
    cl_ulong queued;
    cl_ulong start;
    cl_ulong end;
};

struct counter {
    cl_ulong highest; /* as the driver gave it */
    bool has_wrapped;
    struct sample last;
    cl_ulong last_step; /* between the last two samples */
    cl_ulong step;      /* and the last three */

    /* The rate is measured from `first`, until it is proven to be right. */
    bool rate_is_known; /* from the driver's row */
    bool rate_is_right;
    struct sample first;
    /* 0, or nanoseconds per count from the pivot on. */
    double scale;
    double scale_error;
    cl_ulong pivot_count;
    struct estimate pivot;

    /* The device's time less the host's lay between these, at that host time. */
    cl_long least_offset;
    cl_long most_offset;
    cl_ulong offset_time;
};

/* Unwraps and rescales a command's times, and widens their bounds to the counter's real step. With
 * `learns`, which is for commands that do work, they also teach it. True if the scale changed. */
bool counter_correct(struct counter *counter, struct lifetime life, bool learns,
                     struct times *times);

/* Narrows the offset with a command's true START and END. */
void counter_add_offset(struct counter *counter, struct lifetime life, const struct times *times);

/* The middle of what the device's clock may have read at a host time; 0 if nothing is known. */
struct estimate counter_at(const struct counter *counter, cl_ulong host_ns);

#endif
