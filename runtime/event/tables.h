/* The one lock over the tables of events, queues and contexts. It is held for a few instructions at
 * a time, and never while the driver runs a command, a callback or a release. It is taken thrice in
 * an event's life, where a pthread mutex would be over a third of the layer's cost. */
#ifndef CLTICK_RUNTIME_EVENT_TABLES_H
#define CLTICK_RUNTIME_EVENT_TABLES_H

#include "runtime/internal.h"

#include <stdatomic.h>
#include <stdbool.h>

extern INTERNAL atomic_bool tables_are_locked;

__attribute__((cold)) void tables_wait_for_lock(void);

static inline void tables_lock(void)
{
    if (atomic_exchange_explicit(&tables_are_locked, true, memory_order_acquire))
        tables_wait_for_lock();
}

static inline void tables_unlock(void)
{
    atomic_store_explicit(&tables_are_locked, false, memory_order_release);
}

/* Sees to it that a forked child, which may release objects on its way out, finds the lock free. */
void tables_guard_against_fork(void);

#endif
