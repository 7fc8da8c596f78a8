/* Tries out a driver that is not in the table, with a few copies and markers. */
#ifndef CLTICK_RUNTIME_TIME_SURVEY_H
#define CLTICK_RUNTIME_TIME_SURVEY_H

#include "runtime/time/probe.h"

/* A rate this close to 1 is drift. */
#define SURVEY_DRIFT_LIMIT 0.02

struct survey {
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

cl_int survey_run(struct venue venue, bool has_markers, struct survey *survey);

#endif
