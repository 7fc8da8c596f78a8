/* Tries shapes, each in a process of its own: the library reads CLTICK_TUNING only once, and a
 * driver may crash or hang. The command's own process never calls OpenCL. */
#ifndef CLTICK_CLI_TUNE_TRIAL_H
#define CLTICK_CLI_TUNE_TRIAL_H

#include "cli/tune/cases.h"

/* What all trials share. */
struct bench {
    const char *library;
    size_t device_number;
    void *inputs[INPUTS];
    size_t bytes; /* of each */
};

/* A case at one size. */
struct workload {
    const struct tune_case *tune_case;
    size_t item_bytes;
    /* The first trial chooses it, unless it is given. */
    size_t count;
    /* A hash of the right results, or 0 until it is needed. */
    cl_ulong answer;
};

struct trial {
    const struct bench *bench;
    struct workload *workload;
    struct shape shape;
    double nanoseconds;
    /* Empty if the results were right. */
    char error[200];
};

/* In a child: loads the library, and selects the device. */
void bench_connect(const struct bench *bench, struct rig *rig);

/* From now on, the first Ctrl-C ends only the children, and the second ends the command. */
void trials_catch_interrupt(void);
bool trials_were_interrupted(void);

/* Builds the trials' programs side by side, which leaves them in the disk cache. */
void trials_build(const struct trial *trials, size_t count);

/* Times the shape and checks its results. False if there is an error. */
bool trial_run(struct trial *trial);

/* Ends a child with the library's message, unless `status` is CL_SUCCESS. */
void library_check(const struct rig *rig, cl_int status);

#endif
