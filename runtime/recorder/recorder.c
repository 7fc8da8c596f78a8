/* The recorder's process, threads, queues, ranges and pauses. */
#include "runtime/driver.h"
#include "runtime/recorder/state.h"
#include "runtime/settings.h"
#include "runtime/trace/origin.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Room for a record of a few numbers, apart from its texts. */
enum { SMALL_RECORD_SIZE = 8 * TRACE_MAX_NUMBER_SIZE, DEVICE_NAME_SIZE = 1024 };

bool recorder_enabled;
struct recorder recorder = {.generation = 1};
_Thread_local struct recorder_thread recorder_thread;

static const char *recording_path;

/* Gives where the record's fields start, or NULL. */
static uint8_t *begin_record(const char *text)
{
    uint8_t *record =
        trace_writer_reserve(&recorder.writer, SMALL_RECORD_SIZE + trace_text_size(text));
    return record ? record + 1 : NULL;
}

static void write_moment(enum trace_kind kind)
{
    uint8_t *at = begin_record("");
    if (at)
        trace_writer_commit(&recorder.writer, kind,
                            trace_writer_put_time(&recorder.writer, at, trace_now()));
}

static void join(void)
{
    struct trace_writer *writer = &recorder.writer;
    recorder.joined = true;
    trace_writer_init(writer, recording_path);
    if (writer->header) {
        recorder.sample = (uint32_t)trace_load(writer->header + HEADER_SAMPLE, 4);
        if (recorder.generation == 1)
            recorder.paused = trace_load(writer->header + HEADER_STARTS_PAUSED, 4) != 0;
    }
    uint8_t *at = begin_record(program_invocation_short_name);
    if (!at)
        return;
    at = trace_put(at, (uint64_t)getpid());
    at = trace_put(at, (uint64_t)getppid());
    at = trace_put(at, (uint64_t)(trace_rank() + 1));
    trace_writer_commit(writer, TRACE_PROCESS, trace_put_text(at, program_invocation_short_name));
    if (recorder.paused)
        write_moment(TRACE_PAUSE);
}

/* The parent's other threads may have been changing anything, so the child abandons it all. It
 * joins the recording afresh if it ever uses OpenCL. */
static void reset_in_child(void)
{
    /* Keeps leak checkers quiet in the child. */
    __attribute__((used)) static struct recorder abandoned;
    if (recorder.joined)
        abandoned = recorder;
    recorder = (struct recorder){.generation = recorder.generation + 1, .paused = recorder.paused};
    recorder_names_forget();
    recorder_sweeper_forget();
}

void recorder_init(const char *path)
{
    if (!path)
        return;
    lock_take(&recorder.lock);
    if (!recording_path) {
        recording_path = path;
        join();
        int error = pthread_atfork(NULL, NULL, reset_in_child);
        if (error)
            trace_writer_stop(&recorder.writer, error);
        recorder_enabled = !error && recorder.writer.header;
    }
    lock_drop(&recorder.lock);
}

void recorder_note_exit(void)
{
    lock_take(&recorder.lock);
    write_moment(TRACE_EXIT);
    lock_drop(&recorder.lock);
}

static void define_thread(void)
{
    if (!recorder.joined)
        join();
    recorder_thread.generation = recorder.generation;
    recorder_thread.number = ++recorder.thread_count;
    char name[16] = "";
    (void)prctl(PR_GET_NAME, name);
    uint8_t *at = begin_record(name);
    if (at)
        trace_writer_commit(&recorder.writer, TRACE_THREAD,
                            trace_put_text(trace_put(at, (uint64_t)gettid()), name));
}

static void define_queue(struct recorder_queue *queue)
{
    queue->generation = recorder.generation;
    queue->number = ++recorder.queue_count;
    queue->busy = false;
    queue->pending.first = NULL;
    uint8_t *at = begin_record(queue->device_name);
    if (!at)
        return;
    at = trace_put(at, queue->device_number);
    at = trace_put(at, queue->out_of_order);
    trace_writer_commit(&recorder.writer, TRACE_QUEUE, trace_put_text(at, queue->device_name));
    recorder_sweeper_add_queue(queue);
}

uint64_t recorder_define(struct recorder_queue *queue)
{
    if (recorder_thread.generation != recorder.generation)
        define_thread();
    if (queue && queue->generation != recorder.generation)
        define_queue(queue);
    return recorder_thread.number;
}

struct recorder_queue *recorder_queue_created(cl_device_id device, bool out_of_order)
{
    char name[DEVICE_NAME_SIZE] = "";
    (void)driver.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    cl_uint vendor = 0;
    (void)driver.clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    size_t name_size = strlen(name) + 1;
    struct recorder_queue *queue = calloc(1, sizeof *queue + name_size);

    lock_take(&recorder.lock);
    (void)recorder_prepare(NULL);
    if (queue) {
        queue->out_of_order = out_of_order;
        queue->vendor = vendor;
        queue->device_number = recorder_device_number(device);
        memcpy(queue->device_name, name, name_size);
        define_queue(queue);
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
    if (busy)
        recorder_catch_up();
    else
        free(queue);
}

/* Ranges are written during a pause too, so that every end finds its beginning. */
static void write_range(struct recorder_queue *queue, enum trace_kind kind, const char *name)
{
    if (!queue)
        return;
    lock_take(&recorder.lock);
    (void)recorder_prepare(queue);
    struct recorder_operation *range = name ? recorder_label_operation(TRACE_RANGE, name) : NULL;
    uint8_t *at = begin_record("");
    if (at) {
        at = trace_writer_put_time(&recorder.writer, at, trace_now());
        at = trace_put(at, queue->number);
        trace_writer_commit(&recorder.writer, kind, range ? trace_put(at, range->number) : at);
    }
    lock_drop(&recorder.lock);
}

void recorder_range_begin(struct recorder_queue *queue, const char *name)
{
    write_range(queue, TRACE_RANGE_BEGIN, name ? name : "");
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
    (void)recorder_prepare(NULL);
    if (recorder.paused != paused)
        write_moment(paused ? TRACE_PAUSE : TRACE_RESUME);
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
