/* An OpenCL driver that computes nothing, takes real time over it, and lies as it is told to.
 *
 * It is an ICD: name it in OCL_ICD_VENDORS. A test that also links it can script it through `fake`,
 * before its first OpenCL call, and ask it for the truth.
 *
 * FAKE_PERSONALITY in the environment makes it play a real driver: see personalities.c.
 *
 * A kernel runs for as many microseconds as its first global size, if its name is "sleep", "busy"
 * or ends in "spin", and for two otherwise. Sharing with another API takes a millisecond for each
 * object, and lies as migrations do. Every program builds. A read of one word gives the last fill,
 * and any other zeros.
 */
#ifndef CLTICK_TESTS_FAKE_DRIVER_FAKE_H
#define CLTICK_TESTS_FAKE_DRIVER_FAKE_H

#include <CL/cl.h>
#include <stdatomic.h>
#include <stdbool.h>

#pragma GCC visibility push(default)

enum fake_kind {
    FAKE_KERNEL,
    FAKE_TRANSFER,
    FAKE_MIGRATION,
    FAKE_COMMAND_BUFFER,
    FAKE_MARKER,
    FAKE_BARRIER,
    FAKE_KIND_COUNT
};

/* What is wrong with the times of one kind of command. */
enum fake_fault {
    FAKE_TRUE,
    FAKE_PLACEHOLDERS,         /* 0, 1, 2, 3, 3 */
    FAKE_ZEROS,                /* all five */
    FAKE_STALE,                /* those of the queue's last kernel but one */
    FAKE_NO_QUEUED,            /* QUEUED is 0 */
    FAKE_START_BEFORE_SUBMIT,  /* SUBMIT is stamped at the end */
    FAKE_END_BEFORE_START,     /* the two are swapped */
    FAKE_EARLY,                /* all are stamped at the enqueue */
    FAKE_SLIVER,               /* START is just before END */
    FAKE_NO_LENGTH,            /* START is END */
    FAKE_EARLY_BEHIND_KERNELS, /* as FAKE_EARLY, if the command before it is a pending kernel */
    FAKE_SERVER_CLOCK,         /* all are 57 years on, and QUEUED is START */
    /* These two need `completes_in_batches`. */
    FAKE_BATCH,   /* START and END are those of its batch */
    FAKE_BORROWED /* both are the END of the last other command before it in its batch, or else of
                     the first after it, or else the host's time */
};

#define FAKE_EVERY_KIND(fault)                                                                     \
    {                                                                                              \
        fault, fault, fault, fault, fault, fault                                                   \
    }

struct fake_script {
    /* By default a driver that cltick does not know, of OpenCL 3.0. */
    const char *platform_name;
    const char *platform_version;
    const char *driver_version;
    const char *device_name;
    const char *device_version;

    enum fake_fault faults[FAKE_KIND_COUNT];

    /* The clock. It reads `first_count` when the driver starts; 0 means a large number. */
    cl_ulong first_count;
    double ns_per_count; /* 0 means 1 */
    unsigned wrap_bits;  /* 0 means never */
    cl_ulong step;       /* START and END are multiples of it */
    /* From that time of CLOCK_MONOTONIC on, the clock reads this much more. */
    cl_ulong jump_time;
    cl_long jump;
    double drift;
    /* QUEUED and SUBMIT come from another clock, which is this far ahead. */
    cl_long host_stamp_offset_ns;
    bool has_timers;
    /* What clGetDeviceAndHostTimer adds to the device's time. */
    cl_long timer_offset_ns;

    /* The profiling query succeeds for pending and cancelled events, and on any queue. */
    bool always_answers;
    bool lacks_complete;
    /* QUEUED is stamped only when the user events in front of a command have been set, and until
     * then the profiling query answers. */
    bool defers_enqueues;
    bool waiting_markers_have_zeros;
    /* Callbacks are held back until their queue is idle. */
    bool batches_callbacks;
    /* An event still reads CL_RUNNING inside its completion callback. */
    bool status_lags_callbacks;

    /* The commands of one flush on an in-order queue complete together. */
    bool completes_in_batches;
    /* A command shows as complete only when somebody has waited for it or a later one. Two threads
     * that wait on one queue at once abort. */
    bool completes_in_waits;
    /* A query about a running command waits for it. */
    bool queries_block;
    /* A status query inside a callback aborts, where the real driver would deadlock. */
    bool status_deadlocks;
    /* All queues feed one engine. */
    bool has_one_engine;
    /* Releasing a queue waits for its commands. */
    bool release_waits;
    /* Events keep neither queue nor context alive: using a context after its release aborts. */
    bool frees_contexts;
    /* Every enqueue flushes. */
    bool is_eager;
    bool exits_on_long_fills;
    /* A command of this type aborts the process. */
    cl_command_type fatal_command;

    /* A context lists the device this many more times, as if they were its sub-devices. */
    cl_uint more_devices;

    cl_ulong bytes_per_ns; /* 0 means 4 */
    cl_ulong map_ns;
    /* How long the calls take that enqueue a write, and that create a context. */
    cl_ulong write_call_ns;
    cl_ulong context_call_ns;

    /* Counts down at every call but releases and look-ups. The call that takes it to 0 fails with
     * CL_OUT_OF_RESOURCES, so it has fired if it reads 0 afterwards. */
    atomic_long calls_until_failure;

    /* Kept by the driver. Objects are contexts, queues, buffers, programs, kernels and events. */
    atomic_long live_objects;
    atomic_long live_events;
    atomic_long commands;
    atomic_long queues_created;
};
extern struct fake_script fake;

/* Its host timer is this far ahead of CLOCK_MONOTONIC, so that a test can tell who answered. */
#define FAKE_HOST_TIMER_OFFSET ((cl_ulong)1 << 50)

/* The name of the one whose times cltick trusts. */
#define FAKE_NVIDIA .platform_name = "NVIDIA CUDA", .driver_version = "580.0"

/* Sets `fake`. An unknown name aborts. */
void fake_play(const char *personality);

/* When a completed command was really enqueued, started and ended, on CLOCK_MONOTONIC. */
struct fake_truth {
    cl_ulong queued;
    cl_ulong start;
    cl_ulong end;
};
struct fake_truth fake_truth_of(cl_event event);

/* What the device's clock read at a time of CLOCK_MONOTONIC. */
cl_ulong fake_count_at(cl_ulong host_ns);

/* How many references to it, and queues in it, have not been released. */
int fake_context_holders(cl_context context);

/* For a test that goes without a loader. */
cl_platform_id fake_platform(void);

/* Waits until every flushed command that can end has, and its callbacks have returned. */
void fake_settle(void);

/* Settles, and gives other threads some seconds to release objects until `count` are left. Gives
 * how many are. */
long fake_objects_left(long count);

#pragma GCC visibility pop

#endif
