/* Runs commands. Each is given its start and end as soon as those are settled, so the truth is
 * exact however late this process's threads get to run. Queues run side by side, and so do the
 * commands of an out-of-order one. */
#include "tests/fake_driver/objects.h"

#include <stdlib.h>
#include <time.h>
#include <utlist.h>

enum { MAX_BUSY_QUEUES = 64, DISPATCH_NS = 1000 };

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static cl_command_queue busy_queues[MAX_BUSY_QUEUES];
static struct callback *due_callbacks;
static bool callback_is_running;
static cl_ulong next_end;
static cl_ulong engine_free;

_Thread_local cl_event event_in_callback;

cl_ulong now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (cl_ulong)time.tv_sec * 1000000000 + (cl_ulong)time.tv_nsec;
}

static cl_ulong later(cl_ulong a, cl_ulong b)
{
    return a > b ? a : b;
}

void device_end_locked(cl_event event, cl_int status)
{
    event->status = status;
    LL_CONCAT(due_callbacks, event->callbacks);
    event->callbacks = NULL;
    pthread_cond_broadcast(&changed);
}

static void drop_wait_list(cl_event event)
{
    for (cl_uint i = 0; i < event->wait_count; i++)
        object_release_locked(&((cl_event *)event->object.data)[i]->object);
    event->wait_count = 0;
}

static bool is_ready(cl_event event)
{
    for (cl_uint i = 0; i < event->wait_count; i++) {
        cl_event awaited = ((cl_event *)event->object.data)[i];
        if (awaited->status > CL_COMPLETE && !awaited->has_ended)
            return false;
    }
    return true;
}

static void complete_batch(cl_command_queue queue)
{
    struct fake_truth batch = {.start = queue->ended->truth.start,
                               .end = queue->ended->prev->truth.end};
    cl_event donor = queue->ended;
    while (donor && fake.faults[donor->kind] == FAKE_BORROWED)
        donor = donor->next;
    cl_ulong borrowed = donor ? donor->truth.end : 0;
    cl_event next = queue->ended;
    queue->ended = NULL;
    for (cl_event event = next; event; event = next) {
        next = event->next;
        if (fake.faults[event->kind] != FAKE_BORROWED)
            borrowed = event->truth.end;
        event->batch = batch;
        event->borrowed = borrowed;
        device_end_locked(event, event->is_cancelled ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                                     : CL_COMPLETE);
        object_release_locked(&event->object);
    }
}

static void retire(cl_event event)
{
    cl_command_queue queue = event->queue;
    drop_wait_list(event);
    queue->idle_since = later(queue->idle_since, event->truth.end);
    event->stale = queue->last_kernels[1];
    if (event->kind == FAKE_KERNEL) {
        queue->last_kernels[1] = queue->last_kernels[0];
        queue->last_kernels[0] = event->truth;
    }
    if (!(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        queue->released = event->released = later(queue->released, event->released);
    DL_DELETE(queue->pending, event);
    DL_APPEND(queue->ended, event);
    event->has_ended = true;
    cl_event next = queue->pending;
    if (!fake.completes_in_batches ||
        (queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) || !next ||
        next->submitted != event->submitted || !is_ready(next))
        complete_batch(queue);
}

/* Starts or cancels the command if its wait list allows. */
static void try_to_start(cl_event event, cl_ulong not_before)
{
    cl_ulong ready = later(event->submitted, not_before);
    bool cancelled = false;
    if (!is_ready(event))
        return;
    for (cl_uint i = 0; i < event->wait_count; i++) {
        cl_event awaited = ((cl_event *)event->object.data)[i];
        cancelled |= awaited->status < CL_COMPLETE || awaited->is_cancelled;
        ready = later(ready, awaited->truth.end);
        event->released = later(event->released, awaited->released);
    }
    bool takes_engine = fake.has_one_engine && event->kind != FAKE_MIGRATION;
    event->truth.start = later(ready, takes_engine ? engine_free : 0) + DISPATCH_NS;
    event->truth.end = event->truth.start + (cancelled ? 0 : event->duration_ns);
    if (takes_engine)
        engine_free = event->truth.end;
    event->status = CL_RUNNING;
    event->has_waited = event->wait_count > 0;
    event->is_cancelled = cancelled;
}

/* Gives whether a command ended. */
static bool advance_queue(cl_command_queue queue, cl_ulong time)
{
    bool in_order = !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (cl_event event = queue->pending; event; event = event->next) {
        bool follows_all = in_order || (event->kind >= FAKE_MARKER && !event->wait_count);
        if (event->status == CL_SUBMITTED && (!follows_all || event == queue->pending))
            try_to_start(event, follows_all ? queue->idle_since : queue->barrier_end);
        if (event->status == CL_RUNNING && event->truth.end <= time) {
            if (event->kind == FAKE_BARRIER)
                queue->barrier_end = event->truth.end;
            retire(event);
            return true;
        }
        if (event->status == CL_RUNNING && (!next_end || event->truth.end < next_end))
            next_end = event->truth.end;
        if (in_order || event->kind == FAKE_BARRIER)
            break;
    }
    return false;
}

void device_advance_locked(void)
{
    cl_ulong time = now();
    for (bool ended = true; ended;) {
        ended = false;
        next_end = 0;
        for (size_t i = 0; i < MAX_BUSY_QUEUES; i++) {
            cl_command_queue queue = busy_queues[i];
            while (queue && advance_queue(queue, time))
                ended = true;
            if (queue && !queue->pending) {
                busy_queues[i] = NULL;
                object_release_locked(&queue->object);
            }
        }
    }
}

static void wait_for_change(void)
{
    if (!next_end) {
        pthread_cond_wait(&changed, &lock);
        return;
    }
    struct timespec until = {(time_t)(next_end / 1000000000), (long)(next_end % 1000000000)};
    pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &until);
}

static bool has_callback_to_run(void)
{
    cl_command_queue queue = due_callbacks ? due_callbacks->event->queue : NULL;
    return due_callbacks && !(fake.batches_callbacks && queue && queue->pending);
}

static void *run_device(void *unused)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        device_advance_locked();
        if (!has_callback_to_run()) {
            wait_for_change();
            continue;
        }
        struct callback *callback = due_callbacks;
        due_callbacks = callback->next;
        cl_int status = callback->event->status;
        callback_is_running = true;
        pthread_mutex_unlock(&lock);
        event_in_callback = callback->event;
        callback->function(callback->event, status, callback->user_data);
        pthread_mutex_lock(&lock);
        callback_is_running = false;
        object_release_locked(&callback->event->object);
        free(callback);
        pthread_cond_broadcast(&changed);
    }
    return unused;
}

void device_start_locked(void)
{
    static bool has_thread;
    pthread_t thread;
    if (!has_thread && pthread_create(&thread, NULL, run_device, NULL) == 0) {
        pthread_detach(thread);
        has_thread = true;
    }
}

void device_flush_locked(cl_command_queue queue)
{
    cl_ulong time = now();
    cl_event first = queue->pending;
    for (cl_event event = first ? first->prev : NULL; event && event->status == CL_QUEUED;
         event = event == first ? NULL : event->prev) {
        event->status = CL_SUBMITTED;
        event->submitted = time;
    }
    device_advance_locked();
    pthread_cond_broadcast(&changed);
}

cl_int device_wait_locked(cl_event event)
{
    event->object.references++;
    cl_command_queue queue = event->queue;
    if (queue) {
        device_flush_locked(queue);
        queue->awaited_until = later(queue->awaited_until, event->truth.queued);
        if (queue->waiters++ && fake.completes_in_waits)
            abort();
    }
    for (; event->status > CL_COMPLETE; device_advance_locked())
        wait_for_change();
    if (queue)
        queue->waiters--;
    /* Callbacks that run under the event's lock hold up whoever waits for it. */
    while (fake.status_deadlocks && !event_in_callback && (due_callbacks || callback_is_running))
        wait_for_change();
    cl_int status = event->status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
    object_release_locked(&event->object);
    return status;
}

void fake_settle(void)
{
    pthread_mutex_lock(&lock);
    for (device_advance_locked(); next_end || has_callback_to_run() || callback_is_running;
         device_advance_locked())
        wait_for_change();
    pthread_mutex_unlock(&lock);
}

long fake_objects_left(long count)
{
    fake_settle();
    for (int turn = 0; turn < 20000 && fake.live_objects > count; turn++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return fake.live_objects;
}

static void note_busy(cl_command_queue queue)
{
    size_t slot = 0;
    while (slot < MAX_BUSY_QUEUES && busy_queues[slot])
        slot++;
    if (slot == MAX_BUSY_QUEUES)
        abort();
    busy_queues[slot] = queue;
    queue->object.references++;
}

static cl_int check_wait_list(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list)
{
    if (!object_is(queue, QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!wait_count != !wait_list)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < wait_count; i++) {
        if (!object_is(wait_list[i], EVENT))
            return CL_INVALID_EVENT_WAIT_LIST;
        if ((void *)wait_list[i]->context != queue->object.parent)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

cl_int device_enqueue(cl_command_queue queue, cl_command_type type, enum fake_kind kind,
                      cl_ulong duration_ns, cl_bool blocking, WAITS)
{
    cl_int status = check_wait_list(queue, wait_count, wait_list);
    if (type == fake.fatal_command)
        abort();
    cl_event command = status ? NULL : object_create(EVENT, sizeof *command, queue, &status);
    if (!command)
        return status;
    cl_event *awaited = wait_count ? calloc(wait_count, sizeof(cl_event)) : NULL;
    if (wait_count && !awaited) {
        object_release(command);
        return CL_OUT_OF_HOST_MEMORY;
    }

    pthread_mutex_lock(&lock);
    device_start_locked();
    for (cl_uint i = 0; i < wait_count; i++) {
        awaited[i] = wait_list[i];
        awaited[i]->object.references++;
    }
    *command = (struct _cl_event){.object = command->object,
                                  .context = (cl_context)queue->object.parent,
                                  .queue = queue,
                                  .command_type = type,
                                  .kind = kind,
                                  .status = CL_QUEUED,
                                  .wait_count = wait_count,
                                  .duration_ns = duration_ns,
                                  .truth.queued = now()};
    command->object.data = awaited;
    command->object.references++;
    command->follows_kernel = queue->pending && queue->pending->prev->kind == FAKE_KERNEL;
    if (!queue->pending)
        note_busy(queue);
    DL_APPEND(queue->pending, command);
    fake.commands++;
    if (fake.is_eager)
        device_flush_locked(queue);
    if (blocking)
        status = device_wait_locked(command);
    if (event && status == CL_SUCCESS)
        *event = command;
    else
        object_release_locked(&command->object);
    pthread_mutex_unlock(&lock);
    return status;
}
