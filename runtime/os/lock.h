/* Locks. docs/architecture.md gives the order in which they are taken. */
#ifndef CLTICK_RUNTIME_OS_LOCK_H
#define CLTICK_RUNTIME_OS_LOCK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef pthread_mutex_t os_mutex;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define RECURSIVE_MUTEX_INITIALIZER PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP
#define mutex_lock pthread_mutex_lock
#define mutex_unlock pthread_mutex_unlock

typedef pthread_once_t os_once;
#define ONCE_INITIALIZER PTHREAD_ONCE_INIT
#define once_run pthread_once

/* A spin lock, for short holds on the paths that every command takes, where a mutex would be over a
 * third of the cost. It starts as all zeros. */
struct lock {
    atomic_bool is_held;
};

__attribute__((cold)) void lock_wait_and_take(struct lock *lock);

static inline void lock_take(struct lock *lock)
{
    if (atomic_exchange_explicit(&lock->is_held, true, memory_order_acquire))
        lock_wait_and_take(lock);
}

static inline void lock_drop(struct lock *lock)
{
    atomic_store_explicit(&lock->is_held, false, memory_order_release);
}

#endif
