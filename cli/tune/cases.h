/* For each algorithm that can be tuned: a call that uses it, and that call's right answer. */
#ifndef CLTICK_CLI_TUNE_CASES_H
#define CLTICK_CLI_TUNE_CASES_H

#include "cli/doctor/rig.h"
#include "runtime/primitives/device/tuning.h"

/* The arrays of a call. All have the same size, and the last two start as zeros. */
enum {
    ITEMS,   /* random bits */
    RUNS,    /* u32 that rise by 1 every few items */
    OFFSETS, /* u32 that rise by 32 on average, now and then by far more */
    OTHER_OFFSETS,
    PLACES, /* random u32, none above its own index */
    OUTPUT,
    SECOND_OUTPUT,
    ARRAYS,
    INPUTS = OUTPUT
};

struct call {
    const struct rig *rig;
    cl_mem buffers[ARRAYS];
    /* The same for the host's answer. */
    void *host[ARRAYS];
    size_t count;
    /* Of an item: 1, 2, 4 or 8, or a multiple of 8 for a vector. */
    size_t item_bytes;
    cl_event *event;
};

struct tune_case {
    enum algorithm algorithm;
    /* The size of the items that are timed, and another that the same shape serves. */
    size_t item_bytes, other_item_bytes;
    cl_int (*enqueue)(const struct call *call);
    void (*answer)(const struct call *call);
};

/* The most used first. */
extern const struct tune_case tune_cases[];
extern const size_t tune_case_count;

void cases_make_inputs(void *inputs[INPUTS], size_t bytes);

#endif
