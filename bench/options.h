/* The command line. */
#ifndef CLTICK_BENCH_OPTIONS_H
#define CLTICK_BENCH_OPTIONS_H

#include "bench/measure.h"

enum { MAX_CASES = 512, MAX_SIZES = 64 };

struct options {
    struct workload cases[MAX_CASES];
    size_t case_count;
    size_t sizes[MAX_SIZES];
    size_t size_count; /* 0: the device's default */
    bool default_sweep_sizes;
    const char *device;
    const char *peers; /* NULL: all that are built and suit the device */
    const char *json_path;
    const char *first_call; /* the contender whose first call this process times */
    enum stopwatch stopwatch;
    size_t budget_ms, rounds, limit_s; /* 0: the default */
};

/* Exits after --help or --list, and on a mistake. */
void options_parse(struct options *options, int argc, char **argv);

#endif
