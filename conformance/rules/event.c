/* Event lifetimes and callbacks (OpenCL API specification, "Event Objects"). */
#include "conformance/clock.h"
#include "conformance/rig.h"

#include <stdatomic.h>
#include <string.h>

/* Static in each rule, since a faulty driver may call back after the rule has ended. */
struct arrival {
    atomic_int calls;
    cl_event event;
    cl_int status;
    cl_int query;
    cl_ulong end;
};

static void CL_CALLBACK note(cl_event event, cl_int status, void *data)
{
    struct arrival *arrival = data;
    arrival->event = event;
    arrival->status = status;
    if (status == CL_COMPLETE)
        arrival->query = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                                 sizeof arrival->end, &arrival->end, NULL);
    arrival->calls++;
}

/* Callbacks may run after the wait has returned. */
static void require_one_call(struct arrival *arrival, cl_event event, cl_int status)
{
    for (int wait = 0; wait < 10000 && !arrival->calls; wait++)
        host_sleep(MS);
    host_sleep(5 * MS);
    REQUIRE(arrival->calls == 1, "the callback was called %d times", arrival->calls);
    REQUIRE(arrival->event == event, "the callback got another event");
    REQUIRE(arrival->status <= status && arrival->status >= CL_COMPLETE,
            "the callback for status %d got %d", status, arrival->status);
}

static void callbacks(void)
{
    static struct arrival arrivals[4];
    const cl_int statuses[] = {CL_COMPLETE, CL_COMPLETE, CL_RUNNING, CL_SUBMITTED};
    cl_event gate = rig_user_event();
    cl_event event = rig_launch(rig_queue(CL_QUEUE_PROFILING_ENABLE), 1, gate);
    for (size_t i = 0; i < 4; i++)
        REQUIRE_SUCCESS(clSetEventCallback(event, statuses[i], note, &arrivals[i]));
    REQUIRE(!arrivals[0].calls, "a callback ran before its command");
    REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_wait(event);
    for (size_t i = 0; i < 4; i++)
        require_one_call(&arrivals[i], event, statuses[i]);
}

static void late_callback(void)
{
    static struct arrival arrival;
    cl_event event = rig_launch(rig_queue(CL_QUEUE_PROFILING_ENABLE), 1, NULL);
    rig_wait(event);
    REQUIRE_SUCCESS(clSetEventCallback(event, CL_COMPLETE, note, &arrival));
    require_one_call(&arrival, event, CL_COMPLETE);
}

static void times_in_callback(void)
{
    static struct arrival arrival;
    cl_event gate = rig_user_event();
    cl_event event = rig_launch(rig_queue(CL_QUEUE_PROFILING_ENABLE), rig_busy_size(2), gate);
    REQUIRE_SUCCESS(clSetEventCallback(event, CL_COMPLETE, note, &arrival));
    REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_wait(event);
    require_one_call(&arrival, event, CL_COMPLETE);
    rule_require_status(arrival.query, CL_SUCCESS, "the query inside the callback");
    REQUIRE(arrival.end == times_of(event).end, "END differs inside the callback and after it");
}

static void callback_after_release(void)
{
    static struct arrival arrival;
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = rig_user_event();
    cl_event before = rig_launch(queue, 1, gate);
    cl_event event = NULL;
    REQUIRE_SUCCESS(
        clEnqueueFillBuffer(queue, rig_buffer(4, NULL), &(cl_uint){0}, 4, 0, 4, 0, NULL, &event));
    REQUIRE_SUCCESS(clSetEventCallback(event, CL_COMPLETE, note, &arrival));
    REQUIRE_SUCCESS(clReleaseEvent(event));
    cl_event after = rig_launch(queue, 1, NULL);
    REQUIRE_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_wait(after);
    require_one_call(&arrival, event, CL_COMPLETE);
    if (arrival.query == CL_INVALID_EVENT)
        return; /* a driver may take a released handle for dead, even here */
    rule_require_status(arrival.query, CL_SUCCESS, "the query inside the callback");
    require_order(times_of(before).end, arrival.end, "it ends before the previous command");
    require_order(arrival.end, times_of(after).start, "it ends after the next command starts");
}

static void bad_callback(void)
{
    static struct arrival arrival;
    cl_event event = rig_launch(rig_queue(CL_QUEUE_PROFILING_ENABLE), 1, NULL);
    REQUIRE_STATUS(clSetEventCallback(NULL, CL_COMPLETE, note, &arrival), CL_INVALID_EVENT);
    REQUIRE_STATUS(clSetEventCallback(event, CL_COMPLETE, NULL, NULL), CL_INVALID_VALUE);
    REQUIRE_STATUS(clSetEventCallback(event, CL_QUEUED, note, &arrival), CL_INVALID_VALUE);
}

static void require_identity(cl_event event, cl_command_queue queue, cl_command_type wanted)
{
    cl_command_type type = 0;
    cl_command_queue owner = NULL;
    REQUIRE_SUCCESS(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    REQUIRE_SUCCESS(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL));
    REQUIRE(type == wanted, "the event's command type is 0x%x, not 0x%x", type, wanted);
    REQUIRE(owner == queue, "the event names another queue");
}

static void identity(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event *read = rig_event_slot();
    cl_event *barrier = rig_event_slot();
    require_identity(rig_launch(queue, 1, NULL), queue, CL_COMMAND_NDRANGE_KERNEL);
    REQUIRE_SUCCESS(clEnqueueBarrierWithWaitList(queue, 0, NULL, barrier));
    require_identity(*barrier, queue, CL_COMMAND_BARRIER);
    REQUIRE_SUCCESS(
        clEnqueueReadBuffer(queue, rig_buffer(1, NULL), CL_TRUE, 0, 1, &(char){0}, 0, NULL, read));
    require_identity(*read, queue, CL_COMMAND_READ_BUFFER);
}

static void retained(void)
{
    cl_event event = rig_launch(rig_queue(CL_QUEUE_PROFILING_ENABLE), 1, NULL);
    REQUIRE_SUCCESS(clRetainEvent(event));
    rig_wait(event);
    struct times first = times_of(event);
    REQUIRE_SUCCESS(clReleaseEvent(event));
    struct times second = times_of(event);
    REQUIRE(memcmp(&first, &second, sizeof first) == 0, "the times changed");
}

static void outlives_queue(void)
{
    cl_command_queue queue =
        clCreateCommandQueue(rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    size_t work = rig_busy_size(10);
    for (int attempt = 0;; attempt++) {
        cl_long begin = host_now();
        cl_event event = rig_launch(queue, work, NULL);
        rig_wait(event);
        cl_long taken = host_now() - begin;
        REQUIRE_SUCCESS(clReleaseCommandQueue(queue));
        struct times times = times_of(event);
        if (fills_interval(elapsed(times.start, times.end), taken, attempt, "END - START"))
            return;
        queue = clCreateCommandQueue(rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    }
}

static void reused_handles(void)
{
    cl_command_queue queues[] = {rig_queue(CL_QUEUE_PROFILING_ENABLE), rig_queue(0)};
    cl_mem buffer = rig_buffer(4, NULL);
    cl_ulong latest = 0;
    for (size_t i = 0; i < 300; i++) {
        cl_event event = NULL;
        REQUIRE_SUCCESS(clEnqueueFillBuffer(queues[i % 3 == 2], buffer, &(cl_uint){0}, 4, 0, 4, 0,
                                            NULL, &event));
        rig_wait(event);
        if (i % 3 == 2) {
            REQUIRE_STATUS(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, NULL),
                           CL_PROFILING_INFO_NOT_AVAILABLE);
        } else {
            struct times times = times_of(event);
            REQUIRE(times.end > latest, "event %zu has the END of an earlier one", i);
            latest = times.end;
        }
        REQUIRE_SUCCESS(clReleaseEvent(event));
    }
}

static void polled(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event event = rig_launch(queue, rig_busy_size(5), NULL);
    REQUIRE_SUCCESS(clFlush(queue));
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE;) {
        cl_int next = rig_status(event);
        REQUIRE(next <= status && next >= CL_COMPLETE, "the status went from %d to %d", status,
                next);
        status = next;
    }
    times_of(event);
}

static void failed_enqueue(void)
{
    cl_command_queue queue = rig_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = rig_buffer(4, NULL);
    cl_ulong value = 0;
    REQUIRE_STATUS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL,
                                       rig_event_slot()),
                   CL_INVALID_VALUE);
    REQUIRE_STATUS(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 1, NULL, rig_event_slot()),
        CL_INVALID_EVENT_WAIT_LIST);
    cl_event event = rig_launch(queue, 1, NULL);
    rig_wait(event);
    times_of(event);
}

static const struct rule rules[] = {
    RULE(callbacks, "each callback is called once, with its event and status"),
    RULE(late_callback, "a callback set on a finished event is still called"),
    RULE(times_in_callback, "a completion callback can read the final times"),
    RULE(callback_after_release, "releasing an event cancels neither its command nor its callback"),
    RULE(bad_callback, "bad arguments to clSetEventCallback are refused"),
    RULE(identity, "an event is its own command's, not that of a marker that timed it"),
    RULE(retained, "an event keeps its times until its last release"),
    RULE(outlives_queue, "an event keeps true times after its queue is released"),
    RULE(reused_handles, "a new event never shows a released one's times"),
    RULE(polled, "the status only moves forward, and times are ready when it is complete"),
    RULE(failed_enqueue, "a refused enqueue gives its error and harms no later command"),
};
DEFINE_RULE_GROUP(event, rules);
