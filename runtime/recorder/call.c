/* Writes the host's waits and builds. */
#include "runtime/recorder/state.h"

enum { HOST_CALL_SIZE = RECORD_RESULT + 3 * TRACE_MAX_NUMBER_SIZE };

struct recorder_entry *recorder_call_begin(enum trace_call kind, struct recorder_queue *queue)
{
    struct trace_writer *writer = &recorder.writer;
    lock_take(&recorder.lock);
    uint64_t thread = recorder_prepare(queue);
    uint8_t *bytes = thread ? trace_writer_reserve(writer, HOST_CALL_SIZE) : NULL;
    /* A wait that is not recorded still settles the commands that were. */
    struct recorder_entry *entry = recorder_entry_create(bytes);
    if (entry) {
        entry->blocks = kind == TRACE_FINISH || kind == TRACE_WAIT_FOR_EVENTS;
        /* Launches that sampling skipped have no event: a clFinish is what shows that they ran. */
        entry->is_listed = queue && recorder.sample > 1;
        if (entry->is_listed)
            recorder_entry_append(queue, entry);
    }
    if (entry && bytes) {
        uint8_t *at = trace_writer_put_time(writer, bytes + RECORD_RESULT, entry->began);
        at = trace_put(at, thread);
        at = trace_put(at, (queue ? queue->number : 0) << HOST_CALL_KIND_BITS | kind);
        trace_writer_commit(writer, TRACE_HOST_CALL, at);
    }
    lock_drop(&recorder.lock);
    return entry;
}

void recorder_call_end(struct recorder_entry *entry, cl_int status)
{
    if (!entry)
        return;
    bool waited = entry->blocks;
    if (entry->bytes)
        recorder_entry_returned(entry, status == CL_SUCCESS ? TRACE_DONE : TRACE_FAILED);
    if (entry->is_listed) {
        atomic_store_explicit(&entry->phase, status == CL_SUCCESS ? ENTRY_FINISH : ENTRY_SETTLED,
                              memory_order_release);
    } else {
        lock_take(&recorder.lock);
        recorder_entry_destroy(entry);
        lock_drop(&recorder.lock);
    }
    if (waited)
        recorder_catch_up();
}
