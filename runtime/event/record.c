#include "runtime/event/record.h"

#include "runtime/driver.h"
#include "runtime/event/cancellation.h"
#include "runtime/event/group.h"
#include "runtime/event/sighting.h"
#include "runtime/event/tables.h"

#include <stdlib.h>

/* Guarded by the tables' lock. uthash frees a table that becomes empty, so the head is a record
 * that never leaves. */
static struct event_record *records;
static struct event_record keeper;
static atomic_bool has_table;

__attribute__((cold)) static bool create_table(void)
{
    tables_lock();
    if (!records)
        HASH_ADD(hh, records, event, sizeof(cl_event), &keeper);
    has_table = records != NULL;
    tables_unlock();
    return has_table;
}

struct event_record *record_create(struct queue *queue, enum command_class kind, unsigned method)
{
    if (!atomic_load_explicit(&has_table, memory_order_acquire) && !create_table())
        return NULL;
    struct event_record *record = malloc(sizeof *record + (method ? sizeof(struct watch) : 0));
    if (!record)
        return NULL;
    record->event = NULL;
    record->device = queue->device;
    record->recorder_id = 0;
    record->step_label = NULL;
    record->group = NULL;
    atomic_init(&record->references, 1);
    record->program_references = 0;
    record->kind = (unsigned char)kind;
    record->method = (unsigned char)method;
    record->is_hidden = !queue_shows_times(queue);
    record->is_listed = false;
    atomic_init(&record->outcome, OUTCOME_PENDING);
    if (method) {
        queue_retain(queue);
        *record->watch = (struct watch){.queue = queue};
    }
    return record;
}

void record_list(struct event_record *record)
{
    /* The command is in the queue by now, so this must not fail. If the table cannot grow, the
     * record goes into it as it is. */
    while (!record->is_listed) {
        HASH_ADD(hh, records, event, sizeof(cl_event), record);
        record->is_listed = record->hh.tbl != NULL;
        records->hh.tbl->noexpand = !record->is_listed;
    }
}

struct event_record *record_find_locked(cl_event event)
{
    struct event_record *record = NULL;
    HASH_FIND(hh, records, &event, sizeof event, record);
    return event ? record : NULL;
}

struct event_record *record_find(cl_event event)
{
    tables_lock();
    struct event_record *record = record_find_locked(event);
    tables_unlock();
    return record;
}

cl_event record_hand_out(struct event_record *record)
{
    cl_event event = record->event;
    tables_lock();
    record->program_references = 1;
    record_list(record);
    tables_unlock();
    return event;
}

/* Drops a reference under the tables' lock. If it was the last, no table leads here any more. */
static inline bool drop_locked(struct event_record *record)
{
    if (atomic_fetch_sub(&record->references, 1) != 1)
        return false;
    if (record->is_listed)
        HASH_DEL(records, record);
    if (record->method)
        sighting_cancel(record);
    return true;
}

__attribute__((noinline)) static void release_parts(struct event_record *record)
{
    if (record->group)
        group_destroy(record->group);
    if (!record->method)
        return;
    if (record->watch->lead)
        event_record_release(record->watch->lead);
    if (record->watch->trail)
        event_record_release(record->watch->trail);
    queue_release(record->watch->queue);
}

static inline cl_int destroy(struct event_record *record)
{
    cl_event event = record->event;
    bool may_be_cancelled =
        cancellation_threatens(record->device) && record->outcome == OUTCOME_PENDING;
    if (record->group || record->method)
        release_parts(record);
    free(record);
    if (!event)
        return CL_SUCCESS;
    return may_be_cancelled ? cancellation_park(event) : driver.clReleaseEvent(event);
}

void event_record_release(struct event_record *record)
{
    /* A record is listed before it is shared, so one that is not needs no lock. */
    bool last = false;
    if (record->is_listed || record->method) {
        tables_lock();
        last = drop_locked(record);
        tables_unlock();
    } else {
        last = atomic_fetch_sub(&record->references, 1) == 1;
    }
    if (last)
        (void)destroy(record);
}

cl_int record_retain_event(cl_event event)
{
    tables_lock();
    struct event_record *record = record_find_locked(event);
    /* A callback may retain an event that the program had already let go of. */
    bool revived = record && record->program_references++ == 0;
    if (revived)
        record_retain(record);
    tables_unlock();
    if (revived)
        return CL_SUCCESS;

    cl_int status = driver.clRetainEvent(event);
    if (status != CL_SUCCESS && record) {
        tables_lock();
        record->program_references--;
        tables_unlock();
    }
    return status;
}

cl_int record_release_event(cl_event event)
{
    tables_lock();
    struct event_record *record = record_find_locked(event);
    if (record && record->program_references == 0) {
        tables_unlock();
        return CL_INVALID_EVENT;
    }
    if (!record || --record->program_references > 0) {
        tables_unlock();
        return driver.clReleaseEvent(event);
    }
    bool last = drop_locked(record);
    tables_unlock();
    return last ? destroy(record) : CL_SUCCESS;
}

uint64_t event_recorder_id(cl_event event)
{
    tables_lock();
    const struct event_record *record = record_find_locked(event);
    uint64_t id = record ? record->recorder_id : 0;
    tables_unlock();
    return id;
}
