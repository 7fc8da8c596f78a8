/* The first call of a new process, with empty or with filled disk caches. */
#ifndef CLTICK_BENCH_FIRST_CALL_H
#define CLTICK_BENCH_FIRST_CALL_H

#include "bench/contender.h"

/* Starts the benchmark again, with caches of its own, and returns the nanoseconds it prints. */
double first_call_spawn(const struct contender *contender, const struct job *job);

/* What that process does. It builds no other kernel, since that would warm the compiler. */
void first_call_print(const struct contender *contender, struct job *job);

#endif
