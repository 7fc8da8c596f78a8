/* The length of the union of intervals that arrive roughly in order. */
#ifndef CLTICK_RUNTIME_TIME_COVERAGE_H
#define CLTICK_RUNTIME_TIME_COVERAGE_H

#include <CL/cl.h>
#include <stdbool.h>

struct interval {
    cl_ulong start;
    cl_ulong end;
};

/* Starts as all zeros. */
struct coverage {
    cl_ulong total;
    /* Disjoint and in order. Those before `first` can meet no new interval. */
    struct interval *intervals;
    size_t first;
    size_t count;
    size_t capacity;
};

void coverage_finish(struct coverage *coverage);

/* Makes room for that many more intervals. False when memory has run out. */
bool coverage_reserve(struct coverage *coverage, size_t more);

/* Neither this interval nor any later one starts before `horizon`. */
void coverage_add(struct coverage *coverage, cl_ulong start, cl_ulong end, cl_ulong horizon);

#endif
