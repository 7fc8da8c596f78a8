/* Writes the calls that are recorded once they have returned, and follows the objects that they
 * create. A call gets a record if it is slow, fails, or creates or frees an object. The others only
 * add to their function's totals, which are in the recording at every moment. */
#include "runtime/recorder/table.h"

#define LONGEST_TOTALLED_NS (100 * MICROSECOND)

static struct recorder_operation *operation_of(struct recorder_function *function)
{
    if (function->generation != recorder.generation)
        *function = (struct recorder_function){
            .what = function->what,
            .generation = recorder.generation,
            .operation =
                recorder_operation(TRACE_FUNCTION, function->what.purpose, function->what.name)};
    return function->operation;
}

__attribute__((noinline)) static bool start_totals(struct recorder_function *function)
{
    struct trace_writer *writer = &recorder.writer;
    uint8_t *bytes = trace_writer_reserve(writer, TOTALS_TIME + 2 * TRACE_MAX_NUMBER_SIZE);
    if (!bytes)
        return false;
    uint8_t *at = trace_writer_put_time(writer, bytes + TOTALS_TIME, host_now());
    trace_writer_commit(writer, TRACE_TOTALS, trace_put(at, function->operation->number));
    if (function->chunk)
        trace_chunk_unpin(function->chunk);
    function->chunk = trace_writer_pin(writer);
    function->totals = bytes;
    function->totals_until = writer->last_time + TRACE_TOTALS_PERIOD_NS;
    return true;
}

static void add_to_totals(struct recorder_function *function, uint64_t ended, uint64_t length)
{
    if (ended >= function->totals_until && !start_totals(function))
        return;
    uint8_t *totals = function->totals;
    trace_store(totals + TOTALS_COUNT, 4, trace_load(totals + TOTALS_COUNT, 4) + 1);
    trace_store(totals + TOTALS_SUM, 8, trace_load(totals + TOTALS_SUM, 8) + length);
    if (length > trace_load(totals + TOTALS_LONGEST, 4))
        trace_store(totals + TOTALS_LONGEST, 4, length);
}

/* Gives the call's stack. */
__attribute__((noinline)) static uint32_t write_call(struct recorder_operation *operation,
                                                     const struct recorder_call *call,
                                                     enum trace_change change,
                                                     const struct recorder_object *object)
{
    struct trace_writer *writer = &recorder.writer;
    uint64_t length = call->ended - call->began;
    uint32_t stack = recorder_stack(operation, length);
    uint8_t *bytes = trace_writer_reserve(writer, HOST_CALL_SIZE);
    if (!bytes)
        return 0;
    bytes[RECORD_STATE] = call->status == CL_SUCCESS ? TRACE_DONE : TRACE_FAILED;
    trace_store_span(bytes + RECORD_CALL_SPAN, length);
    trace_store(bytes + RECORD_RESULT, TRACE_STATUS_SIZE, (uint32_t)call->status);
    uint8_t *at = recorder_put_host_call(bytes, stack, host_now(), 0, operation);
    at = trace_put(at, writer->last_time - call->began);
    if (change)
        at = trace_put(trace_put(at, change), object->bytes);
    if (change == TRACE_FREED)
        at = trace_put(trace_put(at, object->creator), object->stack);
    trace_writer_commit(writer, TRACE_HOST_CALL, at);
    return stack;
}

void recorder_returned(struct recorder_function *function, uint64_t began, cl_int status)
{
    uint64_t ended = host_now();
    lock_take(&recorder.lock);
    if (recorder_prepare_thread() && operation_of(function)) {
        if (status == CL_SUCCESS && ended - began <= LONGEST_TOTALLED_NS)
            add_to_totals(function, ended, ended - began);
        else
            (void)write_call(function->operation, &(struct recorder_call){began, ended, status},
                             TRACE_UNCHANGED, NULL);
    }
    lock_drop(&recorder.lock);
}

static void add_object(struct recorder_object object)
{
    struct recorder_node *node =
        object.handle ? table_find_or_add(&recorder.objects, (uintptr_t)object.handle) : NULL;
    if (node)
        node->object = object;
}

void recorder_created(struct recorder_function *function, const struct recorder_call *call,
                      const void *handle, uint64_t bytes)
{
    lock_take(&recorder.lock);
    if (recorder_prepare_thread() && operation_of(function)) {
        struct recorder_object object = {.handle = handle,
                                         .bytes = bytes,
                                         .creator = function->operation->number,
                                         .references = 1};
        object.stack = write_call(function->operation, call,
                                  handle ? TRACE_CREATED : TRACE_UNCHANGED, &object);
        add_object(object);
    }
    lock_drop(&recorder.lock);
}

struct recorder_object recorder_count_reference(const void *handle, int change)
{
    struct recorder_object freed = {0};
    lock_take(&recorder.lock);
    struct recorder_node *node = table_find(recorder.objects, (uintptr_t)handle);
    if (node && (node->object.references += change) == 0) {
        freed = node->object;
        table_remove(&recorder.objects, node);
    }
    lock_drop(&recorder.lock);
    return freed;
}

void recorder_keep(struct recorder_object freed)
{
    freed.references = 1;
    lock_take(&recorder.lock);
    add_object(freed);
    lock_drop(&recorder.lock);
}

void recorder_released(struct recorder_function *function, uint64_t began, cl_int status,
                       struct recorder_object freed)
{
    if (status != CL_SUCCESS)
        recorder_keep(freed);
    if (status != CL_SUCCESS || !freed.creator) {
        recorder_returned(function, began, status);
        return;
    }
    const struct recorder_call call = {began, host_now(), status};
    lock_take(&recorder.lock);
    /* Written during a pause too, or the object would seem to stay. */
    (void)recorder_prepare_thread();
    if (operation_of(function))
        (void)write_call(function->operation, &call, TRACE_FREED, &freed);
    lock_drop(&recorder.lock);
}
