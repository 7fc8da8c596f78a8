/* Where a process runs, as far as a recording cares. */
#ifndef CLTICK_RUNTIME_TRACE_ORIGIN_H
#define CLTICK_RUNTIME_TRACE_ORIGIN_H

#include <stdint.h>

/* The same for processes that share a monotonic clock and a page cache. 0 if unknown. */
uint64_t trace_boot_id(void);

/* The MPI rank that the launcher put in the environment, or -1. */
long trace_rank(void);

#endif
