/* Writes each command at its enqueue, and picks the launches that sampling times. */
#include "runtime/event/call.h"
#include "runtime/event/record.h"
#include "runtime/recorder/state.h"

/* A kernel is hot, and so sampled, after this many launches. */
enum { LAUNCHES_BEFORE_SAMPLING = 32 };

enum {
    MAX_FOLLOWERS = 1024,
    MAX_DIMENSIONS = 3,
    COMMAND_SIZE = RECORD_RESULT + TRACE_TIMES_SIZE + 16 * TRACE_MAX_NUMBER_SIZE,
    STEP_SIZE = TRACE_TIMES_SIZE + 3 * TRACE_MAX_NUMBER_SIZE
};

enum choice { ALWAYS_TIMED, SAMPLED, SKIPPED };

/* One launch in each block of N, at a random place, so that no rhythm of the program's can fall in
 * step with the sampling. */
static enum choice choose(struct recorder_operation *kernel)
{
    if (++kernel->launches <= LAUNCHES_BEFORE_SAMPLING)
        return ALWAYS_TIMED;
    if (kernel->place_in_block == 0)
        kernel->chosen_place = recorder_random() % recorder.sample;
    bool chosen = kernel->place_in_block == kernel->chosen_place;
    if (++kernel->place_in_block == recorder.sample)
        kernel->place_in_block = 0;
    return chosen ? SAMPLED : SKIPPED;
}

/* A skipped launch goes without an event only if a later command will soon show that it ran. */
static bool can_follow(const struct recorder_queue *queue, const struct recorder_command *command)
{
    return !command->wants_event && !command->wait_count && !queue->out_of_order &&
           !queue->saw_failure && queue->followers < MAX_FOLLOWERS;
}

__attribute__((noinline)) static struct recorder_operation *
operation_of(const struct recorder_command *command)
{
    const struct call *call = command->call;
    if (!call)
        return recorder_operation(TRACE_OTHER_COMMAND, command->type, "");
    /* The steps' names must be in the recording before the command that uses them. */
    for (cl_uint i = 0; i < call->step_count; i++)
        (void)recorder_operation(TRACE_STEP, 0, call->steps[i].label);
    return recorder_operation(TRACE_PRIMITIVE, 0, call->label);
}

static uint8_t *put_sizes(uint8_t *at, const struct recorder_command *command, unsigned *flags)
{
    cl_uint dimensions = command->work_dim;
    if (command->global_size && dimensions >= 1 && dimensions <= MAX_DIMENSIONS) {
        *flags |= dimensions | (command->local_size ? COMMAND_HAS_LOCAL_SIZE : 0);
        for (cl_uint i = 0; i < dimensions; i++) {
            at = trace_put(at, command->global_size[i]);
            if (command->local_size)
                at = trace_put(at, command->local_size[i]);
        }
    }
    if (command->bytes) {
        *flags |= COMMAND_HAS_BYTES;
        at = trace_put(at, command->bytes);
    }
    return at;
}

/* Each is how many commands back the event's was; 0 for a user event or an unrecorded command. */
__attribute__((noinline)) static uint8_t *
put_waits(uint8_t *at, const struct recorder_command *command, uint64_t id)
{
    at = trace_put(at, command->wait_count);
    for (cl_uint i = 0; i < command->wait_count; i++) {
        uint64_t awaited = record_recorder_id(command->wait_list[i]);
        at = trace_put(at, awaited && awaited < id ? id - awaited : 0);
    }
    return at;
}

__attribute__((noinline)) static uint8_t *put_steps(uint8_t *at, const struct call *call,
                                                    struct recorder_entry *entry)
{
    at = trace_put(at, call->step_count);
    for (cl_uint i = 0; i < call->step_count; i++) {
        const struct call_step *step = &call->steps[i];
        at = trace_put(at, recorder_operation(TRACE_STEP, 0, step->label)->number);
        at = trace_put(at, step->global_size);
        at = trace_put(at, step->local_size);
    }
    entry->step_times = at;
    return at + (size_t)call->step_count * TRACE_TIMES_SIZE;
}

static bool write_command(struct recorder_queue *queue, const struct recorder_command *command,
                          struct recorder_ticket *ticket)
{
    struct trace_writer *writer = &recorder.writer;
    uint64_t thread = recorder_prepare(queue);
    if (!thread || !queue)
        return false;
    struct recorder_operation *operation =
        command->kernel ? recorder_kernel_operation(command->kernel, queue->device)
                        : operation_of(command);
    if (!operation)
        return false;
    uint32_t stack = recorder_stack(operation, 0);
    size_t wait_count = command->wait_list ? command->wait_count : 0;
    size_t step_count = command->call ? command->call->step_count : 0;
    uint8_t *bytes = trace_writer_reserve(
        writer, COMMAND_SIZE + wait_count * TRACE_MAX_NUMBER_SIZE + step_count * STEP_SIZE);
    struct recorder_entry *entry = bytes ? recorder_entry_create(bytes) : NULL;
    if (!entry)
        return false;

    enum choice choice = recorder.sample > 1 && command->kernel ? choose(operation) : ALWAYS_TIMED;
    recorder_entry_append(queue, entry);
    trace_store(bytes + RECORD_STACK, TRACE_STACK_SIZE, stack);
    entry->operation = operation;
    entry->blocks = command->blocking;
    entry->step_count = (uint16_t)step_count;
    entry->collection_due = ++recorder.commands_since_collection >=
                            recorder.collection_interval + recorder.busy_queue_count;
    if (entry->collection_due)
        recorder.commands_since_collection = 0;
    ticket->entry = entry;
    ticket->id = ++recorder.command_count;
    ticket->needs_event = choice != SKIPPED || !can_follow(queue, command);
    queue->followers = ticket->needs_event ? 0 : queue->followers + 1;

    unsigned flags =
        (command->blocking ? COMMAND_BLOCKS : 0) | (choice == ALWAYS_TIMED ? 0 : COMMAND_IN_SAMPLE);
    uint8_t *flags_at =
        bytes + RECORD_RESULT + (choice == SKIPPED ? TRACE_STATUS_SIZE : TRACE_TIMES_SIZE);
    uint8_t *at = trace_writer_put_time(writer, flags_at + 1, entry->began);
    at = trace_put(at, thread);
    at = trace_put(at, queue->number);
    at = trace_put(at, operation->number);
    at = put_sizes(at, command, &flags);
    if (wait_count) {
        flags |= COMMAND_HAS_WAITS;
        at = put_waits(at, command, ticket->id);
    }
    if (step_count) {
        flags |= COMMAND_HAS_STEPS;
        at = put_steps(at, command->call, entry);
    }
    if (command->wants_event)
        at = trace_put(at, COMMAND_GAVE_EVENT);
    *flags_at = (uint8_t)flags;
    trace_writer_commit(writer, choice == SKIPPED ? TRACE_SKIPPED_COMMAND : TRACE_COMMAND, at);
    return true;
}

void recorder_command_begin(struct recorder_queue *queue, const struct recorder_command *command,
                            struct recorder_ticket *ticket)
{
    lock_take(&recorder.lock);
    if (!write_command(queue, command, ticket)) {
        *ticket = (struct recorder_ticket){0};
        trace_writer_count_unrecorded(&recorder.writer);
    }
    lock_drop(&recorder.lock);
}

void recorder_command_end(const struct recorder_ticket *ticket, cl_int status,
                          struct event_record *record)
{
    struct recorder_entry *entry = ticket->entry;
    if (!entry)
        return;
    enum trace_state state = TRACE_PENDING;
    enum entry_phase phase = record ? ENTRY_WATCHED : ENTRY_FOLLOWER;
    if (status != CL_SUCCESS || (ticket->needs_event && !record)) {
        state = status != CL_SUCCESS ? TRACE_REJECTED : TRACE_FAILED;
        phase = ENTRY_SETTLED;
        trace_store(entry->bytes + RECORD_RESULT, TRACE_STATUS_SIZE,
                    (uint32_t)(status != CL_SUCCESS ? status : CL_OUT_OF_HOST_MEMORY));
    }
    recorder_entry_returned(entry, state);
    entry->record = record;
    bool waited = entry->blocks;
    bool collection_due = entry->collection_due;
    atomic_store_explicit(&entry->phase, (uint8_t)phase, memory_order_release);
    if (waited)
        recorder_catch_up();
    else if (collection_due)
        recorder_collect_soon();
}
