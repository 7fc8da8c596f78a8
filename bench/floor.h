/* Contenders that only move as many bytes as a job must, or only launch a kernel. */
#ifndef CLTICK_BENCH_FLOOR_H
#define CLTICK_BENCH_FLOOR_H

#include "bench/check.h"
#include "bench/contender.h"

enum { FLOOR_CONTENDER_COUNT = 4 };
extern const struct contender floor_contenders[FLOOR_CONTENDER_COUNT];

void floor_init(const struct checker *checker);
void floor_finish(void);

/* Floors move a bounded number of bytes. Their times, multiplied by this, are the whole job's. */
double floor_scale(void *state);

#endif
