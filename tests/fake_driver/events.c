/* Events, waits, and the lies that are told about time. */
#include "tests/fake_driver/objects.h"

#include <stdlib.h>
#include <utlist.h>

#define FIFTY_SEVEN_YEARS 1798905083000000000U

enum { QUEUED, SUBMIT, START, END, COMPLETE, TIME_COUNT };

cl_ulong fake_count_at(cl_ulong host_ns)
{
    static _Atomic cl_ulong started;
    cl_ulong unset = 0;
    atomic_compare_exchange_strong(&started, &unset, host_ns);
    double elapsed = (double)(cl_long)(host_ns - started) * (1 + fake.drift);
    cl_ulong count = (fake.first_count ? fake.first_count : (cl_ulong)1 << 44) +
                     (cl_ulong)(cl_long)(elapsed / (fake.ns_per_count ? fake.ns_per_count : 1));
    if (fake.jump_time && host_ns >= fake.jump_time)
        count += (cl_ulong)fake.jump;
    return fake.wrap_bits ? count & (((cl_ulong)1 << fake.wrap_bits) - 1) : count;
}

struct fake_truth fake_truth_of(cl_event event)
{
    pthread_mutex_lock(&lock);
    struct fake_truth truth = event->truth;
    pthread_mutex_unlock(&lock);
    return truth;
}

static cl_ulong told_time(cl_event event, cl_uint which)
{
    static const cl_ulong placeholders[TIME_COUNT] = {0, 1, 2, 3, 3};
    enum fake_fault fault = fake.faults[event->kind];
    if (fault == FAKE_EARLY_BEHIND_KERNELS)
        fault = event->follows_kernel ? FAKE_EARLY : FAKE_TRUE;
    struct fake_truth truth = fault == FAKE_STALE ? event->stale : event->truth;
    cl_ulong at[TIME_COUNT] = {truth.queued, fault == FAKE_STALE ? truth.queued : event->submitted,
                               truth.start, truth.end, truth.end};
    if (fault == FAKE_PLACEHOLDERS)
        return placeholders[which];
    if (event->status != CL_COMPLETE)
        return fake_count_at(event->truth.queued);
    if (fake.waiting_markers_have_zeros && event->kind == FAKE_MARKER && event->has_waited)
        return 0;
    for (int i = QUEUED; i <= SUBMIT && fake.defers_enqueues; i++)
        at[i] = at[i] && at[i] < event->released ? event->released : at[i];
    if (fault == FAKE_ZEROS || (fault == FAKE_NO_QUEUED && which == QUEUED) || !at[which])
        return 0;
    if (fault == FAKE_START_BEFORE_SUBMIT)
        at[SUBMIT] = truth.end;
    if (fault == FAKE_SLIVER)
        at[START] = truth.end - 200;
    if (fault == FAKE_END_BEFORE_START) {
        at[START] = truth.end;
        at[END] = at[COMPLETE] = truth.start;
    }
    if (fault == FAKE_NO_LENGTH)
        at[START] = truth.end;
    if (fault == FAKE_BATCH) {
        at[START] = event->batch.start;
        at[END] = at[COMPLETE] = event->batch.end;
    }
    if (fault == FAKE_BORROWED && event->borrowed)
        at[START] = at[END] = at[COMPLETE] = event->borrowed;
    if (fault == FAKE_SERVER_CLOCK)
        return fake_count_at(at[which < START ? START : which]) + FIFTY_SEVEN_YEARS;
    bool is_on_host = which <= SUBMIT || (fault == FAKE_BORROWED && !event->borrowed);
    cl_ulong count = fake_count_at(at[fault == FAKE_EARLY ? QUEUED : which] +
                                   (is_on_host ? (cl_ulong)fake.host_stamp_offset_ns : 0));
    return fake.step && !is_on_host ? count - count % fake.step : count;
}

/* The status as the program gets to see it. */
static cl_int shown_status_locked(cl_event event)
{
    device_advance_locked();
    if ((fake.queries_block && event->status == CL_RUNNING) ||
        (fake.status_deadlocks && event->status <= CL_COMPLETE))
        (void)device_wait_locked(event);
    bool is_hidden = fake.completes_in_waits && event->queue && event != event_in_callback &&
                     event->truth.queued > event->queue->awaited_until;
    return is_hidden && event->status <= CL_COMPLETE ? CL_RUNNING : event->status;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, QUESTION)
{
    cl_uint which = name - CL_PROFILING_COMMAND_QUEUED;
    if (which >= (fake.lacks_complete ? COMPLETE : TIME_COUNT))
        return CL_INVALID_VALUE;
    pthread_mutex_lock(&lock);
    cl_int status = shown_status_locked(event);
    bool is_deferred =
        fake.defers_enqueues && (event->status < CL_COMPLETE || event->status > CL_RUNNING);
    bool available =
        event->queue &&
        (fake.always_answers || is_deferred ||
         (status == CL_COMPLETE && (event->queue->properties & CL_QUEUE_PROFILING_ENABLE)));
    cl_ulong time = available ? told_time(event, which) : 0;
    pthread_mutex_unlock(&lock);
    return available ? ANSWER(cl_ulong, time) : CL_PROFILING_INFO_NOT_AVAILABLE;
}

static cl_int get_event_info(cl_event event, cl_event_info name, QUESTION)
{
    if (!object_is(event, EVENT))
        return CL_INVALID_EVENT;
    pthread_mutex_lock(&lock);
    bool wants_status = name == CL_EVENT_COMMAND_EXECUTION_STATUS;
    if (wants_status && fake.status_deadlocks && event_in_callback)
        abort();
    device_advance_locked();
    cl_int status = wants_status ? shown_status_locked(event) : 0;
    struct _cl_event copy = *event;
    pthread_mutex_unlock(&lock);
    switch (name) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        if (fake.status_lags_callbacks && event == event_in_callback)
            return ANSWER(cl_int, CL_RUNNING);
        return ANSWER(cl_int, status);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(cl_command_type, copy.command_type);
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(cl_command_queue, copy.queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(cl_context, copy.context);
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(cl_uint, copy.object.references);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_event create_user_event(cl_context context, cl_int *errcode_ret)
{
    cl_event event = object_create(EVENT, sizeof *event, context, errcode_ret);
    if (event) {
        event->context = context;
        event->command_type = CL_COMMAND_USER;
        event->status = CL_SUBMITTED;
    }
    return event;
}

static cl_int set_user_event_status(cl_event event, cl_int status)
{
    pthread_mutex_lock(&lock);
    event->truth.end = event->released = now();
    device_end_locked(event, status);
    device_advance_locked();
    pthread_mutex_unlock(&lock);
    return CL_SUCCESS;
}

/* Whatever moment is asked for, the callback comes when the command has ended. */
static cl_int set_callback(cl_event event, cl_int moment,
                           void(CL_CALLBACK *function)(cl_event, cl_int, void *), void *user_data)
{
    if (!function || moment < CL_COMPLETE || moment > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    struct callback *callback = must_fail() ? NULL : malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_RESOURCES;
    *callback = (struct callback){NULL, function, user_data, event};
    pthread_mutex_lock(&lock);
    device_start_locked();
    event->object.references++;
    /* OpenCL promises no order among them, so the last goes first. */
    LL_PREPEND(event->callbacks, callback);
    if (event->status <= CL_COMPLETE)
        device_end_locked(event, event->status);
    pthread_mutex_unlock(&lock);
    return CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    if (must_fail())
        return CL_OUT_OF_RESOURCES;
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    for (cl_uint i = 0; i < count; i++) {
        cl_int waited = device_wait_locked(events[i]);
        status = status ? status : waited;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static cl_int flush(cl_command_queue queue)
{
    if (must_fail())
        return CL_OUT_OF_RESOURCES;
    pthread_mutex_lock(&lock);
    device_flush_locked(queue);
    pthread_mutex_unlock(&lock);
    return CL_SUCCESS;
}

static cl_int finish(cl_command_queue queue)
{
    if (must_fail())
        return CL_OUT_OF_RESOURCES;
    pthread_mutex_lock(&lock);
    while (queue->pending)
        (void)device_wait_locked(queue->pending->prev);
    queue->awaited_until = now();
    pthread_mutex_unlock(&lock);
    return CL_SUCCESS;
}

void install_events(void)
{
    dispatch.clGetEventProfilingInfo = get_profiling_info;
    dispatch.clGetEventInfo = get_event_info;
    dispatch.clCreateUserEvent = create_user_event;
    dispatch.clSetUserEventStatus = set_user_event_status;
    dispatch.clSetEventCallback = set_callback;
    dispatch.clWaitForEvents = wait_for_events;
    dispatch.clFlush = flush;
    dispatch.clFinish = finish;
}
