#include "runtime/event/cancellation.h"

#include "runtime/driver.h"
#include "runtime/event/tables.h"

#include <stdlib.h>
#include <utlist.h>

/* Parked events are gone through whenever their number has doubled. */
enum { FEWEST_TO_GO_THROUGH = 16 };

struct parked {
    struct parked *next;
    cl_event event;
};

atomic_size_t cancellation_open_user_events = 1;
static atomic_bool has_happened;

/* Guarded by the tables' lock. */
static struct parked *parked;
static size_t parked_count;
static size_t survivor_count;

void cancellation_trust_door(void)
{
    static atomic_flag trusted = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&trusted))
        cancellation_open_user_events--;
}

void cancellation_user_event_created(void)
{
    cancellation_open_user_events++;
}

void cancellation_user_event_set(cl_int execution_status)
{
    if (execution_status < 0)
        has_happened = true;
    /* The event may be older than the door. */
    size_t open = cancellation_open_user_events;
    while (open > 0 &&
           !atomic_compare_exchange_weak(&cancellation_open_user_events, &open, open - 1))
        continue;
    if (open <= 1)
        cancellation_release_parked();
}

bool cancellation_has_happened(void)
{
    return has_happened;
}

cl_int cancellation_park(cl_event event)
{
    struct parked *entry = malloc(sizeof *entry);
    if (!entry)
        return driver.clReleaseEvent(event);
    entry->event = event;
    tables_lock();
    LL_PREPEND(parked, entry);
    bool due = ++parked_count >= FEWEST_TO_GO_THROUGH + 2 * survivor_count;
    tables_unlock();
    if (due || cancellation_open_user_events == 0)
        cancellation_release_parked();
    return CL_SUCCESS;
}

static bool is_pending(cl_event event)
{
    cl_int progress = CL_COMPLETE;
    (void)driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress,
                                &progress, NULL);
    return progress > CL_COMPLETE;
}

void cancellation_release_parked(void)
{
    tables_lock();
    struct parked *entry = parked;
    parked = NULL;
    parked_count = survivor_count = 0;
    tables_unlock();

    for (struct parked *next = NULL; entry; entry = next) {
        next = entry->next;
        if (cancellation_open_user_events > 0 && is_pending(entry->event)) {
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
