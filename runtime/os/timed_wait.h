/* Waits that give up after a time. They give 0 or an errno value, such as ETIMEDOUT. */
#ifndef CLTICK_RUNTIME_OS_TIMED_WAIT_H
#define CLTICK_RUNTIME_OS_TIMED_WAIT_H

#include "runtime/os/clock.h"
#include "runtime/os/lock.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

/* Refuses its owner rather than deadlock. */
#define CHECKED_MUTEX_INITIALIZER PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP
#define mutex_try_lock pthread_mutex_trylock

typedef sem_t os_semaphore;
#define semaphore_init(semaphore) sem_init(semaphore, 0, 0)
#define semaphore_post sem_post
#define semaphore_try_wait sem_trywait
#define semaphore_read sem_getvalue

static inline struct timespec deadline_in(cl_ulong ns)
{
    ns += host_read(CLOCK_REALTIME);
    return (struct timespec){.tv_sec = (time_t)(ns / SECOND), .tv_nsec = (long)(ns % SECOND)};
}

static inline int mutex_lock_within(os_mutex *mutex, cl_ulong ns)
{
    struct timespec deadline = deadline_in(ns);
    return pthread_mutex_timedlock(mutex, &deadline);
}

static inline int semaphore_wait_within(os_semaphore *semaphore, cl_ulong ns)
{
    struct timespec deadline = deadline_in(ns);
    return TEMP_FAILURE_RETRY(sem_timedwait(semaphore, &deadline)) == 0 ? 0 : errno;
}

#endif
