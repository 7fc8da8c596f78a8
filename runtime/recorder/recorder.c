/* Starts the recorder, and writes queues, ranges and pauses. */
#include "runtime/driver.h"
#include "runtime/os/thread.h"
#include "runtime/recorder/python.h"
#include "runtime/recorder/state.h"
#include "runtime/settings.h"

#include <errno.h>
#include <stdlib.h>

enum { DEVICE_NAME_SIZE = 1024 };

/* The parent's other threads may have been changing anything, so the child abandons it all. It
 * joins the recording afresh if it ever uses OpenCL. */
static void reset_in_child(void)
{
    /* Keeps leak checkers quiet in the child. */
    __attribute__((used)) static struct recorder abandoned;
    if (recorder.joined)
        abandoned = recorder;
    recorder = (struct recorder){
        .generation = recorder.generation + 1, .paused = recorder.paused, .path = recorder.path};
    recorder_collector_forget();
}

void recorder_init(const char *path)
{
    if (!path)
        return;
    static os_once once = ONCE_INITIALIZER;
    once_run(&once, python_init);
    lock_take(&recorder.lock);
    if (!recorder.path) {
        recorder.path = path;
        recorder_join();
        int error = threads_at_fork(NULL, NULL, reset_in_child);
        if (error)
            trace_writer_stop(&recorder.writer, error);
        recorder_enabled = !error && recorder.writer.header;
    }
    lock_drop(&recorder.lock);
}

void recorder_define_queue(struct recorder_queue *queue)
{
    queue->generation = recorder.generation;
    queue->number = ++recorder.queue_count;
    queue->busy = false;
    queue->pending.first = NULL;
    uint8_t *at = trace_writer_begin(&recorder.writer, 4, DEVICE_NAME_SIZE);
    if (!at)
        return;
    at = trace_put(at, queue->device_number);
    at = trace_put(at, queue->out_of_order);
    trace_writer_commit(&recorder.writer, TRACE_QUEUE,
                        trace_put(trace_put_text(at, queue->device_name), queue->compute_units));
    recorder_collector_add_queue(queue);
}

struct recorder_queue *recorder_queue_created(cl_device_id device, bool out_of_order)
{
    char name[DEVICE_NAME_SIZE] = "";
    (void)driver.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    cl_uint vendor = 0;
    (void)driver.clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    cl_uint units = 0;
    (void)driver.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    size_t name_size = strlen(name) + 1;
    struct recorder_queue *queue = calloc(1, sizeof *queue + name_size);

    lock_take(&recorder.lock);
    (void)recorder_prepare_thread();
    if (queue) {
        queue->out_of_order = out_of_order;
        queue->device = device;
        queue->vendor = vendor;
        queue->compute_units = units;
        queue->device_number = recorder_device_number(device);
        memcpy(queue->device_name, name, name_size);
        recorder_define_queue(queue);
    } else {
        trace_writer_stop(&recorder.writer, ENOMEM);
    }
    lock_drop(&recorder.lock);
    return queue;
}

void recorder_queue_released(struct recorder_queue *queue)
{
    if (!queue)
        return;
    lock_take(&recorder.lock);
    bool busy = queue->busy && queue->generation == recorder.generation;
    queue->released = true;
    lock_drop(&recorder.lock);
    /* The events that the recorder holds keep the queue and its context alive in the driver. */
    recorder_let_go();
    if (!busy)
        free(queue);
}

/* Ranges are written during a pause too, so that every end finds its beginning. */
static void write_range(struct recorder_queue *queue, enum trace_kind kind, const char *name)
{
    if (!queue)
        return;
    lock_take(&recorder.lock);
    (void)recorder_prepare(queue);
    struct recorder_operation *range = name ? recorder_operation(TRACE_RANGE, 0, name) : NULL;
    uint8_t *at = trace_writer_begin(&recorder.writer, 3, 0);
    if (at) {
        at = trace_writer_put_time(&recorder.writer, at, host_now());
        at = trace_put(at, queue->number);
        trace_writer_commit(&recorder.writer, kind, range ? trace_put(at, range->number) : at);
    }
    lock_drop(&recorder.lock);
}

void recorder_range_begin(struct recorder_queue *queue, const char *name)
{
    write_range(queue, TRACE_RANGE_BEGIN, name);
}

void recorder_range_end(struct recorder_queue *queue)
{
    write_range(queue, TRACE_RANGE_END, NULL);
}

static cl_int set_paused(bool paused)
{
    /* This may come before the program's first OpenCL call. */
    recorder_init(settings_get()->recording);
    if (!recorder_enabled)
        return CL_SUCCESS;
    lock_take(&recorder.lock);
    (void)recorder_prepare_thread();
    if (recorder.paused != paused)
        recorder_write_moment(paused ? TRACE_PAUSE : TRACE_RESUME);
    recorder.paused = paused;
    lock_drop(&recorder.lock);
    return CL_SUCCESS;
}

cl_int cltickPauseRecording(void)
{
    return set_paused(true);
}

cl_int cltickResumeRecording(void)
{
    return set_paused(false);
}
