/* Events, and the calls that wait for them. */
#include "icd/hooks.h"
#include "runtime/event/resolve.h"
#include "runtime/time/callback.h"
#include "runtime/time/check.h"
#include "runtime/time/completion.h"
#include "runtime/time/user_events.h"

HOOK(cl_int, clGetEventProfilingInfo,
     (cl_event event, cl_profiling_info name, size_t capacity, void *value, size_t *size_ret),
     (event, name, capacity, value, size_ret))
{
    struct event_record *record = record_find(event);
    if (!record)
        return driver.clGetEventProfilingInfo(event, name, capacity, value, size_ret);
    cl_uint which = name - CL_PROFILING_COMMAND_QUEUED;
    if (which >= TIME_COUNT && !record->is_hidden)
        return driver.clGetEventProfilingInfo(event, name, capacity, value, size_ret);
    cl_int status = record_times(record);
    if (status != CL_SUCCESS)
        return status;
    return answer(&record->times.at[which].ns, sizeof(cl_ulong), capacity, value, size_ret);
}

HOOK(cl_int, clGetEventInfo,
     (cl_event event, cl_event_info name, size_t capacity, void *value, size_t *size_ret),
     (event, name, capacity, value, size_ret))
{
    cl_int status = driver.clGetEventInfo(event, name, capacity, value, size_ret);
    cl_int progress = CL_QUEUED;
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && status == CL_SUCCESS && value)
        memcpy(&progress, value, sizeof progress);
    if (progress <= CL_COMPLETE) {
        completion_note_over(1, &event, progress == CL_COMPLETE);
        if (recorder_enabled)
            recorder_catch_up();
    }
    return status;
}

HOOK(cl_int, clRetainEvent, (cl_event event), (event))
{
    return record_retain_event(event);
}

HOOK(cl_int, clReleaseEvent, (cl_event event), (event))
{
    return record_release_event(event);
}

HOOK(cl_int, clSetEventCallback,
     (cl_event event, cl_int moment, event_callback notify, void *user_data),
     (event, moment, notify, user_data))
{
    return callback_register(event, moment, notify, user_data);
}

HOOK(cl_event, clCreateUserEvent, (cl_context context, cl_int *errcode_ret), (context, errcode_ret))
{
    cl_event event = driver.clCreateUserEvent(context, errcode_ret);
    if (event) {
        user_events_note_created();
        check_user_event_created();
    }
    return event;
}

HOOK(cl_int, clSetUserEventStatus, (cl_event event, cl_int execution_status),
     (event, execution_status))
{
    cl_int status = user_events_set(event, execution_status);
    if (status == CL_SUCCESS && execution_status < 0)
        callback_release_dropped();
    return status;
}

HOOK(cl_int, clFlush, (cl_command_queue queue), (queue))
{
    return completion_flush(queue);
}

HOOK(cl_int, clFinish, (cl_command_queue queue), (queue))
{
    struct queue *state = queue_find(queue);
    struct recorder_entry *entry =
        recorder_enabled ? recorder_call_begin(TRACE_FINISH, state ? state->recorder : NULL) : NULL;
    cl_int status = completion_finish(queue, state);
    if (entry)
        recorder_call_end(entry, status);
    if (user_events_have_failed)
        callback_release_dropped();
    return status;
}

HOOK(cl_int, clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
{
    if (!recorder_enabled)
        return completion_wait(count, events);
    struct recorder_entry *entry = recorder_call_begin(TRACE_WAIT_FOR_EVENTS, NULL);
    cl_int status = completion_wait(count, events);
    recorder_call_end(entry, status);
    return status;
}
