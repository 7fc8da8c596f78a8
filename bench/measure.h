/* Times the contenders on one job, in turns, and checks what they produce. */
#ifndef CLTICK_BENCH_MEASURE_H
#define CLTICK_BENCH_MEASURE_H

#include "bench/check.h"
#include "bench/contender.h"

enum { MAX_CONTENDERS = 16 };

enum stopwatch { STOPWATCH_AUTO, STOPWATCH_WALL, STOPWATCH_DEVICE };

struct session {
    struct device device;
    struct checker checker;
    const struct contender *contenders[MAX_CONTENDERS]; /* cltick first */
    size_t contender_count;
    enum stopwatch stopwatch;
    double budget_ns; /* for each contender on each job */
    size_t rounds;
};

struct timing {
    const struct contender *contender;
    char error[512]; /* if set, there are no times */
    double median_ns, least_ns;
    double first_ns; /* wall time of its first call on this job, builds included */
    size_t runs;
};

struct result {
    const char *name;
    size_t size;
    const char *skipped; /* why nothing ran, or NULL */
    bool device_clock;
    double bytes;
    size_t scratch_bytes;
    struct timing timings[MAX_CONTENDERS];
    size_t timing_count;
};

struct result measure(const struct session *session, const struct workload *workload, size_t size);

#endif
