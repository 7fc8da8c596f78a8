#ifndef CLTICK_RUNTIME_THREAD_H
#define CLTICK_RUNTIME_THREAD_H

/* Starts a detached thread that takes none of the program's signals. Gives an errno value. */
int thread_start(void *(*function)(void *), void *data);

#endif
