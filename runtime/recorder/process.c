/* Joins the recording, and defines the process and its threads in it. */
#include "runtime/os/process.h"
#include "runtime/recorder/state.h"

bool recorder_enabled;
struct recorder recorder = {.generation = 1};
_Thread_local struct recorder_thread recorder_thread;

void recorder_write_moment(enum trace_kind kind)
{
    uint8_t *at = trace_writer_begin(&recorder.writer, 1, 0);
    if (at)
        trace_writer_commit(&recorder.writer, kind,
                            trace_writer_put_time(&recorder.writer, at, host_now()));
}

void recorder_join(void)
{
    struct trace_writer *writer = &recorder.writer;
    recorder.joined = true;
    trace_writer_init(writer, recorder.path, true);
    if (writer->header) {
        recorder.sample = (uint32_t)trace_load(writer->header + HEADER_SAMPLE, 4);
        if (recorder.generation == 1)
            recorder.paused = trace_load(writer->header + HEADER_STARTS_PAUSED, 4) != 0;
    }
    uint8_t *at = trace_writer_begin(writer, 4, trace_text_size(process_name));
    if (!at)
        return;
    at = trace_put(at, (uint64_t)process_id());
    at = trace_put(at, (uint64_t)process_parent_id());
    at = trace_put(at, (uint64_t)(process_rank() + 1));
    trace_writer_commit(writer, TRACE_PROCESS, trace_put_text(at, process_name));
    if (recorder.paused)
        recorder_write_moment(TRACE_PAUSE);
}

void recorder_define_thread(void)
{
    if (!recorder.joined)
        recorder_join();
    recorder_thread.generation = recorder.generation;
    recorder_thread.number = ++recorder.thread_count;
    char name[16] = "";
    (void)thread_get_name(name);
    uint8_t *at = trace_writer_begin(&recorder.writer, 2, sizeof name);
    if (at)
        trace_writer_commit(&recorder.writer, TRACE_THREAD,
                            trace_put_text(trace_put(at, (uint64_t)thread_id()), name));
}
