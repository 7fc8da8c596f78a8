#ifndef CLTICK_RUNTIME_OS_THREAD_H
#define CLTICK_RUNTIME_OS_THREAD_H

#include <pthread.h>
#include <sched.h>

typedef pthread_t os_thread;
#define thread_join(thread) pthread_join(thread, NULL)
#define thread_yield sched_yield
#define threads_at_fork pthread_atfork

/* Starts a detached thread that takes none of the program's signals. Gives an errno value. */
int thread_start(void *(*function)(void *), void *data);

/* The same, for a thread that the caller joins. */
int thread_start_joinable(os_thread *thread, void *(*function)(void *), void *data);

#endif
