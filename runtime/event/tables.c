#include "runtime/event/tables.h"

#include "runtime/time/host.h"

#include <pthread.h>
#include <sched.h>

enum { SPINS = 1000, YIELDS = 16 };

atomic_bool tables_are_locked;

/* In the end it sleeps, which also lets a holder of lower priority run. */
void tables_wait_for_lock(void)
{
    for (unsigned long tries = 0;; tries++) {
        if (!atomic_load_explicit(&tables_are_locked, memory_order_relaxed) &&
            !atomic_exchange_explicit(&tables_are_locked, true, memory_order_acquire))
            return;
        if (tries > SPINS + YIELDS)
            host_sleep(50 * MICROSECOND);
        else if (tries > SPINS)
            sched_yield();
    }
}

static void register_handlers(void)
{
    (void)pthread_atfork(tables_lock, tables_unlock, tables_unlock);
}

void tables_guard_against_fork(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
}
