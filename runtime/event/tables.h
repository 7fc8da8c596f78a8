/* The one lock over the tables of events, queues and contexts. It is held for a few instructions at
 * a time, and never while the driver runs a command, a callback or a release. */
#ifndef CLTICK_RUNTIME_EVENT_TABLES_H
#define CLTICK_RUNTIME_EVENT_TABLES_H

#include "runtime/internal.h"
#include "runtime/os/lock.h"

extern INTERNAL struct lock tables_guard;

static inline void tables_lock(void)
{
    lock_take(&tables_guard);
}

static inline void tables_unlock(void)
{
    lock_drop(&tables_guard);
}

#endif
