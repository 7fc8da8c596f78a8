/* One enqueue at the driver, with whatever its times will need: a record, timing markers,
 * callbacks. */
#ifndef CLTICK_RUNTIME_EVENT_LAUNCH_H
#define CLTICK_RUNTIME_EVENT_LAUNCH_H

#include "runtime/time/markers.h"

enum need {
    NEED_NOTHING,
    /* A record that is never timed, so that a query about its event can be refused. */
    NEED_RECORD,
    NEED_TIMES
};

struct launch {
    /* The caller fills these in, and passes to the driver what launch_begin has made of them. */
    cl_bool blocking;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;

    /* The caller's after a successful launch_end, if one was needed. It holds the event. */
    struct event_record *record;

    struct queue *queue;
    bool is_slow;
    /* The rest are set only if `is_slow`. */
    bool is_ordered;
    bool is_split;
    cl_event spare_event;
    cl_event *joined_list;
    struct bracket bracket;
};

cl_int launch_begin_slow(struct launch *launch, enum command_class kind, unsigned method,
                         enum need need);
cl_int launch_end_slow(struct launch *launch, cl_int status);

/* Fails only when memory has run out, and has then done nothing. */
static inline cl_int launch_begin(struct launch *launch, struct queue *queue,
                                  enum command_class kind, enum need need)
{
    unsigned method = need == NEED_TIMES ? markers_method(queue, kind, launch->wait_count) : 0;
    launch->queue = queue;
    launch->record = NULL;
    launch->is_slow = markers_need_slow_path(queue, method, launch->blocking);
    if (launch->is_slow)
        return launch_begin_slow(launch, kind, method, need);
    if (need != NEED_NOTHING) {
        launch->record = record_create(queue, kind, method);
        if (!launch->record)
            return CL_OUT_OF_HOST_MEMORY;
        launch->event = &launch->record->event;
    }
    activity_enter(&queue->enqueues);
    if (method)
        completion_note_enqueue(launch->record);
    return CL_SUCCESS;
}

/* Takes the driver's status, and gives the program's. */
static inline cl_int launch_end(struct launch *launch, cl_int status)
{
    if (launch->is_slow) {
        status = launch_end_slow(launch, status);
    } else {
        activity_leave(&launch->queue->enqueues);
        if (launch->record && (launch->record->method & METHOD_CHECK) && status == CL_SUCCESS)
            completion_expect(launch->record);
    }
    if (status != CL_SUCCESS) {
        record_release(launch->record);
        launch->record = NULL;
    }
    return status;
}

/* A marker of cltick's own, which the recorder and open ranges do not see. */
cl_int launch_marker(struct queue *queue, cl_uint wait_count, const cl_event *wait_list,
                     struct event_record **record);

#endif
