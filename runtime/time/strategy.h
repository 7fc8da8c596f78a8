/* How each kind of command is timed on a driver, and what else the driver gets wrong. */
#ifndef CLTICK_RUNTIME_TIME_STRATEGY_H
#define CLTICK_RUNTIME_TIME_STRATEGY_H

#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>
#include <time.h>

enum command_class {
    COMMAND_KERNEL,
    COMMAND_TRANSFER,
    /* Migrations, maps and their kin, which may find nothing to move. */
    COMMAND_PLACEMENT,
    /* Hand-overs to and from another API, which may have to wait for it. */
    COMMAND_SHARING,
    COMMAND_COMMAND_BUFFER,
    COMMAND_MARKER,
    COMMAND_BARRIER,
    COMMAND_CLASS_COUNT
};

static inline enum command_class class_of_type(cl_command_type type)
{
    switch (type) {
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK:
    case CL_COMMAND_NATIVE_KERNEL:
        return COMMAND_KERNEL;
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_COPY_BUFFER:
    case CL_COMMAND_FILL_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT:
    case CL_COMMAND_WRITE_BUFFER_RECT:
    case CL_COMMAND_COPY_BUFFER_RECT:
    case CL_COMMAND_READ_IMAGE:
    case CL_COMMAND_WRITE_IMAGE:
    case CL_COMMAND_COPY_IMAGE:
    case CL_COMMAND_FILL_IMAGE:
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
    case CL_COMMAND_SVM_MEMCPY:
    case CL_COMMAND_SVM_MEMFILL:
    case CL_COMMAND_MEMCPY_INTEL:
    case CL_COMMAND_MEMFILL_INTEL:
        return COMMAND_TRANSFER;
    case CL_COMMAND_ACQUIRE_GL_OBJECTS:
    case CL_COMMAND_RELEASE_GL_OBJECTS:
    case CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR:
    case CL_COMMAND_RELEASE_EGL_OBJECTS_KHR:
    case CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR:
    case CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR:
    case CL_COMMAND_SEMAPHORE_WAIT_KHR:
    case CL_COMMAND_SEMAPHORE_SIGNAL_KHR:
        return COMMAND_SHARING;
    case CL_COMMAND_COMMAND_BUFFER_KHR:
        return COMMAND_COMMAND_BUFFER;
    case CL_COMMAND_MARKER:
        return COMMAND_MARKER;
    case CL_COMMAND_BARRIER:
        return COMMAND_BARRIER;
    default:
        return COMMAND_PLACEMENT;
    }
}

static inline bool class_does_work(enum command_class kind)
{
    return kind < COMMAND_MARKER;
}

static inline bool class_takes_time(enum command_class kind)
{
    return kind <= COMMAND_TRANSFER;
}

/* A method is a set of these; with none, the driver is trusted. See markers.h for the terms. */
enum {
    METHOD_CHECK = 1 << 0,              /* check the times against what the host saw */
    METHOD_LEAD = 1 << 1,               /* a timing marker goes before the command */
    METHOD_TRAIL = 1 << 2,              /* and one after it */
    METHOD_ON_TRIAL = 1 << 3,           /* but only for the first few commands */
    METHOD_START_MAY_BE_LATE = 1 << 4,  /* the work begins at the lead's END */
    METHOD_QUEUED_MAY_BE_LATE = 1 << 5, /* compare it with the moment of the enqueue */
    METHOD_QUEUED_BY_TIMER = 1 << 6,    /* ask clGetDeviceAndHostTimer at the enqueue */
    METHOD_OWN_BATCH = 1 << 7,          /* flush before and after the command */
    METHOD_CALLBACK = 1 << 8,           /* a callback notes when it is over */
    METHOD_HOST = 1 << 9,               /* callbacks read the host's clock */
    METHOD_NONE = 1 << 10,              /* no true time can be had */

    METHOD_BRACKET = METHOD_LEAD | METHOD_TRAIL
};

enum {
    /* The profiling query succeeds on queues that do not profile. */
    QUIRK_ANSWERS_UNPROFILED = 1 << 0,
    /* Commands run on the thread that then sets CL_SUBMITTED. */
    QUIRK_SYNCHRONOUS = 1 << 1,
    /* clFinish waits only for what it flushes itself. */
    QUIRK_FINISH_SKIPS_FLUSHED = 1 << 2,
    /* The driver aborts when it cancels a command whose event nobody holds. */
    QUIRK_CANCEL_NEEDS_EVENT = 1 << 3,
    /* The callbacks of a cancelled command never run. */
    QUIRK_CANCEL_DROPS_CALLBACKS = 1 << 4,
    /* Not a fault: there are no child kernels, which saves a query. */
    QUIRK_COMPLETE_IS_END = 1 << 5,
    /* The profiling query succeeds for commands that are pending or cancelled. */
    QUIRK_ANSWERS_TOO_SOON = 1 << 6,
    /* A command behind a user event is held back on the host. The profiling query succeeds for it
     * meanwhile, and it gets its QUEUED only on release. */
    QUIRK_DEFERS_ENQUEUES = 1 << 7,
    /* A marker has times only if it has no wait list. */
    QUIRK_WAITING_MARKERS_UNTIMED = 1 << 8,
    /* Any query about a running command waits for it. */
    QUIRK_QUERIES_BLOCK = 1 << 9,
    /* Callbacks run under the event's lock, so that a status query can deadlock. */
    QUIRK_STATUS_DEADLOCKS = 1 << 10,
    /* A kernel's END - START is true, though neither is on a clock that other commands share. */
    QUIRK_KERNEL_LENGTHS_ONLY = 1 << 11,
    /* START is a float's worth of milliseconds since the driver started. */
    QUIRK_FLOAT_START = 1 << 12,
    /* An SVM map with no event or wait list is skipped, and then an unmap with an event crashes. */
    QUIRK_SKIPS_BARE_SVM_MAPS = 1 << 13,
    /* After a suspend, the timer query and the events are on different clocks. */
    QUIRK_TIMER_SKIPS_SUSPEND = 1 << 14,
    /* A command completes only inside a wait, and two threads that wait for it at once crash. */
    QUIRK_COMPLETES_IN_WAITS = 1 << 15,

    QUIRKS_ALWAYS_ANSWERS = QUIRK_ANSWERS_UNPROFILED | QUIRK_ANSWERS_TOO_SOON
};

enum trust {
    /* Every time is checked, the clock's rate too, and the first commands get timing markers. */
    TRUST_NONE,
    /* The row comes from the driver's source. Every time is checked. */
    TRUST_SOURCE,
    /* This version was measured, and only the row's methods apply. */
    TRUST_MEASURED
};

struct strategy {
    enum trust trust;
    unsigned short methods[COMMAND_CLASS_COUNT];
    /* Added to every method: always, and if clGetDeviceAndHostTimer fails. */
    unsigned short always;
    unsigned short without_timers;
    /* Markers may time other commands. Otherwise tiny copies do. */
    bool markers_are_true;
    unsigned quirks;
    /* The device's clock is this one of the host's, so that it can be read directly. */
    bool has_host_clock;
    clockid_t host_clock;
};

struct driver_identity {
    char platform_name[128];
    char driver_version[128];
    char device_name[128];
    char device_version[256];
    cl_device_type device_type;
};

const struct strategy *strategy_of_driver(const struct driver_identity *identity);

#endif
