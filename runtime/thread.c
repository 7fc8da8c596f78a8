#include "runtime/thread.h"

#include <pthread.h>
#include <signal.h>

int thread_start(void *(*function)(void *), void *data)
{
    sigset_t all;
    sigset_t saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, function, data);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    if (!error)
        pthread_detach(thread);
    return error;
}
