#include "runtime/event/record.h"

#include "runtime/driver.h"
#include "runtime/event/tables.h"
#include "runtime/time/user_events.h"

#include <stdlib.h>
#include <utlist.h>

/* Freed records are kept for reuse, but not where that would blind a sanitizer. */
#ifdef __SANITIZE_ADDRESS__
enum { MOST_SPARES = 1 };
#else
enum { MOST_SPARES = 4096 };
#endif

/* Guarded by the tables' lock. uthash frees a table that becomes empty, so the head is a record
 * that never leaves. */
static struct event_record *records;
static struct event_record keeper;
static struct event_record *spares[MOST_SPARES];
static size_t spare_count;

__attribute__((noinline)) static struct event_record *allocate(void)
{
    tables_lock();
    if (!records)
        HASH_ADD(hh, records, event, sizeof(cl_event), &keeper);
    bool has_table = records != NULL;
    tables_unlock();
    return has_table ? malloc(sizeof(struct event_record)) : NULL;
}

struct event_record *record_create(struct queue *queue, enum command_class kind, unsigned method)
{
    tables_lock();
    struct event_record *record = spare_count ? spares[--spare_count] : NULL;
    tables_unlock();
    if (!record)
        record = allocate();
    if (!record)
        return NULL;
    record->event = NULL;
    record->device = queue->device;
    record->recorder_id = 0;
    record->step_label = NULL;
    record->spans = NULL;
    atomic_init(&record->references, 1);
    record->program_references = 0;
    record->kind = (unsigned char)kind;
    record->method = (unsigned short)method;
    record->is_hidden = !queue_shows_times(queue);
    record->is_listed = false;
    atomic_init(&record->outcome, OUTCOME_PENDING);
    if (method) {
        queue_retain(queue);
        memset(record->timing, 0, offsetof(struct timing_state, queue));
        record->timing->queue = queue;
    }
    return record;
}

__attribute__((always_inline)) inline void record_list(struct event_record *record)
{
    /* The command is in the queue by now, so this must not fail. If the table cannot grow, the
     * record goes into it as it is. */
    while (!record->is_listed) {
        HASH_ADD(hh, records, event, sizeof(cl_event), record);
        record->is_listed = record->hh.tbl != NULL;
        keeper.hh.tbl->noexpand = !record->is_listed;
    }
}

__attribute__((always_inline)) inline struct event_record *record_find_locked(cl_event event)
{
    struct event_record *record = NULL;
    HASH_FIND(hh, records, &event, sizeof event, record);
    return record == &keeper ? NULL : record;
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

static inline bool keep_as_spare(struct event_record *record)
{
    if (spare_count == MOST_SPARES)
        return false;
    spares[spare_count++] = record;
    return true;
}

inline void record_leave_unseen(struct event_record *record)
{
    struct timing_state *timing = record->timing;
    if (!timing->number)
        return;
    DL_DELETE2(timing->queue->unseen, record, timing->previous, timing->next);
    timing->number = 0;
}

void record_release_set(struct span_set *set)
{
    for (struct member *member = set->first_unfolded; member; member = member->next)
        record_release(member->record);
    span_set_free(set);
}

/* Call under the tables' lock, which it releases. */
__attribute__((noinline)) static cl_int dismantle(struct event_record *record)
{
    if (record->method)
        record_leave_unseen(record);
    tables_unlock();
    cl_event event = record->event;
    bool may_be_cancelled =
        user_events_endanger(record->device) && record->outcome != OUTCOME_TIMED;
    if (record->spans)
        record_release_set(record->spans);
    if (record->method & METHOD_LEAD) {
        record_release(record->timing->lead);
        record_release(record->timing->trail);
    }
    if (record->method)
        queue_release(record->timing->queue);
    tables_lock();
    bool kept = keep_as_spare(record);
    tables_unlock();
    if (!kept)
        free(record);
    if (!event)
        return CL_SUCCESS;
    return may_be_cancelled ? user_events_park(event) : driver.clReleaseEvent(event);
}

/* Drops a reference under the tables' lock, and releases the lock. */
__attribute__((always_inline)) static inline cl_int drop_and_unlock(struct event_record *record)
{
    if (atomic_fetch_sub(&record->references, 1) != 1) {
        tables_unlock();
        return CL_SUCCESS;
    }
    if (record->is_listed)
        HASH_DEL(records, record);
    cl_event event = record->event;
    if (record->method || record->spans || !event || user_events_endanger(record->device) ||
        !keep_as_spare(record))
        return dismantle(record);
    tables_unlock();
    return driver.clReleaseEvent(event);
}

void record_release(struct event_record *record)
{
    if (!record)
        return;
    tables_lock();
    (void)drop_and_unlock(record);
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
    return drop_and_unlock(record);
}

uint64_t record_recorder_id(cl_event event)
{
    tables_lock();
    const struct event_record *record = record_find_locked(event);
    uint64_t id = record ? record->recorder_id : 0;
    tables_unlock();
    return id;
}
