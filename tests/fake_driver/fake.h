/* An OpenCL driver that computes nothing, takes real time over it, and lies as it is told to.
 *
 * It is an ICD: name it in OCL_ICD_VENDORS. A test that also links it can script it through `fake`,
 * before its first OpenCL call, and ask it for the truth.
 *
 * A kernel runs for as many microseconds as its first global size, if its name is "sleep", and for
 * two otherwise. A transfer moves 4 bytes a nanosecond. Sharing with another API takes a
 * millisecond for each object, and lies as migrations do. Every program builds. Reads give zeros.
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
    FAKE_PLACEHOLDERS,        /* 0, 1, 2, 3, 3 */
    FAKE_ZEROS,               /* all five */
    FAKE_STALE,               /* those of the queue's last kernel but one */
    FAKE_NO_QUEUED,           /* QUEUED is 0 */
    FAKE_START_BEFORE_SUBMIT, /* SUBMIT is stamped at the end */
    FAKE_END_BEFORE_START,    /* the two are swapped */
    FAKE_EARLY,               /* all are stamped at the enqueue */
    FAKE_SLIVER               /* START is just before END */
};

struct fake_script {
    /* By default a driver that cltick does not know, of OpenCL 3.0. */
    const char *platform_name;
    const char *platform_version;

    enum fake_fault faults[FAKE_KIND_COUNT];

    /* The clock. It reads `first_count` when the driver starts; 0 means a large number. */
    cl_ulong first_count;
    double ns_per_count; /* 0 means 1 */
    bool wraps;          /* at 32 bits */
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

    /* Counts down at every call but releases and look-ups. The call that takes it to 0 fails with
     * CL_OUT_OF_RESOURCES, so it has fired if it reads 0 afterwards. */
    atomic_long calls_until_failure;

    /* Kept by the driver. Objects are contexts, queues, buffers, programs, kernels and events. */
    atomic_long live_objects;
    atomic_long live_events;
    atomic_long commands;
};
extern struct fake_script fake;

/* When a completed command was really enqueued, started and ended, on CLOCK_MONOTONIC. */
struct fake_truth {
    cl_ulong queued;
    cl_ulong start;
    cl_ulong end;
};
struct fake_truth fake_truth_of(cl_event event);

/* What the device's clock read at a time of CLOCK_MONOTONIC. */
cl_ulong fake_count_at(cl_ulong host_ns);

/* For a test that goes without a loader. */
cl_platform_id fake_platform(void);

/* Waits until every flushed command that can end has, and its callbacks have returned. */
void fake_settle(void);

#pragma GCC visibility pop

#endif
