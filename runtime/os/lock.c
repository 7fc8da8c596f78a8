#include "runtime/os/lock.h"

#include "runtime/os/clock.h"
#include "runtime/os/thread.h"

enum { SPINS = 1000, YIELDS = 16 };

/* In the end it sleeps, which also lets a holder of lower priority run. */
void lock_wait_and_take(struct lock *lock)
{
    for (unsigned long tries = 0;; tries++) {
        if (!atomic_load_explicit(&lock->is_held, memory_order_relaxed) &&
            !atomic_exchange_explicit(&lock->is_held, true, memory_order_acquire))
            return;
        if (tries > SPINS + YIELDS)
            host_sleep(50 * MICROSECOND);
        else if (tries > SPINS)
            thread_yield();
    }
}
