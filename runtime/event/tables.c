#include "runtime/event/tables.h"

#include "runtime/os/thread.h"

struct lock tables_guard;

static void register_handlers(void)
{
    (void)threads_at_fork(tables_lock, tables_unlock, tables_unlock);
}

void tables_guard_against_fork(void)
{
    static os_once once = ONCE_INITIALIZER;
    once_run(&once, register_handlers);
}
