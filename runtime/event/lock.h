/* A lock for short holds on the paths that every command takes, where a pthread mutex would be over
 * a third of the cost. It starts as all zeros. */
#ifndef CLTICK_RUNTIME_EVENT_LOCK_H
#define CLTICK_RUNTIME_EVENT_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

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
