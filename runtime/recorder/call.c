/* Writes the host's waits and builds. */
#include "runtime/recorder/state.h"

struct recorder_entry *recorder_call_begin(enum trace_call kind, struct recorder_queue *queue)
{
    struct trace_writer *writer = &recorder.writer;
    lock_take(&recorder.lock);
    struct trace_function what = trace_call_function(kind);
    struct recorder_operation *function = recorder_prepare(queue) ? recorder.calls[kind] : NULL;
    if (!function && recorder_prepare_thread())
        function = recorder.calls[kind] =
            recorder_operation(TRACE_FUNCTION, what.purpose, what.name);
    uint32_t stack = function ? recorder_stack(function, 0) : 0;
    uint8_t *bytes = function ? trace_writer_reserve(writer, HOST_CALL_SIZE) : NULL;
    /* A wait that is not recorded still settles the commands that were. */
    struct recorder_entry *entry = recorder_entry_create(bytes);
    if (entry) {
        entry->blocks = what.purpose == TRACE_FOR_WAITING;
        entry->operation = function;
        /* Launches that sampling skipped have no event: a clFinish is what shows that they ran. */
        entry->is_listed = queue && recorder.sample > 1;
        if (entry->is_listed)
            recorder_entry_append(queue, entry);
    }
    if (entry && bytes)
        trace_writer_commit(writer, TRACE_HOST_CALL,
                            recorder_put_host_call(bytes, stack, entry->began,
                                                   queue ? queue->number : 0, function));
    lock_drop(&recorder.lock);
    return entry;
}

void recorder_call_end(struct recorder_entry *entry, cl_int status)
{
    if (!entry)
        return;
    bool waited = entry->blocks;
    if (entry->bytes) {
        trace_store(entry->bytes + RECORD_RESULT, TRACE_STATUS_SIZE, (uint32_t)status);
        recorder_entry_returned(entry, status == CL_SUCCESS ? TRACE_DONE : TRACE_FAILED);
    }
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
