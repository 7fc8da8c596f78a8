/* Who and where this process is. */
#ifndef CLTICK_RUNTIME_OS_PROCESS_H
#define CLTICK_RUNTIME_OS_PROCESS_H

#include <errno.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

#define process_id getpid
#define process_parent_id getppid
#define process_name program_invocation_short_name
#define process_is_privileged() getauxval(AT_SECURE)
#define thread_id gettid
#define thread_get_name(name_of_16_bytes) prctl(PR_GET_NAME, name_of_16_bytes)
#define thread_set_name(name) prctl(PR_SET_NAME, name)

/* The same for processes that share a monotonic clock and a page cache. 0 if unknown. */
uint64_t process_boot_id(void);

/* How many cores the calling thread may run on. */
size_t process_core_count(void);

/* The MPI rank that the launcher put in the environment, or -1. */
long process_rank(void);

#endif
