#include "runtime/event/tables.h"

#include <pthread.h>

struct lock tables_guard;

static void register_handlers(void)
{
    (void)pthread_atfork(tables_lock, tables_unlock, tables_unlock);
}

void tables_guard_against_fork(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
}
