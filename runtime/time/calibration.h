/* Tries out a driver that is not in the table, with a few copies and markers. */
#ifndef CLTICK_RUNTIME_TIME_CALIBRATION_H
#define CLTICK_RUNTIME_TIME_CALIBRATION_H

#include "runtime/time/probe.h"

/* A rate this close to 1 is drift. */
#define CALIBRATION_DRIFT_LIMIT 0.02

struct calibration {
    bool markers_are_true;
    bool transfers_are_true;

    bool has_clock;
    /* With a clock: nanoseconds per count, exactly 1 if it counts them as it should. */
    double scale;
    double scale_error;
    /* The last reading, as the driver gave it. */
    struct anchor reading;

    /* Without one: whether each command's callback runs when that command ends. */
    bool callbacks_are_prompt;
};

cl_int calibration_run(struct context_device target, bool has_markers,
                       struct calibration *calibration);

#endif
