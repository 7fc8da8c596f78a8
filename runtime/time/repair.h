/* Compares a command's times with what else is known, and replaces only the wrong ones. */
#ifndef CLTICK_RUNTIME_TIME_REPAIR_H
#define CLTICK_RUNTIME_TIME_REPAIR_H

#include "runtime/time/strategy.h"
#include "runtime/time/times.h"

/* What a comparison with the host's clock allows on top of the errors that are known. */
#define REPAIR_SLACK_NS ((cl_ulong)1000000)

/* All on the device's time base. */
struct evidence {
    enum command_class kind;
    unsigned method;
    /* The longest that the command can have taken from its enqueue on; 0 if it is not checked. */
    cl_ulong window_ns;
    /* The true times of the timing markers, or NULL; and how far from the command they may lie. */
    const struct times *lead;
    const struct times *trail;
    cl_ulong gap_ns;
    /* Another thread's command may have come between the command and its timing markers. */
    bool disturbed;
    /* A kernel or transfer with START equal to END is to be doubted. */
    bool must_take_time;
    /* When the command was enqueued; 0 if unknown. */
    struct estimate enqueued;
    /* A user event may have held it back, so `enqueued` is likelier too late than too early. */
    bool waited_for_host;
};

enum repair {
    REPAIR_IMPOSSIBLE,
    /* The times are within their bounds, but the driver may be hiding some of the work. */
    REPAIR_DOUBTFUL,
    REPAIR_TRUE
};

/* Repairs START, END and COMPLETE. */
enum repair repair_execution(struct times *times, const struct evidence *evidence);

/* Repairs QUEUED and SUBMIT, afterwards. False if nothing tells when the command was enqueued. */
bool repair_submission(struct times *times, const struct evidence *evidence);

#endif
