#include "runtime/time/callback.h"

#include "runtime/driver.h"
#include "runtime/event/tables.h"
#include "runtime/time/completion.h"
#include "runtime/time/judge.h"
#include "runtime/time/user_events.h"

#include <stdlib.h>
#include <utlist.h>

struct callback {
    event_callback function;
    void *user_data;
    struct event_record *record;
    /* Under the tables' lock: one for its registration, one until it has run or been dropped. */
    int holders;
    /* In `droppable` if `prev` is not NULL. */
    struct callback *prev;
    struct callback *next;
};

/* Guarded by the tables' lock. */
static struct callback *droppable;
static size_t droppable_count;

static void let_go(struct callback *callback, int holders, bool may_be_dropped)
{
    tables_lock();
    callback->holders -= holders;
    bool last = callback->holders == 0;
    if (last && callback->prev) {
        DL_DELETE(droppable, callback);
        droppable_count--;
    } else if (!last && may_be_dropped) {
        DL_APPEND(droppable, callback);
        droppable_count++;
    }
    tables_unlock();
    if (last) {
        record_release(callback->record);
        free(callback);
    }
}

static void CL_CALLBACK run(cl_event event, cl_int status, void *data)
{
    struct callback *callback = data;
    /* OpenCL runs an event's callbacks in no set order, so ours may be still to come. */
    if (status == CL_COMPLETE && (callback->record->method & METHOD_HOST))
        completion_note_end(callback->record);
    struct running_callback outer = completion_callback;
    completion_callback = (struct running_callback){callback->record, status};
    callback->function(event, status, callback->user_data);
    completion_callback = outer;
    let_go(callback, 1, false);
}

cl_int callback_register(cl_event event, cl_int moment, event_callback function, void *user_data)
{
    struct event_record *record = function && moment == CL_COMPLETE ? record_find(event) : NULL;
    /* Where the status cannot be queried, an untimed command could fail unnoticed, and our wrapper
     * would then hold its record for good. */
    if (!record ||
        ((record->device->quirks & QUIRK_STATUS_DEADLOCKS) && !(record->method & METHOD_HOST)))
        return driver.clSetEventCallback(event, moment, function, user_data);

    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (struct callback){function, user_data, record_retain(record), 2, NULL, NULL};
    bool may_be_dropped = record->device->quirks & QUIRK_CANCEL_DROPS_CALLBACKS;
    cl_int status = driver.clSetEventCallback(event, moment, run, callback);
    let_go(callback, status == CL_SUCCESS ? 1 : 2, may_be_dropped);
    return status;
}

/* Moves the oldest callback to the back, and gives it with a reference to its record. */
static struct callback *take_turn(struct event_record **record)
{
    tables_lock();
    struct callback *callback = droppable;
    if (callback) {
        DL_DELETE(droppable, callback);
        DL_APPEND(droppable, callback);
        *record = record_retain(callback->record);
    }
    tables_unlock();
    return callback;
}

void callback_release_dropped(void)
{
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    if (!user_events_have_failed || atomic_flag_test_and_set(&busy))
        return;
    tables_lock();
    size_t turns = droppable_count;
    tables_unlock();
    for (; turns > 0; turns--) {
        struct event_record *record = NULL;
        struct callback *callback = take_turn(&record);
        if (!callback)
            break;
        if (record_has_failed(record))
            let_go(callback, 1, false);
        record_release(record);
    }
    atomic_flag_clear(&busy);
}
