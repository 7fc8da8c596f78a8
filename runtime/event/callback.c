#include "runtime/event/callback.h"

#include "runtime/driver.h"
#include "runtime/event/resolve.h"
#include "runtime/event/sighting.h"
#include "runtime/event/tables.h"
#include "runtime/event/user_events.h"

#include <stdlib.h>
#include <utlist.h>

struct callback {
    event_callback function;
    void *user_data;
    struct event_record *record;
    /* In `droppable` if `prev` is not NULL. */
    struct callback *prev;
    struct callback *next;
};

/* Guarded by the tables' lock. */
static struct callback *droppable;
static size_t droppable_count;

static _Thread_local unsigned depth;

bool callback_is_running(void)
{
    return depth > 0;
}

static void unlist(struct callback *callback)
{
    if (!callback->prev)
        return;
    DL_DELETE(droppable, callback);
    droppable_count--;
    callback->prev = NULL;
}

static void destroy(struct callback *callback)
{
    tables_lock();
    unlist(callback);
    tables_unlock();
    event_record_release(callback->record);
    free(callback);
}

static void CL_CALLBACK run(cl_event event, cl_int status, void *data)
{
    struct callback *callback = data;
    /* OpenCL runs an event's callbacks in no set order, so ours may be still to come. */
    if (status == CL_COMPLETE && (callback->record->method & METHOD_HOST))
        sighting_note_end(callback->record);
    depth++;
    callback->function(event, status, callback->user_data);
    depth--;
    destroy(callback);
}

cl_int callback_register(cl_event event, cl_int moment, event_callback function, void *user_data)
{
    struct event_record *record = function && moment == CL_COMPLETE ? record_find(event) : NULL;
    if (!record)
        return driver.clSetEventCallback(event, moment, function, user_data);

    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (struct callback){function, user_data, record_retain(record), NULL, NULL};
    /* A callback on a command that has already failed runs at once, so that one is not dropped. */
    if ((record->device->quirks & QUIRK_CANCEL_DROPS_CALLBACKS) &&
        !(user_events_have_failed() && record_has_failed(record))) {
        tables_lock();
        DL_APPEND(droppable, callback);
        droppable_count++;
        tables_unlock();
    }
    cl_int status = driver.clSetEventCallback(event, moment, run, callback);
    if (status != CL_SUCCESS)
        destroy(callback);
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
    if (!user_events_have_failed() || atomic_flag_test_and_set(&busy))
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
            destroy(callback);
        event_record_release(record);
    }
    atomic_flag_clear(&busy);
}
