/* The named cases. Each list ends with NULL. */
#ifndef CLTICK_BENCH_CASES_H
#define CLTICK_BENCH_CASES_H

/* What runs when no case is named. */
extern const char *const headline_cases[];

/* What a sweep adds to those. */
extern const char *const sweep_cases[];

extern const char sweep_sizes[];

#endif
