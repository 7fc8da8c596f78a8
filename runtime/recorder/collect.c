/* When pending records are filled in: after waits, and by a thread of the recorder's own. */
#include "runtime/os/thread.h"
#include "runtime/recorder/state.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SWEEP_INTERVAL = 128,
    /* On NVIDIA, finishing with an event takes under 1 us after a wait but 6 us in mid-stream,
     * under a lock that enqueues need too. So sweeps are left to the waits for as long as memory
     * allows. */
    NVIDIA_SWEEP_INTERVAL = 65536,
    NVIDIA_VENDOR_ID = 0x10de,
    MISSES_AFTER_WAIT = 4,
    MISSES_IN_BACKGROUND = SWEEP_INTERVAL / 4,
    /* With this many sweeps overdue the thread is not keeping up, and the program's threads help.
     */
    MAX_OVERDUE_SWEEPS = 16,
    TIMER_NS = 20 * 1000 * 1000,
    /* How many periods of the timer another thread's sweep may stall before it is given up on. */
    PATIENCE = 50
};

static struct sweeper {
    /* Held through a sweep, and taken before recorder.lock. Releasing an event can run a callback
     * of the program's that enqueues, so it must refuse its owner rather than deadlock. */
    pthread_mutex_t lock;
    /* The process that the thread runs in; 0 before it starts, and EXITING in the end. */
    _Atomic pid_t process;
    sem_t due;
    sem_t finished;
} sweeper = {.lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP};

enum { EXITING = -1 };

static struct timespec next_tick(void)
{
    uint64_t time = trace_clock(CLOCK_REALTIME) + TIMER_NS;
    return (struct timespec){.tv_sec = (time_t)(time / 1000000000),
                             .tv_nsec = (long)(time % 1000000000)};
}

static int try_lock(void)
{
    struct timespec deadline = next_tick();
    return pthread_mutex_timedlock(&sweeper.lock, &deadline);
}

static int try_wait(sem_t *semaphore)
{
    struct timespec deadline = next_tick();
    return TEMP_FAILURE_RETRY(sem_timedwait(semaphore, &deadline)) == 0 ? 0 : errno;
}

static int try_wait_until_finished(void)
{
    return try_wait(&sweeper.finished);
}

/* A sweep on another thread may be stuck on a lock that this one holds, in the driver or in a
 * callback, so it is waited for only while it gets on. */
static bool outlast_sweep(int (*attempt)(void))
{
    const void *seen = NULL;
    for (unsigned stalls = 0; stalls < PATIENCE; stalls++) {
        int error = attempt();
        if (error != ETIMEDOUT)
            return !error;
        const void *position = atomic_load_explicit(&recorder.sweep_position, memory_order_relaxed);
        if (position != seen)
            stalls = 0;
        seen = position;
    }
    return false;
}

static void sweep(size_t misses, bool may_give_way)
{
    if (pthread_mutex_trylock(&sweeper.lock) != 0 && (may_give_way || !outlast_sweep(try_lock)))
        return;
    recorder_settle(misses);
    pthread_mutex_unlock(&sweeper.lock);
}

void recorder_catch_up(void)
{
    sweep(MISSES_AFTER_WAIT, false);
}

void recorder_sweep_soon(void)
{
    int overdue = MAX_OVERDUE_SWEEPS;
    if (sweeper.process > 0)
        sem_getvalue(&sweeper.due, &overdue);
    if (overdue < MAX_OVERDUE_SWEEPS)
        sem_post(&sweeper.due);
    else
        sweep(MISSES_IN_BACKGROUND, true);
}

/* It takes the reading of times off the threads that enqueue. And without its timer, a program that
 * hangs would leave all that it enqueued since its last wait unfinished, so that the command at
 * fault could not be told from the rest. */
static void *sweep_until_exit(void *unused)
{
    (void)pthread_setname_np(pthread_self(), "cltick");
    for (uint64_t commands_before = 0; sweeper.process != EXITING;) {
        bool due = try_wait(&sweeper.due) == 0;
        while (sem_trywait(&sweeper.due) == 0)
            continue;
        lock_take(&recorder.lock);
        bool is_calm = recorder.command_count - commands_before < SWEEP_INTERVAL;
        commands_before = recorder.command_count;
        size_t misses = due ? recorder.sweep_interval / 4 : MISSES_IN_BACKGROUND;
        lock_drop(&recorder.lock);
        if (due || is_calm)
            sweep(misses, true);
    }
    sweep(EVERY_ENTRY, false);
    recorder_note_exit();
    sem_post(&sweeper.finished);
    return unused;
}

/* Leaves the last sweep to the thread, because a signal handler may have called exit while this
 * one held a lock. It never waits for a command. */
static void sweep_at_exit(void)
{
    pid_t process = getpid();
    if (!atomic_compare_exchange_strong(&sweeper.process, &process, EXITING))
        return;
    sem_post(&sweeper.due);
    (void)outlast_sweep(try_wait_until_finished);
}

static void start_thread(void)
{
    sem_init(&sweeper.due, 0, 0);
    sem_init(&sweeper.finished, 0, 0);
    /* Registered after the driver was loaded, so it runs before the driver's own handlers. */
    int error = atexit(sweep_at_exit) == 0 ? thread_start(sweep_until_exit, NULL) : ENOMEM;
    if (error)
        trace_writer_stop(&recorder.writer, error);
    else
        sweeper.process = getpid();
}

void recorder_sweeper_add_queue(const struct recorder_queue *queue)
{
    if (queue->vendor == NVIDIA_VENDOR_ID)
        recorder.sweep_interval = NVIDIA_SWEEP_INTERVAL;
    else if (!recorder.sweep_interval)
        recorder.sweep_interval = SWEEP_INTERVAL;
    if (!sweeper.process)
        start_thread();
}

void recorder_sweeper_forget(void)
{
    sweeper = (struct sweeper){.lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP};
}
