#include "runtime/event/range.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/event/launch.h"
#include "runtime/event/resolve.h"

#include <stdlib.h>
#include <string.h>

/* Guarded by its queue's range_lock. */
struct range {
    struct range *outer;
    unsigned depth;
    struct span_set *spans;
    char name[];
};

void range_add_command(struct queue *queue, struct event_record *record, cl_kernel kernel,
                       const char *name)
{
    mutex_lock(&queue->range_lock);
    struct range *range = queue->innermost_range;
    if (range) {
        char *label = kernel && range->spans->span_count < CLTICK_MAX_SPANS
                          ? driver_kernel_name(kernel)
                          : NULL;
        record_add_to_set(range->spans, record, MEMBER_COUNTS | MEMBER_IS_SPAN,
                          label && *label ? label : name);
        free(label);
        for (range = range->outer; range; range = range->outer)
            record_add_to_set(range->spans, record, MEMBER_COUNTS, NULL);
    }
    mutex_unlock(&queue->range_lock);
}

static void destroy(struct range *range)
{
    if (range->spans)
        record_release_set(range->spans);
    free(range);
}

void range_abandon_all(struct queue *queue)
{
    struct range *range = atomic_exchange(&queue->innermost_range, NULL);
    for (struct range *outer = NULL; range; range = outer) {
        outer = range->outer;
        destroy(range);
    }
}

static cl_int refuse_untracked(cl_command_queue queue)
{
    if (!queue)
        return error_set(CL_INVALID_COMMAND_QUEUE, "queue: is NULL");
    return error_set(CL_INVALID_OPERATION,
                     "queue: cltick did not see it created, and so cannot see its commands; link "
                     "with -lcltick before -lOpenCL, or set OPENCL_LAYERS=libcltick.so");
}

cl_int cltickBeginRange(cl_command_queue queue, const char *name)
{
    struct queue *state = queue_find(queue);
    if (!state)
        return refuse_untracked(queue);
    if (!name)
        return error_set(CL_INVALID_VALUE, "name: is NULL");
    size_t name_size = strlen(name) + 1;
    struct range *range = malloc(sizeof *range + name_size);
    struct span_set *spans = range ? span_set_create(state->out_of_order) : NULL;
    if (!spans) {
        free(range);
        return error_set(CL_OUT_OF_HOST_MEMORY, "no memory for a range");
    }
    range->spans = spans;
    memcpy(range->name, name, name_size);

    mutex_lock(&state->range_lock);
    range->outer = state->innermost_range;
    range->depth = range->outer ? range->outer->depth + 1 : 1;
    bool fits = range->depth <= CLTICK_MAX_RANGE_DEPTH;
    if (fits) {
        state->innermost_range = range;
        queue_update_interception(state);
    }
    mutex_unlock(&state->range_lock);
    if (!fits) {
        destroy(range);
        return error_set(CL_OUT_OF_RESOURCES, "queue: already has %d ranges open",
                         CLTICK_MAX_RANGE_DEPTH);
    }
    if (recorder_enabled)
        recorder_range_begin(state->recorder, name);
    return CL_SUCCESS;
}

/* Takes the innermost range off the queue. `marker`, if not NULL, becomes its event. */
static bool close_innermost(struct queue *queue, struct event_record *marker, cl_event *event)
{
    mutex_lock(&queue->range_lock);
    struct range *range = queue->innermost_range;
    if (range && marker) {
        marker->spans = range->spans;
        range->spans = NULL;
        if (event)
            *event = record_hand_out(record_retain(marker));
        if (range->outer && !marker->is_hidden)
            record_add_to_set(range->outer->spans, marker, MEMBER_IS_SPAN, range->name);
    }
    if (range) {
        queue->innermost_range = range->outer;
        queue_update_interception(queue);
    }
    mutex_unlock(&queue->range_lock);
    if (range)
        destroy(range);
    return range != NULL;
}

cl_int cltickEndRange(cl_command_queue queue, cl_event *event)
{
    struct queue *state = queue_find(queue);
    if (!state)
        return refuse_untracked(queue);
    mutex_lock(&state->range_lock);
    unsigned depth = state->innermost_range ? state->innermost_range->depth : 0;
    mutex_unlock(&state->range_lock);

    /* An inner range needs the marker to be a span of the outer one. */
    struct event_record *marker = NULL;
    if ((depth > 0 && event) || (depth > 1 && queue_shows_times(state))) {
        cl_int status = launch_marker(state, 0, NULL, &marker);
        if (status != CL_SUCCESS)
            return error_set(status, "queue: the range's marker could not be enqueued (error %d)",
                             status);
    }
    bool closed = depth > 0 && close_innermost(state, marker, event);
    record_release(marker);
    if (!closed)
        return error_set(CL_INVALID_OPERATION, "queue: has no open range");
    if (recorder_enabled)
        recorder_range_end(state->recorder);
    return CL_SUCCESS;
}
