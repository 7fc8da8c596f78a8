#include "runtime/event/call.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/event/doorless.h"
#include "runtime/event/resolve.h"
#include "runtime/event/submit.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_WAIT_LIST = 16 };

/* A call on its way down. */
struct run {
    const struct call *call;
    struct queue *queue; /* NULL if it is not tracked */
    enum need need;
    bool may_be_cancelled;
    /* The caller's wait list, and its `after`. */
    cl_uint wait_count;
    const cl_event *wait_list;
    struct span_set *spans;

    /* The latest step. Its event belongs to the record, if there is one. */
    struct event_record *record;
    cl_event event;
};

bool call_queue_is_tracked(cl_command_queue queue)
{
    return queue_find(queue) != NULL;
}

struct call_outlook call_outlook(cl_command_queue queue)
{
    const struct queue *state = queue_find(queue);
    if (!state)
        return (struct call_outlook){.risk = CALL_RISK_PRESENT};
    enum call_risk risk = !user_events_were_used()                          ? CALL_RISK_NONE
                          : user_events_open > 0 || user_events_have_failed ? CALL_RISK_PRESENT
                                                                            : CALL_RISK_LATENT;
    return (struct call_outlook){risk, state->barriers};
}

static bool has_failed(cl_event event)
{
    cl_int progress = CL_COMPLETE;
    return driver_event_progress(event, &progress) == CL_SUCCESS && progress < CL_COMPLETE;
}

/* Intel's CPU runtime gives a cancelled command the status CL_COMPLETE, and only the wait fails. */
cl_int call_wait(cl_event event)
{
    cl_int status = completion_wait(1, &event);
    if (status == CL_SUCCESS && has_failed(event))
        status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    /* PoCL may still be cancelling it on another thread, and aborts if nobody holds it then. */
    if (status != CL_SUCCESS && driver.clRetainEvent(event) == CL_SUCCESS)
        (void)user_events_park(event);
    return status;
}

void call_release_finished(void)
{
    doorless_release_finished();
    user_events_release_parked();
}

/* Not every driver checks these, and a call must not fail after its first kernel. */
static cl_int check_wait_list(const struct call *call, const struct queue *queue)
{
    if ((call->wait_count == 0) != (call->wait_list == NULL))
        return error_set(CL_INVALID_EVENT_WAIT_LIST,
                         "event_wait_list: is %s, but num_events_in_wait_list is %u",
                         call->wait_list ? "given" : "NULL", call->wait_count);
    cl_context own = queue ? queue->target.context : NULL;
    cl_int status = CL_SUCCESS;
    if (!own && call->wait_count)
        status =
            driver.clGetCommandQueueInfo(call->queue, CL_QUEUE_CONTEXT, sizeof own, &own, NULL);
    if (status != CL_SUCCESS)
        return error_set(status, "queue: cannot be queried (error %d)", status);

    for (cl_uint i = 0; i < call->wait_count; i++) {
        cl_context context = NULL;
        status = call->wait_list[i] ? driver.clGetEventInfo(call->wait_list[i], CL_EVENT_CONTEXT,
                                                            sizeof context, &context, NULL)
                                    : CL_INVALID_EVENT;
        if (status == CL_INVALID_EVENT)
            return error_set(CL_INVALID_EVENT_WAIT_LIST, "event_wait_list[%u]: is not an event", i);
        if (status != CL_SUCCESS)
            return error_set(status, "event_wait_list[%u]: cannot be queried (error %d)", i,
                             status);
        if (context != own)
            return error_set(CL_INVALID_CONTEXT,
                             "event_wait_list[%u]: belongs to another context than the queue", i);
    }
    return CL_SUCCESS;
}

static bool may_be_cancelled(const struct call *call, const struct queue *queue)
{
    if (queue)
        return user_events_endanger(queue->device);
    cl_device_id id = NULL;
    struct timed_device *device = NULL;
    (void)driver.clGetCommandQueueInfo(call->queue, CL_QUEUE_DEVICE, sizeof id, &id, NULL);
    return device_find(id, &device) != CL_SUCCESS || user_events_endanger(device);
}

static void drop_latest(struct run *run)
{
    if (run->record)
        record_release(run->record);
    else if (run->event && run->may_be_cancelled)
        (void)user_events_park(run->event);
    else if (run->event)
        driver.clReleaseEvent(run->event);
    run->record = NULL;
    run->event = NULL;
}

static cl_int explain(cl_int status, const struct call_step *step)
{
    return error_set(status, "the kernel \"%s\" could not be launched (error %d)", step->label,
                     status);
}

static cl_int bind_step(const struct call *call, cl_uint index)
{
    cl_int status = call->bind(call->binder, index);
    if (status != CL_SUCCESS)
        return error_set(status, "the arguments of the kernel \"%s\" could not be set (error %d)",
                         call->steps[index].label, status);
    return status;
}

static cl_int enqueue_step(const struct call *call, const struct call_step *step,
                           cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    const struct call_copy *copy = &step->copy;
    if (step->kernel)
        return driver.clEnqueueNDRangeKernel(call->queue, step->kernel, 1, NULL, &step->global_size,
                                             &step->local_size, wait_count, wait_list, event);
    if (copy->rows == 1)
        return driver.clEnqueueCopyBuffer(call->queue, copy->from.buffer, copy->to.buffer,
                                          copy->from.offset, copy->to.offset, copy->bytes,
                                          wait_count, wait_list, event);
    return driver.clEnqueueCopyBufferRect(
        call->queue, copy->from.buffer, copy->to.buffer, (size_t[]){copy->from.offset, 0, 0},
        (size_t[]){copy->to.offset, 0, 0}, (size_t[]){copy->bytes, copy->rows, 1}, copy->pitch, 0,
        copy->pitch, 0, wait_count, wait_list, event);
}

static cl_int launch_step(struct run *run, cl_uint index)
{
    const struct call *call = run->call;
    const struct call_step *step = &call->steps[index];
    bool last = index + 1 == call->step_count;
    cl_int status = bind_step(call, index);
    if (status != CL_SUCCESS)
        return status;

    cl_event event = NULL;
    bool chains = call->queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    bool needs_event =
        call->step_events || run->may_be_cancelled || (last ? call->event != NULL : chains);
    struct launch launch;
    launch.blocking = CL_FALSE;
    launch.wait_count = run->wait_count;
    launch.wait_list = run->wait_list;
    launch.event = needs_event ? &event : NULL;
    launch.record = NULL;
    /* A later step waits only for the one before it, since Intel's CPU runtime crashes when two
     * events of a kernel's wait list fail. */
    if (chains && index > 0) {
        launch.wait_count = 1;
        launch.wait_list = &run->event;
    }
    if (run->queue)
        status = launch_begin(&launch, run->queue, step->kernel ? COMMAND_KERNEL : COMMAND_TRANSFER,
                              last || run->need == NEED_TIMES ? run->need : NEED_NOTHING);
    if (status != CL_SUCCESS)
        return explain(status, step);
    status = enqueue_step(call, step, launch.wait_count, launch.wait_list, launch.event);
    if (run->queue)
        status = launch_end(&launch, status);
    if (status != CL_SUCCESS)
        return explain(status, step);

    drop_latest(run);
    run->record = launch.record;
    run->event = launch.record ? launch.record->event : event;
    if (run->spans)
        record_add_to_set(run->spans, last ? NULL : run->record, MEMBER_COUNTS | MEMBER_IS_SPAN,
                          step->label);
    if (call->step_events) {
        status = driver.clRetainEvent(run->event);
        if (status != CL_SUCCESS)
            return explain(status, step);
        call->step_events[index] = run->event;
    }
    return CL_SUCCESS;
}

/* If it succeeds, leaves the call's record in `run`, or else its event with the program. */
static cl_int launch_steps(struct run *run)
{
    const struct call *call = run->call;
    cl_int status = CL_SUCCESS;
    if (run->need == NEED_TIMES && call->step_count > 1) {
        run->spans = span_set_create(false);
        if (!run->spans)
            return error_set(CL_OUT_OF_HOST_MEMORY, "no memory for the call's event");
    }
    for (cl_uint i = 0; i < call->step_count && status == CL_SUCCESS; i++)
        status = launch_step(run, i);
    /* PoCL cancels only what is enqueued at that moment, and runs the steps that come later. */
    if (status == CL_SUCCESS && call->step_events && call->step_count > 1 &&
        call_outlook(call->queue).risk == CALL_RISK_PRESENT && has_failed(call->step_events[0]) &&
        !has_failed(run->event))
        status = error_set(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                           "queue: a failed event cancelled the call while it was being enqueued");

    if (status == CL_SUCCESS && run->record) {
        run->record->spans = run->spans;
        run->record->step_label = call->steps[0].label;
        return status;
    }
    if (status == CL_SUCCESS && call->event)
        *call->event = run->event;
    else
        drop_latest(run);
    if (run->spans)
        record_release_set(run->spans);
    return status;
}

static cl_int submit_doorless(struct run *run)
{
    cl_int status = queue_describe(run->call->queue, &run->queue);
    if (status != CL_SUCCESS)
        return error_set(status, "queue: cannot be queried (error %d)", status);
    run->need = NEED_TIMES;
    status = launch_steps(run);
    if (status == CL_SUCCESS) {
        status = doorless_hand_out(run->queue, run->record, run->call->event);
        if (status != CL_SUCCESS)
            error_describe("event: could not be made (error %d)", status);
    }
    queue_release(run->queue);
    return status;
}

static cl_int submit(struct run *run)
{
    const struct call *call = run->call;
    if (!run->queue && call->event && (call->queue_properties & CL_QUEUE_PROFILING_ENABLE))
        return submit_doorless(run);
    if (queue_interception(run->queue) == INTERCEPT_NONE)
        return launch_steps(run);
    struct command command;
    command.what = (struct recorder_command){.wants_event = call->event != NULL,
                                             .wait_count = call->wait_count,
                                             .wait_list = call->wait_list,
                                             .call = call};
    command.name = call->label;
    command.kind = COMMAND_KERNEL;
    command.event = call->event;
    run->need = command_open(&command, run->queue);
    cl_int status = launch_steps(run);
    return command_close(&command, status, run->record);
}

static bool waits_for(const struct call *call, cl_event event)
{
    for (cl_uint i = 0; i < call->wait_count; i++)
        if (call->wait_list[i] == event)
            return true;
    return false;
}

__attribute__((noinline)) static cl_int submit_with_events(const struct call *call,
                                                           struct queue *queue)
{
    struct run run = {
        .call = call, .queue = queue, .wait_count = call->wait_count, .wait_list = call->wait_list};
    cl_int status = check_wait_list(call, run.queue);
    if (status != CL_SUCCESS)
        return status;
    run.may_be_cancelled = may_be_cancelled(call, run.queue);
    if (!call->after || waits_for(call, call->after))
        return submit(&run);

    cl_event short_list[SHORT_WAIT_LIST];
    cl_event *list = call->wait_count < SHORT_WAIT_LIST
                         ? short_list
                         : reallocarray(NULL, (size_t)call->wait_count + 1, sizeof(cl_event));
    if (!list)
        return error_set(CL_OUT_OF_HOST_MEMORY, "event_wait_list: no memory for a copy");
    if (call->wait_count)
        memcpy(list, call->wait_list, call->wait_count * sizeof(cl_event));
    list[run.wait_count++] = call->after;
    run.wait_list = list;
    status = submit(&run);
    if (list != short_list)
        free(list);
    return status;
}

static bool involves_no_event(const struct call *call, const struct queue *queue)
{
    return queue && !call->event && !call->step_events && !call->wait_count && !call->wait_list &&
           queue_interception(queue) != INTERCEPT_ALL && !user_events_endanger(queue->device) &&
           (call->step_count == 1 || !queue->out_of_order);
}

cl_int call_submit(const struct call *call)
{
    struct queue *queue = queue_find(call->queue);
    if (!involves_no_event(call, queue))
        return submit_with_events(call, queue);

    bool may_part_markers = queue_interception(queue) != INTERCEPT_NONE;
    for (cl_uint i = 0; i < call->step_count; i++) {
        cl_int status = bind_step(call, i);
        if (status != CL_SUCCESS)
            return status;
        if (may_part_markers)
            activity_enter(&queue->enqueues);
        status = enqueue_step(call, &call->steps[i], 0, NULL, NULL);
        if (may_part_markers)
            activity_leave(&queue->enqueues);
        if (status != CL_SUCCESS)
            return explain(status, &call->steps[i]);
    }
    return CL_SUCCESS;
}
