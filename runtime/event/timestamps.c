#include "runtime/event/timestamps.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/event/launch.h"
#include "runtime/event/resolve.h"

#include <stdlib.h>
#include <utlist.h>

/* A queue, retained, with a marker that may not have been flushed. */
struct unflushed {
    struct unflushed *next;
    struct queue *queue;
};

struct cltick_timestamps_object {
    /* Guards the rest. Recursive, since a driver may run the program's callbacks in an enqueue. */
    os_mutex lock;
    size_t capacity;
    size_t length;
    size_t first_pending; /* no slot before it has a marker without an outcome */
    struct unflushed *unflushed;
    struct slot slots[];
};

static cl_int refuse_null(const char *field)
{
    return error_set(CL_INVALID_VALUE, "%s: is NULL", field);
}

cl_int cltickCreateTimestamps(size_t capacity, cltick_timestamps *set)
{
    if (!set)
        return refuse_null("set");
    if (capacity == 0 || capacity > CLTICK_MAX_TIMESTAMPS)
        return error_set(CL_INVALID_VALUE, "capacity: is %zu, but must be from 1 to %d", capacity,
                         CLTICK_MAX_TIMESTAMPS);
    *set = calloc(1, sizeof **set + capacity * sizeof(struct slot));
    if (!*set)
        return error_set(CL_OUT_OF_HOST_MEMORY, "capacity: no memory for %zu slots", capacity);
    (*set)->lock = (os_mutex)RECURSIVE_MUTEX_INITIALIZER;
    (*set)->capacity = capacity;
    return CL_SUCCESS;
}

static void empty_slots(struct slot *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct event_record *marker = slots[i].marker;
        slots[i] = (struct slot){0};
        record_release(marker);
    }
}

void slots_free(struct slot *slots, size_t count)
{
    empty_slots(slots, count);
    free(slots);
}

static cl_int flush_queues(cltick_timestamps set)
{
    cl_int status = CL_SUCCESS;
    while (set->unflushed) {
        struct unflushed *entry = set->unflushed;
        struct queue *queue = entry->queue;
        set->unflushed = entry->next;
        cl_int flushed = completion_flush_unasked(queue);
        if (flushed != CL_SUCCESS)
            status = error_set(flushed, "set: a queue could not be flushed (error %d)", flushed);
        driver.clReleaseCommandQueue(queue->handle);
        queue_release(queue);
        free(entry);
    }
    return status;
}

cl_int cltickClearTimestamps(cltick_timestamps set)
{
    if (!set)
        return refuse_null("set");
    mutex_lock(&set->lock);
    (void)flush_queues(set);
    empty_slots(set->slots, set->length);
    set->length = set->first_pending = 0;
    mutex_unlock(&set->lock);
    return CL_SUCCESS;
}

cl_int cltickReleaseTimestamps(cltick_timestamps set)
{
    cl_int status = cltickClearTimestamps(set);
    free(set);
    return status;
}

cl_int cltickGetTimestampsLength(cltick_timestamps set, size_t *length)
{
    if (!set || !length)
        return refuse_null(set ? "length" : "set");
    mutex_lock(&set->lock);
    *length = set->length;
    mutex_unlock(&set->lock);
    return CL_SUCCESS;
}

cl_int cltickReserveTimestamps(cltick_timestamps set, size_t count, size_t *first)
{
    if (!set || !first)
        return refuse_null(set ? "first" : "set");
    if (count == 0)
        return error_set(CL_INVALID_VALUE, "count: is 0");
    cl_int status = CL_SUCCESS;
    mutex_lock(&set->lock);
    if (count <= set->capacity - set->length) {
        *first = set->length;
        set->length += count;
    } else {
        status =
            error_set(CL_OUT_OF_RESOURCES,
                      "set: is full: %zu of its %zu slots are reserved and %zu more were asked "
                      "for; clear it, or create a larger one",
                      set->length, set->capacity, count);
    }
    mutex_unlock(&set->lock);
    return status;
}

/* Gives the queue's state, which the set holds until its next flush. */
static cl_int note_unflushed(cltick_timestamps set, cl_command_queue handle, struct queue **queue)
{
    struct unflushed *entry = NULL;
    LL_SEARCH_SCALAR(set->unflushed, entry, queue->handle, handle);
    if (entry) {
        *queue = entry->queue;
        return CL_SUCCESS;
    }
    cl_int status = CL_SUCCESS;
    *queue = queue_find(handle);
    if (*queue)
        queue_retain(*queue);
    else
        status = queue_describe(handle, queue);
    if (status != CL_SUCCESS)
        return status;

    entry = malloc(sizeof *entry);
    status = entry ? driver.clRetainCommandQueue(handle) : CL_OUT_OF_HOST_MEMORY;
    if (status != CL_SUCCESS) {
        queue_release(*queue);
        free(entry);
        return status;
    }
    entry->queue = *queue;
    LL_PREPEND(set->unflushed, entry);
    return CL_SUCCESS;
}

static cl_int write_slot(cl_command_queue handle, cltick_timestamps set, size_t index,
                         cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    if (index >= set->length)
        return error_set(CL_INVALID_VALUE, "slot: %zu is not reserved; the set's length is %zu",
                         index, set->length);
    struct slot *slot = &set->slots[index];
    if (slot->marker || slot->ns)
        return error_set(CL_INVALID_OPERATION,
                         "slot: %zu is already written; clear the set to use it again", index);
    struct queue *queue = NULL;
    cl_int status = note_unflushed(set, handle, &queue);
    if (status != CL_SUCCESS)
        return error_set(status, "queue: cannot be used (error %d)", status);
    if (!queue_shows_times(queue))
        return error_set(CL_INVALID_QUEUE_PROPERTIES,
                         "queue: was created without CL_QUEUE_PROFILING_ENABLE");

    struct event_record *marker = NULL;
    status = launch_marker(queue, wait_count, wait_list, &marker);
    /* With no door the program's release goes straight to the driver. */
    if (status == CL_SUCCESS && event && !queue->door)
        status = driver.clRetainEvent(marker->event);
    if (status != CL_SUCCESS) {
        record_release(marker);
        return error_set(status, "%s: the marker could not be enqueued (error %d)",
                         wait_count || wait_list ? "event_wait_list" : "queue", status);
    }
    if (event)
        *event = queue->door ? record_hand_out(record_retain(marker)) : marker->event;
    slot->marker = marker;
    if (index < set->first_pending)
        set->first_pending = index;
    return CL_SUCCESS;
}

cl_int cltickEnqueueTimestamp(cl_command_queue queue, cltick_timestamps set, size_t slot,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event)
{
    if (!queue)
        return error_set(CL_INVALID_COMMAND_QUEUE, "queue: is NULL");
    if (!set)
        return refuse_null("set");
    if ((num_events_in_wait_list == 0) != (event_wait_list == NULL))
        return error_set(CL_INVALID_EVENT_WAIT_LIST,
                         "event_wait_list: does not go with num_events_in_wait_list");
    cl_int status = driver_init();
    if (status != CL_SUCCESS)
        return status;
    mutex_lock(&set->lock);
    status = write_slot(queue, set, slot, num_events_in_wait_list, event_wait_list, event);
    mutex_unlock(&set->lock);
    return status;
}

cl_int cltickAppendTimestamp(cl_command_queue queue, cltick_timestamps set, size_t *slot,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event)
{
    if (!set)
        return refuse_null("set");
    size_t next = 0;
    mutex_lock(&set->lock);
    cl_int status = cltickReserveTimestamps(set, 1, &next);
    if (status == CL_SUCCESS) {
        status = cltickEnqueueTimestamp(queue, set, next, num_events_in_wait_list, event_wait_list,
                                        event);
        if (status != CL_SUCCESS && set->length == next + 1)
            set->length = next;
    }
    mutex_unlock(&set->lock);
    if (status == CL_SUCCESS && slot)
        *slot = next;
    return status;
}

cl_int cltickResolveTimestamps(cltick_timestamps set, size_t *pending)
{
    if (!set)
        return refuse_null("set");
    mutex_lock(&set->lock);
    bool is_polled = !set->unflushed; /* nothing was written since the last look */
    cl_int status = flush_queues(set);
    size_t count = 0;
    size_t first_pending = set->length;
    for (size_t i = set->first_pending; i < set->length; i++) {
        struct slot *slot = &set->slots[i];
        enum outcome outcome = slot->marker ? record_resolve(slot->marker, false) : OUTCOME_UNTIMED;
        if (outcome == OUTCOME_TIMED) {
            cl_ulong ns = slot->marker->times.at[TIME_END].ns;
            empty_slots(slot, 1);
            slot->ns = ns;
        } else if (outcome < OUTCOME_TIMED && count++ == 0) {
            first_pending = i;
        }
    }
    set->first_pending = first_pending;
    struct event_record *oldest =
        is_polled && count ? record_retain(set->slots[first_pending].marker) : NULL;
    mutex_unlock(&set->lock);
    completion_force(oldest);
    record_release(oldest);
    if (pending)
        *pending = count;
    return status;
}

static cl_int copy_slots(cltick_timestamps set, size_t first, size_t count, struct slot **copy)
{
    if (first > set->length || count > set->length - first)
        return error_set(CL_INVALID_VALUE,
                         "count: %zu slots from %zu on run past the set's length of %zu", count,
                         first, set->length);
    for (size_t i = first; i < first + count; i++) {
        if (!set->slots[i].marker && !set->slots[i].ns)
            return error_set(CL_INVALID_OPERATION, "set: slot %zu has not been written", i);
    }
    cl_int status = flush_queues(set);
    if (status != CL_SUCCESS)
        return status;
    *copy = reallocarray(NULL, count + 1, sizeof **copy);
    if (!*copy)
        return error_set(CL_OUT_OF_HOST_MEMORY, "count: no memory to read %zu slots", count);
    for (size_t i = 0; i < count; i++) {
        (*copy)[i] = set->slots[first + i];
        if ((*copy)[i].marker)
            record_retain((*copy)[i].marker);
    }
    return CL_SUCCESS;
}

cl_int timestamps_copy(cltick_timestamps set, size_t first, size_t count, struct slot **copy)
{
    if (!set)
        return refuse_null("set");
    mutex_lock(&set->lock);
    cl_int status = copy_slots(set, first, count, copy);
    mutex_unlock(&set->lock);
    return status;
}
