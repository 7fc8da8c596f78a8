/* A trial is a call like a job's, on arrays of its own and a queue of its own. Every component of
 * an item holds the same small whole number, so one reference serves all types and widths. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_CHECK_TRIAL_H
#define CLTICK_RUNTIME_PRIMITIVES_CHECK_TRIAL_H

#include "runtime/primitives/job/job.h"

enum { TRIAL_MAX_ARRAYS = 10 };

/* An item of an output that is not compared. */
#define TRIAL_ANY (-1)

struct trial_array {
    /* NULL if the call does not have the array. Its values can still be written. */
    cltick_array *slot;
    bool is_output;
    size_t items;
    /* Its type holds every number below this. */
    cl_long bound;
    /* An input's items, or what an output's should become. */
    cl_long *values;
};

struct trial {
    const struct job *job;
    /* The long trial takes several tiles, and the short one the code for short inputs. */
    bool is_long;
    size_t count;
    size_t array_count;
    struct trial_array arrays[TRIAL_MAX_ARRAYS];
    cl_long *memory;
};

enum {
    TRIAL_OUTPUT = 1,
    TRIAL_OPTIONAL = 2,
    /* Optional, but present for cltickCheckPrimitive, whose job has no arrays at all. */
    TRIAL_USUAL = 4,
};

/* Fills `slot` with an array of up to count + 1 items, laid out as the job's `field` is. If the job
 * has none, it is left out or else has U32 items. Inputs start as noise, and outputs as TRIAL_ANY.
 */
struct trial_array *trial_array(struct trial *trial, cltick_array *slot, const char *field,
                                size_t items, unsigned flags);

/* As a cltick_rows says it. With `offsets`, `inner` is 1. */
struct trial_rows {
    size_t count, length, inner;
    const cl_long *offsets;
};

/* Fills `slot` with the offsets of rows that grow longer. The last has half of the items. */
struct trial_rows trial_offsets(struct trial *trial, cltick_array *slot, const char *field);

/* Fills `slot` with such offsets if the job has some, and else with rows of this shape. */
struct trial_rows trial_rows(struct trial *trial, cltick_rows *slot, size_t length, size_t inner);

size_t trial_row_length(struct trial_rows rows, size_t r);

/* Where item k of row r is in the arrays. */
size_t trial_row_place(struct trial_rows rows, size_t r, size_t k);

/* Sets the fields that every descriptor has, and gives the verdict on its call. */
#define trial_call(trial, desc) trial_judge(trial, desc, &(desc)->count, &(desc)->device_count)
enum verdict trial_judge(struct trial *trial, const void *desc, size_t *count,
                         cltick_array *device_count);

/* Runs both trials, for as long as they are right. */
enum verdict trials_run(const struct job *job, enum verdict (*describe)(struct trial *));

#endif
