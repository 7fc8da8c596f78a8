#include "cli/recording/decode.h"

/* In version 1 a host call's number shares one field with its queue. */
enum { CALL_NUMBER_BITS = 3 };

/* NULL if there are not that many bytes. */
static const uint8_t *take(struct trace_cursor *cursor, uint64_t size)
{
    const uint8_t *bytes = cursor->at;
    if (size > (uint64_t)(cursor->end - bytes)) {
        *cursor = (struct trace_cursor){cursor->end, cursor->end, true};
        return NULL;
    }
    cursor->at += size;
    return bytes;
}

uint64_t trace_get(struct trace_cursor *cursor)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    *cursor = (struct trace_cursor){cursor->end, cursor->end, true};
    return 0;
}

struct trace_text trace_get_text(struct trace_cursor *cursor)
{
    uint64_t size = trace_get(cursor);
    const char *bytes = (const char *)take(cursor, size);
    return bytes ? (struct trace_text){bytes, (size_t)size} : (struct trace_text){"", 0};
}

static bool load_times(const uint8_t *at, struct trace_times *times)
{
    unsigned quality = (unsigned)trace_load(at + TIMES_QUALITY, 2);
    unsigned error = quality >> QUALITY_ERROR_SHIFT;
    times->error_ns = error > 1 ? UINT64_C(1) << (error - 1) : 0;
    times->time[TRACE_QUEUED] = trace_load(at, 8);
    for (size_t i = 1; i < TRACE_TIME_COUNT; i++)
        times->time[i] =
            times->time[i - 1] + trace_load_span(at + TIMES_SPANS + (i - 1) * TRACE_SPAN_SIZE);
    for (size_t i = 0; i < TRACE_TIME_COUNT; i++)
        times->source[i] = (quality >> (i * QUALITY_SOURCE_BITS)) % (1U << QUALITY_SOURCE_BITS);
    return error != 0;
}

void trace_next_step(struct trace_command *command, struct trace_step *step)
{
    step->operation = trace_get(&command->steps);
    step->global_size = trace_get(&command->steps);
    step->local_size = trace_get(&command->steps);
    step->has_times = load_times(command->step_times, &step->times);
    command->step_times += TRACE_TIMES_SIZE;
    command->step_count--;
}

/* Reads a count, and steps over that many groups of numbers, which `list` can read later. */
static uint64_t get_list(struct trace_cursor *cursor, int group_size, struct trace_cursor *list)
{
    uint64_t count = trace_get(cursor);
    *list = *cursor;
    for (uint64_t i = 0; i < count && !cursor->overrun; i++)
        for (int j = 0; j < group_size; j++)
            (void)trace_get(cursor);
    return cursor->overrun ? 0 : count;
}

/* A field that a record may end without. Version 1 has none, and its records have no end. */
static uint64_t get_optional(struct trace_cursor *cursor, unsigned version)
{
    return version > 1 && cursor->at < cursor->end ? trace_get(cursor) : 0;
}

/* What commands and host calls have in common. Gives the result, of `size` bytes. */
static const uint8_t *get_call(struct trace_cursor *cursor, unsigned version,
                               struct trace_record *record, size_t size)
{
    size_t lead = (version > 1 ? RECORD_RESULT : RECORD_STACK) - RECORD_STATE;
    const uint8_t *fixed = take(cursor, lead + size);
    if (!fixed)
        return NULL;
    record->state = fixed[0];
    record->call_ns = record->state == TRACE_IN_CALL ? 0 : trace_load_span(fixed + 1);
    record->stack =
        version > 1 ? trace_load(fixed + RECORD_STACK - RECORD_STATE, TRACE_STACK_SIZE) : 0;
    record->error = size && record->state >= TRACE_FAILED
                        ? (int32_t)trace_load(fixed + lead, TRACE_STATUS_SIZE)
                        : 0;
    record->time += trace_get(cursor);
    record->thread = trace_get(cursor);
    record->queue = trace_get(cursor);
    return record->state < TRACE_STATE_COUNT ? fixed + lead : NULL;
}

static bool get_command(struct trace_cursor *cursor, unsigned version, struct trace_record *record)
{
    struct trace_command *command = &record->command;
    size_t result_size = record->kind == TRACE_COMMAND ? TRACE_TIMES_SIZE : TRACE_STATUS_SIZE;
    const uint8_t *result = get_call(cursor, version, record, result_size + 1);
    if (!result)
        return false;
    unsigned flags = command->flags = result[result_size];
    command->has_times = record->kind == TRACE_COMMAND && record->state == TRACE_DONE;
    if (command->has_times && !load_times(result, &command->times))
        return false;

    record->operation = trace_get(cursor);
    for (unsigned i = 0; i < COMMAND_DIMENSIONS; i++) {
        bool is_given = i < (flags & COMMAND_DIMENSIONS);
        command->global_size[i] = is_given ? trace_get(cursor) : 0;
        command->local_size[i] = is_given && flags & COMMAND_HAS_LOCAL_SIZE ? trace_get(cursor) : 0;
    }
    command->bytes = flags & COMMAND_HAS_BYTES ? trace_get(cursor) : 0;
    command->wait_count = flags & COMMAND_HAS_WAITS ? get_list(cursor, 1, &command->waits) : 0;
    command->step_count = flags & COMMAND_HAS_STEPS ? get_list(cursor, 3, &command->steps) : 0;
    command->step_times = take(cursor, command->step_count * TRACE_TIMES_SIZE);
    command->gave_event = get_optional(cursor, version) & COMMAND_GAVE_EVENT;
    return true;
}

static bool get_host_call(struct trace_cursor *cursor, unsigned version,
                          struct trace_record *record)
{
    struct trace_host_call *call = &record->call;
    if (!get_call(cursor, version, record, version > 1 ? TRACE_STATUS_SIZE : 0))
        return false;
    if (version == 1) {
        call->number = (enum trace_call)(record->queue % (1U << CALL_NUMBER_BITS));
        record->queue >>= CALL_NUMBER_BITS;
        return call->number < TRACE_CALL_COUNT;
    }
    record->operation = trace_get(cursor);
    call->lead_ns = get_optional(cursor, version);
    call->change = (enum trace_change)get_optional(cursor, version);
    call->bytes = get_optional(cursor, version);
    call->creator = get_optional(cursor, version);
    call->creator_stack = get_optional(cursor, version);
    return true;
}

static bool get_operation(struct trace_cursor *cursor, unsigned version,
                          struct trace_record *record)
{
    uint64_t class = trace_get(cursor);
    record->class = (enum trace_class) class;
    record->identity = trace_get(cursor);
    record->name = trace_get_text(cursor);
    record->options = trace_get_text(cursor);
    record->resources.local_memory = get_optional(cursor, version);
    record->resources.private_memory = get_optional(cursor, version);
    record->resources.group_multiple = get_optional(cursor, version);
    return class < TRACE_CLASS_COUNT;
}

static bool get_totals(struct trace_cursor *cursor, struct trace_record *record)
{
    const uint8_t *fixed = take(cursor, TOTALS_TIME - RECORD_FIELDS);
    if (!fixed)
        return false;
    record->count = trace_load(fixed + TOTALS_COUNT - RECORD_FIELDS, 4);
    record->call_ns = trace_load(fixed + TOTALS_SUM - RECORD_FIELDS, 8);
    record->longest_ns = trace_load(fixed + TOTALS_LONGEST - RECORD_FIELDS, 4);
    record->time += trace_get(cursor);
    record->operation = trace_get(cursor);
    return record->call_ns >> 48 == 0;
}

static bool get_fields(struct trace_cursor *cursor, unsigned version, struct trace_record *record)
{
    switch (record->kind) {
    case TRACE_PROCESS:
        record->system_id = trace_get(cursor);
        record->parent_id = trace_get(cursor);
        record->rank = (int64_t)(trace_get(cursor) - 1);
        record->name = trace_get_text(cursor);
        return true;
    case TRACE_THREAD:
        record->system_id = trace_get(cursor);
        record->name = trace_get_text(cursor);
        return true;
    case TRACE_QUEUE:
        record->device = trace_get(cursor);
        record->out_of_order = trace_get(cursor) != 0;
        record->name = trace_get_text(cursor);
        record->compute_units = get_optional(cursor, version);
        return true;
    case TRACE_OPERATION:
        return get_operation(cursor, version, record);
    case TRACE_COMMAND:
    case TRACE_SKIPPED_COMMAND:
        return get_command(cursor, version, record);
    case TRACE_HOST_CALL:
        return get_host_call(cursor, version, record);
    case TRACE_RANGE_BEGIN:
    case TRACE_RANGE_END:
        record->time += trace_get(cursor);
        record->queue = trace_get(cursor);
        record->operation = record->kind == TRACE_RANGE_BEGIN ? trace_get(cursor) : 0;
        return true;
    case TRACE_PAUSE:
    case TRACE_RESUME:
    case TRACE_EXIT:
        record->time += trace_get(cursor);
        return true;
    case TRACE_MODULE:
    case TRACE_SYMBOL:
        record->name = trace_get_text(cursor);
        record->build_id = trace_get_text(cursor);
        record->address = record->kind == TRACE_SYMBOL ? trace_get(cursor) : 0;
        record->frames = *cursor;
        return true;
    case TRACE_STACK:
        record->frames = *cursor;
        return true;
    case TRACE_BUILD:
        record->thread = trace_get(cursor);
        record->identity = trace_get(cursor);
        record->device = trace_get(cursor);
        record->name = trace_get_text(cursor);
        record->options = trace_get_text(cursor);
        record->log = trace_get_text(cursor);
        return true;
    case TRACE_TOTALS:
        return get_totals(cursor, record);
    default:
        return true;
    }
}

bool trace_decode(struct trace_cursor *cursor, unsigned version, struct trace_record *record)
{
    const uint8_t *head = take(cursor, version == 1 ? 1 : RECORD_FIELDS);
    if (!head)
        return false;
    record->kind = *head;
    if (version == 1)
        return record->kind <= TRACE_EXIT && get_fields(cursor, version, record);
    struct trace_cursor fields = {
        .at = take(cursor, trace_load(head + RECORD_LENGTH, RECORD_FIELDS - RECORD_LENGTH))};
    fields.end = cursor->at;
    return fields.at && get_fields(&fields, version, record) && !fields.overrun;
}
