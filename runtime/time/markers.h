/* Timing markers: the markers, or tiny copies, that are enqueued next to a command for the sake of
 * their timestamps. The lead goes before it and the trail after it. */
#ifndef CLTICK_RUNTIME_TIME_MARKERS_H
#define CLTICK_RUNTIME_TIME_MARKERS_H

#include "runtime/time/completion.h"
#include "runtime/time/user_events.h"

/* How things stood when the lead was enqueued, to tell whether another thread came between. */
struct bracket {
    uint64_t enqueues_mark;
    uint64_t flushes_mark;
    cl_ulong began;
};

/* The method for a command or timing marker that is being enqueued now. */
static inline unsigned markers_method(const struct queue *queue, enum command_class kind,
                                      cl_uint wait_count)
{
    const struct timed_device *device = queue->device;
    unsigned method = atomic_load_explicit(&device->methods[kind], memory_order_relaxed);
    if (!(device->quirks & (QUIRK_DEFERS_ENQUEUES | QUIRK_QUERIES_BLOCK)))
        return method;
    if ((device->quirks & QUIRK_DEFERS_ENQUEUES) && user_events_open > 0)
        method |= METHOD_QUEUED_MAY_BE_LATE;
    if (kind == COMMAND_MARKER && wait_count && (device->quirks & QUIRK_WAITING_MARKERS_UNTIMED))
        method |= METHOD_LEAD;
    /* Recordings, ranges and timestamp sets ask about commands that may be running. */
    if ((device->quirks & QUIRK_QUERIES_BLOCK) &&
        (kind == COMMAND_MARKER || queue_interception(queue) != INTERCEPT_EVENTS))
        method |= METHOD_CALLBACK;
    return method;
}

/* Whether an enqueue needs more than a record and a reading of the host's clock. */
static inline bool markers_need_slow_path(const struct queue *queue, unsigned method, bool blocking)
{
    return (method & ~(unsigned)(METHOD_CHECK | METHOD_QUEUED_MAY_BE_LATE | METHOD_CALLBACK)) ||
           (device_answers_unprofiled(queue->device) && (blocking || queue_is_host_timed(queue)));
}

/* Call round the enqueue of a command whose method is not 0; the second only if it succeeded. */
void markers_before(struct bracket *bracket, struct event_record *record, cl_uint wait_count,
                    const cl_event *wait_list);
void markers_after(const struct bracket *bracket, struct event_record *record, bool blocking);

#endif
