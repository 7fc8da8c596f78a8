#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/event/doorless.h"

#include "runtime/driver.h"
#include "runtime/event/resolve.h"
#include "runtime/time/completion.h"
#include "runtime/time/user_events.h"

#include <stdlib.h>

/* No door sees a release, so the entries are gone through whenever their number has doubled. */
enum { FEWEST_TO_GO_THROUGH = 16 };

struct entry {
    cl_event event; /* held, by the record if there is no twin */
    struct event_record *record;
    cl_command_queue queue;
    cl_context context;
    cl_command_queue twin; /* held */
    UT_hash_handle hh;
};

/* Recursive, since a driver may run the program's callbacks inside a release. */
static os_mutex lock = RECURSIVE_MUTEX_INITIALIZER;
static struct entry *entries;
static size_t survivor_count;

static void release_event(const struct entry *entry, cl_event event)
{
    (void)(user_events_endanger(entry->record->device) ? user_events_park(event)
                                                       : driver.clReleaseEvent(event));
}

static void destroy(struct entry *entry)
{
    if (entry->twin && entry->event)
        release_event(entry, entry->event);
    if (entry->twin)
        driver.clReleaseCommandQueue(entry->twin);
    record_release(entry->record);
    free(entry);
}

void doorless_release_finished(void)
{
    struct entry *entry = NULL;
    struct entry *next = NULL;
    mutex_lock(&lock);
    HASH_ITER(hh, entries, entry, next)
    {
        cl_uint references = 0;
        (void)driver.clGetEventInfo(entry->event, CL_EVENT_REFERENCE_COUNT, sizeof references,
                                    &references, NULL);
        if (references == 1 && record_resolve(entry->record, false) >= OUTCOME_TIMED) {
            HASH_DEL(entries, entry);
            destroy(entry);
        }
    }
    survivor_count = HASH_COUNT(entries);
    mutex_unlock(&lock);
}

/* Calls share a twin only where they end in order anyway. */
static cl_command_queue find_twin(const struct queue *queue, cl_int *status)
{
    cl_command_queue twin = NULL;
    mutex_lock(&lock);
    struct entry *entry = entries && !queue->out_of_order
                              ? ELMT_FROM_HH(entries->hh.tbl, entries->hh.tbl->tail)
                              : NULL;
    for (; entry && !twin; entry = entry->hh.prev) {
        if (entry->twin && entry->queue == queue->handle &&
            entry->context == queue->target.context &&
            driver.clRetainCommandQueue(entry->twin) == CL_SUCCESS)
            twin = entry->twin;
    }
    mutex_unlock(&lock);
    return twin ? twin
                : driver.clCreateCommandQueue(queue->target.context, queue->target.device, 0,
                                              status);
}

/* The queue is flushed, since a wait for the marker flushes only the twin. A second marker, back on
 * the queue, makes a clFinish there wait for the first. */
static cl_int enqueue_on_twin(const struct queue *queue, struct entry *entry)
{
    cl_int status = completion_flush(queue->handle);
    if (status == CL_SUCCESS)
        entry->twin = find_twin(queue, &status);
    if (status == CL_SUCCESS)
        status = driver.clEnqueueMarkerWithWaitList(entry->twin, 1, &entry->record->event,
                                                    &entry->event);
    if (status == CL_SUCCESS)
        status = completion_flush(entry->twin);
    cl_event join = NULL;
    if (status == CL_SUCCESS)
        status = driver.clEnqueueMarkerWithWaitList(queue->handle, 1, &entry->event, &join);
    if (join)
        release_event(entry, join);
    return status;
}

cl_int doorless_hand_out(struct queue *queue, struct event_record *record, cl_event *event)
{
    struct entry *entry = malloc(sizeof *entry);
    if (!entry) {
        record_release(record);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *entry = (struct entry){.event = record->spans ? NULL : record->event,
                            .record = record,
                            .queue = queue->handle,
                            .context = queue->target.context};
    cl_int status = record->spans ? enqueue_on_twin(queue, entry) : CL_SUCCESS;
    if (status == CL_SUCCESS)
        status = driver.clRetainEvent(entry->event);
    if (status != CL_SUCCESS) {
        destroy(entry);
        return status;
    }
    mutex_lock(&lock);
    if (HASH_COUNT(entries) >= FEWEST_TO_GO_THROUGH + 2 * survivor_count)
        doorless_release_finished();
    HASH_ADD(hh, entries, event, sizeof(cl_event), entry);
    mutex_unlock(&lock);
    if (entry->hh.tbl) {
        *event = entry->event;
        return CL_SUCCESS;
    }
    driver.clReleaseEvent(entry->event);
    destroy(entry);
    return CL_OUT_OF_HOST_MEMORY;
}

struct event_record *doorless_find(cl_event event)
{
    struct entry *entry = NULL;
    mutex_lock(&lock);
    HASH_FIND(hh, entries, &event, sizeof event, entry);
    mutex_unlock(&lock);
    return entry ? entry->record : NULL;
}
