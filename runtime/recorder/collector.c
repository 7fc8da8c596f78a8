/* When pending records are filled in: after waits, and by a thread of the recorder's own. */
#include "runtime/os/process.h"
#include "runtime/os/thread.h"
#include "runtime/os/timed_wait.h"
#include "runtime/recorder/state.h"

#include <stdlib.h>

enum {
    COLLECTION_INTERVAL = 128,
    /* On NVIDIA, finishing with an event takes under 1 us after a wait but 6 us in mid-stream,
     * under a lock that enqueues need too. So collections are left to the waits for as long as
     * memory allows. */
    NVIDIA_COLLECTION_INTERVAL = 65536,
    NVIDIA_VENDOR_ID = 0x10de,
    MISSES_AFTER_WAIT = 4,
    MISSES_IN_BACKGROUND = COLLECTION_INTERVAL / 4,
    /* With this many collections overdue the thread is not keeping up, and the program's threads
     * help. */
    MAX_OVERDUE_COLLECTIONS = 16,
    /* After a wait the device is idle until the program goes on. Releasing the events is half of a
     * collection, so it is left to the recorder's thread where there are enough to wake it for. */
    LEAST_HANDED_OVER = 32,
    MOST_HANDED_OVER = 4096,
    TIMER_NS = 20 * 1000 * 1000,
    /* Another thread's collection is given up on when it stalls for this many timer periods. */
    PATIENCE = 50
};

static struct collector {
    /* Held through a collection, and taken before recorder.lock. Releasing an event can run a
     * callback of the program's that enqueues, so it must refuse its owner rather than deadlock. */
    os_mutex lock;
    /* The process that the thread runs in; 0 before it starts, and EXITING in the end. */
    _Atomic pid_t process;
    atomic_bool takes_events;
    os_semaphore due;
    os_semaphore finished;
} collector = {.lock = CHECKED_MUTEX_INITIALIZER};

enum { EXITING = -1 };

enum urgency { OPTIONAL, AFTER_WAIT, THOROUGH };

static int try_lock(void)
{
    return mutex_lock_within(&collector.lock, TIMER_NS);
}

static int try_wait_until_finished(void)
{
    return semaphore_wait_within(&collector.finished, TIMER_NS);
}

/* A collection on another thread may be stuck on a lock that this one holds, in the driver or in a
 * callback, so it is waited for only while it makes progress. */
static bool await_collection(int (*attempt)(void))
{
    const void *seen = NULL;
    for (unsigned stalls = 0; stalls < PATIENCE; stalls++) {
        int error = attempt();
        if (error != ETIMEDOUT)
            return !error;
        const void *position =
            atomic_load_explicit(&recorder.collection_position, memory_order_relaxed);
        if (position != seen)
            stalls = 0;
        seen = position;
    }
    return false;
}

static void collect(size_t misses, enum urgency urgency)
{
    if (mutex_try_lock(&collector.lock) != 0 &&
        (urgency == OPTIONAL || !await_collection(try_lock)))
        return;
    size_t spent = recorder_settle(misses);
    bool hands_over = urgency == AFTER_WAIT && spent >= LEAST_HANDED_OVER &&
                      spent <= MOST_HANDED_OVER && collector.takes_events && collector.process > 0;
    if (spent && !hands_over)
        recorder_release_spent();
    mutex_unlock(&collector.lock);
    if (hands_over)
        semaphore_post(&collector.due);
}

void recorder_catch_up(void)
{
    collect(MISSES_AFTER_WAIT, AFTER_WAIT);
}

void recorder_let_go(void)
{
    collect(MISSES_AFTER_WAIT, THOROUGH);
}

void recorder_collect_soon(void)
{
    int overdue = MAX_OVERDUE_COLLECTIONS;
    if (collector.process > 0)
        semaphore_read(&collector.due, &overdue);
    if (overdue < MAX_OVERDUE_COLLECTIONS)
        semaphore_post(&collector.due);
    else
        collect(MISSES_IN_BACKGROUND, OPTIONAL);
}

/* This thread reads times so that the threads that enqueue need not. Without its timer, a program
 * that hangs would leave all that it enqueued since its last wait unfinished, so that the command
 * at fault could not be told from the rest. */
static void *collect_until_exit(void *unused)
{
    (void)thread_set_name("cltick");
    for (uint64_t commands_before = 0; collector.process != EXITING;) {
        bool due = semaphore_wait_within(&collector.due, TIMER_NS) == 0;
        while (semaphore_try_wait(&collector.due) == 0)
            continue;
        lock_take(&recorder.lock);
        bool is_calm = recorder.command_count - commands_before < COLLECTION_INTERVAL;
        commands_before = recorder.command_count;
        size_t misses = due ? recorder.collection_interval / 4 : MISSES_IN_BACKGROUND;
        lock_drop(&recorder.lock);
        if (due || is_calm)
            collect(misses, OPTIONAL);
    }
    collect(EVERY_ENTRY, THOROUGH);
    lock_take(&recorder.lock);
    recorder_write_moment(TRACE_EXIT);
    lock_drop(&recorder.lock);
    semaphore_post(&collector.finished);
    return unused;
}

/* Leaves the last collection to the thread, because a signal handler may have called exit while
 * this one held a lock. It never waits for a command. */
static void collect_at_exit(void)
{
    pid_t process = process_id();
    if (!atomic_compare_exchange_strong(&collector.process, &process, EXITING))
        return;
    semaphore_post(&collector.due);
    (void)await_collection(try_wait_until_finished);
}

static void start_thread(void)
{
    semaphore_init(&collector.due);
    semaphore_init(&collector.finished);
    /* Registered after the driver was loaded, so it runs before the driver's own handlers. */
    int error = atexit(collect_at_exit) == 0 ? thread_start(collect_until_exit, NULL) : ENOMEM;
    if (error)
        trace_writer_stop(&recorder.writer, error);
    else
        collector.process = process_id();
}

void recorder_collector_add_queue(const struct recorder_queue *queue)
{
    if (queue->vendor == NVIDIA_VENDOR_ID)
        recorder.collection_interval = NVIDIA_COLLECTION_INTERVAL;
    else if (!recorder.collection_interval)
        recorder.collection_interval = COLLECTION_INTERVAL;
    collector.takes_events = recorder.collection_interval != NVIDIA_COLLECTION_INTERVAL;
    if (!collector.process)
        start_thread();
}

void recorder_collector_forget(void)
{
    collector = (struct collector){.lock = CHECKED_MUTEX_INITIALIZER};
}
