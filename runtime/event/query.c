/* What the program may ask about an event's times. */
#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/event/doorless.h"
#include "runtime/event/resolve.h"

/* An event that no door saw enqueued has times only if the table trusts its driver with them. */
static cl_int read_unseen_event(cl_event event, struct times *times)
{
    cl_int status = driver_init();
    if (status != CL_SUCCESS)
        return status;
    cl_context context = NULL;
    status = driver.clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof context, &context, NULL);
    if (status != CL_SUCCESS)
        return error_set(status, "event: the driver does not know it (error %d)", status);

    cl_command_type type = 0;
    struct timed_device *device = NULL;
    (void)driver.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    bool trusted = device_find(driver_first_device(context), &device) == CL_SUCCESS &&
                   !device_answers_unprofiled(device) && !device->methods[class_of_type(type)];
    cl_int progress = CL_QUEUED;
    if (trusted)
        (void)driver_event_progress(event, &progress);
    if (progress == CL_COMPLETE &&
        times_read(event, false, device->resolution_ns, times) == CL_SUCCESS &&
        times->at[TIME_START].ns)
        return CL_SUCCESS;
    return error_set(CL_PROFILING_INFO_NOT_AVAILABLE,
                     trusted ? "event: is not that of a completed command on a profiling queue"
                             : "event: is not on a profiling queue that cltick saw created, and "
                               "the driver's own times for it cannot be trusted");
}

static cl_int find_times(cl_event event, struct event_record **record, struct times *times)
{
    if (!event)
        return error_set(CL_INVALID_EVENT, "event: is NULL");
    *record = record_find(event);
    if (!*record)
        *record = doorless_find(event);
    if (!*record)
        return read_unseen_event(event, times);
    cl_int status = record_times(*record);
    if (status != CL_SUCCESS)
        return record_explain(*record, "event", status);
    *times = (*record)->times;
    return CL_SUCCESS;
}

cl_int cltickGetEventTimes(cl_event event, cltick_event_times *times)
{
    if (!times)
        return error_set(CL_INVALID_VALUE, "times: is NULL");
    struct event_record *record = NULL;
    struct times found;
    cl_int status = find_times(event, &record, &found);
    if (status != CL_SUCCESS)
        return status;
    *times = (cltick_event_times){.queued = found.at[TIME_QUEUED],
                                  .submit = found.at[TIME_SUBMIT],
                                  .start = found.at[TIME_START],
                                  .end = found.at[TIME_END],
                                  .complete = found.at[TIME_COMPLETE]};
    times->busy_ns = record && record->spans ? record->spans->busy.total
                                             : time_minus(times->end.ns, times->start.ns);
    return CL_SUCCESS;
}

static cltick_span span_of(const struct times *times, const char *label)
{
    return (cltick_span){
        .start = times->at[TIME_START], .end = times->at[TIME_END], .label = label};
}

cl_int cltickGetEventSpans(cl_event event, size_t capacity, cltick_span *spans, size_t *count)
{
    struct event_record *record = NULL;
    struct times times;
    cl_int status = find_times(event, &record, &times);
    if (status != CL_SUCCESS)
        return status;
    if (!spans)
        capacity = 0;

    size_t found = 0;
    if (record && record->spans) {
        for (const struct member *span = record->spans->members; span; span = span->next) {
            if (found < capacity)
                spans[found] = span_of(&span->times, span->label);
            found++;
        }
    } else if (record && record->step_label) {
        if (capacity > 0)
            spans[0] = span_of(&times, record->step_label);
        found = 1;
    }
    if (count)
        *count = found;
    return CL_SUCCESS;
}
