#include "runtime/os/thread.h"

#include <signal.h>

int thread_start_joinable(pthread_t *thread, void *(*function)(void *), void *data)
{
    sigset_t all;
    sigset_t saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    int error = pthread_create(thread, NULL, function, data);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return error;
}

int thread_start(void *(*function)(void *), void *data)
{
    pthread_t thread;
    int error = thread_start_joinable(&thread, function, data);
    if (!error)
        pthread_detach(thread);
    return error;
}
