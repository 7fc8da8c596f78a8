#include "runtime/time/user_events.h"

#include "runtime/driver.h"
#include "runtime/event/tables.h"
#include "runtime/os/clock.h"

#include <stdlib.h>
#include <utlist.h>

/* Parked events are gone through whenever their number has doubled. */
enum { FEWEST_TO_GO_THROUGH = 16 };

struct parked {
    struct parked *next;
    cl_event event;
};

atomic_size_t user_events_open = 1;
atomic_bool user_events_have_failed;
_Atomic cl_ulong user_events_last_set;
static atomic_bool were_used;
static atomic_uint sets_under_way;

/* Guarded by the tables' lock. */
static struct parked *parked;
static size_t parked_count;
static size_t survivor_count;

void user_events_trust_door(void)
{
    static atomic_flag trusted = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&trusted))
        user_events_open--;
}

void user_events_note_created(void)
{
    user_events_open++;
    were_used = true;
}

bool user_events_were_used(void)
{
    return were_used || user_events_open > 0;
}

cl_int user_events_set(cl_event event, cl_int execution_status)
{
    /* Another thread may see a command fail before the driver's call has returned. */
    if (execution_status < 0)
        user_events_have_failed = true;
    user_events_last_set = host_now();
    sets_under_way++;
    cl_int status = driver.clSetUserEventStatus(event, execution_status);
    sets_under_way--;
    if (status != CL_SUCCESS)
        return status;

    /* The event may be older than the door. */
    size_t open = user_events_open;
    while (open > 0 && !atomic_compare_exchange_weak(&user_events_open, &open, open - 1))
        continue;
    if (open <= 1 || execution_status < 0)
        user_events_release_parked();
    return status;
}

cl_int user_events_park(cl_event event)
{
    struct parked *entry = malloc(sizeof *entry);
    if (!entry)
        return driver.clReleaseEvent(event);
    entry->event = event;
    tables_lock();
    LL_PREPEND(parked, entry);
    bool due = ++parked_count >= FEWEST_TO_GO_THROUGH + 2 * survivor_count;
    tables_unlock();
    if (due || user_events_open == 0)
        user_events_release_parked();
    return CL_SUCCESS;
}

static bool is_in_danger(cl_event event)
{
    cl_int progress = CL_COMPLETE;
    (void)driver_event_progress(event, &progress);
    return progress > CL_COMPLETE || (progress < CL_COMPLETE && sets_under_way > 0);
}

void user_events_release_parked(void)
{
    tables_lock();
    struct parked *entry = parked;
    parked = NULL;
    parked_count = survivor_count = 0;
    tables_unlock();

    for (struct parked *next = NULL; entry; entry = next) {
        next = entry->next;
        if (user_events_open > 0 && is_in_danger(entry->event)) {
            tables_lock();
            LL_PREPEND(parked, entry);
            parked_count++;
            survivor_count++;
            tables_unlock();
        } else {
            driver.clReleaseEvent(entry->event);
            free(entry);
        }
    }
}
