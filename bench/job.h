/* A case at one size: its arrays, how the inputs are made, and what the outputs must come to. */
#ifndef CLTICK_BENCH_JOB_H
#define CLTICK_BENCH_JOB_H

#include "bench/device.h"
#include "bench/workload.h"

enum role {
    INPUT,
    COMPANION, /* keys, a mask, indices, offsets, or a sort's values */
    DEVICE_COUNT,
    OUTPUT,
    SECOND, /* rejected items, lengths, keys, an index, or a sort's values */
    OUTPUT_COUNT,
    ROLE_COUNT
};

struct array {
    cltick_type type; /* 0: absent */
    struct view view; /* an output's count is that of the right result */
    size_t bytes;
    cl_mem buffer;
    void *host; /* a copy, while a contender works on the host */
    struct source source;
    struct digest_rule rule;
    uint64_t right_digest;
};

struct job {
    struct workload workload;
    const struct device *device;
    cl_command_queue queue;
    bool device_clock; /* the queue profiles, and contenders that can give device times do */
    size_t size;
    size_t count; /* less than the size when there is a device count */
    struct array arrays[ROLE_COUNT];
    uint64_t limit; /* the predicate is x < limit; in the input's type, in the low bytes */
    size_t bin_width;
    size_t length, inner; /* of rows along an axis, cut to fit the size */
    /* Set by a contender that wants the inputs copied to the outputs before each run. */
    bool in_place;
};

/* Lays out the arrays, but allocates nothing. */
struct job job_plan(const struct workload *workload, size_t size, const struct device *device);

bool job_fits(const struct job *job);
void job_allocate(struct job *job, bool with_host_copies);
void job_release(struct job *job);

/* Copies the arrays from `first` to `last` between their buffers and their host copies. */
void job_download(const struct job *job, enum role first, enum role last);
void job_upload(const struct job *job, enum role first, enum role last);

/* Downloads no more of each output than the right result fills. */
void job_download_results(const struct job *job);

/* Says that a partition's rejected items are behind the picked ones, in the same array. */
static inline void job_join_outputs(struct job *job)
{
    struct array *second = &job->arrays[SECOND];
    const struct array *output = &job->arrays[OUTPUT];
    second->buffer = output->buffer;
    second->host = output->host;
    second->view.first = element_of(&output->view, output->view.count, 0);
}

/* The least traffic that the job needs. A sort is taken to make one pass per byte of key. */
double job_bytes_read(const struct job *job);
double job_bytes_written(const struct job *job);

#endif
