/* Judges a command's times against what else is known, and replaces only the wrong ones. */
#ifndef CLTICK_RUNTIME_TIME_REPAIR_H
#define CLTICK_RUNTIME_TIME_REPAIR_H

#include "runtime/time/strategy.h"
#include "runtime/time/times.h"

/* All on the device's time base. */
struct evidence {
    enum command_class kind;
    bool start_is_wrong;
    bool queued_may_be_late;
    /* All five must lie between `enqueued` and `seen`. */
    bool is_causal;
    /* The true times of the timing markers, or NULL; and how far from the command they may lie. */
    const struct times *lead;
    const struct times *trail;
    cl_ulong gap_ns;
    /* Another thread's command may have come between the command and its timing markers. */
    bool disturbed;
    /* When the command was enqueued, and first seen to be complete. 0 if unknown. */
    struct estimate enqueued;
    struct estimate seen;
};

/* Leaves five true times in order, or gives false. */
bool repair_times(struct times *times, const struct evidence *evidence);

#endif
