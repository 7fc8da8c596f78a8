#ifndef CLTICK_RUNTIME_THREAD_H
#define CLTICK_RUNTIME_THREAD_H

#include <pthread.h>

/* Starts a detached thread that takes none of the program's signals. Gives an errno value. */
int thread_start(void *(*function)(void *), void *data);

/* The same, for a thread that the caller joins. */
int thread_start_joinable(pthread_t *thread, void *(*function)(void *), void *data);

#endif
