#include "cli/analysis/walk.h"

#include "cli/analysis/definitions.h"
#include "cli/analysis/placement.h"
#include "cli/progress.h"

#include <cltick.h>

struct walk {
    struct profile *profile;
    item_visitor *visit;
    void *context;
    struct recording *recording;
    struct process *process;
};

bool times_were_repaired(const struct trace_times *times)
{
    static const uint8_t all_from_driver[TRACE_TIME_COUNT] = {CLTICK_SOURCE_DRIVER};
    return memcmp(times->source, all_from_driver, sizeof all_from_driver) != 0;
}

bool item_is_work(const struct item *item)
{
    return item->kind == ITEM_COMMAND && item->record->state == TRACE_DONE &&
           item->row->kind != KIND_SYNCHRONIZATION;
}

static bool is_class(const struct operation *operation, enum trace_class class)
{
    return operation && operation->class == class;
}

bool walk_next_step(struct profile *profile, struct item *item, struct step *step)
{
    struct trace_command *command = &item->record->command;
    if (command->step_count == 0 || item->row->kind != KIND_PRIMITIVE)
        return false;
    trace_next_step(command, &step->record);
    struct operation *operation = find_operation(item->process, step->record.operation);
    if (!is_class(operation, TRACE_STEP)) {
        trace_reader_reject(&item->process->recording->reader, "a step was never defined");
        return false;
    }
    step->row = profile_row(profile, operation, item->queue->device, item->row);
    step->record.has_times &= command->has_times;
    if (step->record.has_times) {
        const uint64_t *time = step->record.times.time;
        int64_t lead = (int64_t)(time[TRACE_START] - command->times.time[TRACE_START]);
        step->start = item->start + MAX_OF(MIN_OF(lead, item->end - item->start), 0);
        step->end = MIN_OF(step->start + (int64_t)(time[TRACE_END] - time[TRACE_START]), item->end);
    }
    return true;
}

static void add_to_ranges(const struct item *item)
{
    ARRAY_FOR_EACH (struct open_range, range, &item->queue->open_ranges) {
        interval_heap_push(&range->coverage.heap,
                           (struct interval){.start = item->start, .end = item->end});
        coverage_advance(&range->coverage, item->time);
        range->estimated |= item->estimated;
        range->repaired |= item->repaired;
    }
}

static void close_range(struct walk *walk, struct queue *queue)
{
    struct open_range *range = utarray_back(&queue->open_ranges);
    /* It began in the process that this one was forked from. */
    if (!range)
        return;
    coverage_advance(&range->coverage, END_OF_TIME);
    struct item item = {.kind = ITEM_RANGE,
                        .process = queue->process,
                        .queue = queue,
                        .row = range->row,
                        .time = range->coverage.started ? range->coverage.start : range->opened,
                        .start = range->coverage.start,
                        .end = range->coverage.end,
                        .busy = range->coverage.busy,
                        .is_empty = !range->coverage.started,
                        .estimated = range->estimated,
                        .repaired = range->repaired};
    const struct process_progress *walked = &queue->process->walked;
    bool met_pause = walked->paused || walked->resumed_at > range->opened;
    array_free(&range->coverage.heap.items);
    utarray_pop_back(&queue->open_ranges);
    /* A pause leaves out the commands, so such a range only seems to have taken no time. */
    if (!item.is_empty || !met_pause)
        walk->visit(&item, walk->context);
}

static bool open_range(struct walk *walk, struct queue *queue, const struct trace_record *record)
{
    struct operation *operation = find_operation(walk->process, record->operation);
    if (!is_class(operation, TRACE_RANGE) ||
        utarray_len(&queue->open_ranges) > CLTICK_MAX_RANGE_DEPTH)
        return false;
    *(struct open_range *)array_extend(&queue->open_ranges) =
        (struct open_range){.row = profile_row(walk->profile, operation, queue->device, NULL),
                            .opened = walk->process->walked.time,
                            .coverage.heap = interval_heap_create(!queue->out_of_order)};
    return true;
}

static void resume(struct walk *walk, struct process *process, int64_t time)
{
    struct item item = {.kind = ITEM_PAUSE,
                        .process = process,
                        .function = walk->profile->pauses,
                        .time = process->walked.paused_since,
                        .call_ns = MAX_OF(time - process->walked.paused_since, 0),
                        .start = process->walked.paused_since,
                        .end = MAX_OF(time, process->walked.paused_since)};
    if (process->walked.paused)
        walk->visit(&item, walk->context);
    process->walked.paused = false;
    process->walked.resumed_at = time;
}

static bool complete_command(struct walk *walk, struct item *item)
{
    const struct trace_record *record = item->record;
    struct profile *profile = walk->profile;
    struct operation *operation = find_operation(item->process, record->operation);
    if (!item->queue || !operation || operation->class > TRACE_PRIMITIVE)
        return false;
    item->function =
        record->command.flags & COMMAND_BLOCKS ? profile->blocking_enqueues : profile->enqueues;
    item->row = profile_row(profile, operation, item->queue->device, NULL);
    if (operation->class == TRACE_KERNEL)
        item->size = profile_size_row(profile, item->row, &record->command);
    item->id = ++item->process->walked.commands;
    if (record->state == TRACE_DONE) {
        item->estimated = !record->command.has_times;
        item->repaired = !item->estimated && times_were_repaired(&record->command.times);
        item->first_launch =
            !operation->launched && !item->estimated && operation->class != TRACE_OTHER_COMMAND;
        operation->launched = true;
        item->may_compile = item->first_launch || (item->size && !item->size->launched);
        if (item->size)
            item->size->launched = true;
        place_command(item);
    }
    if (utarray_len(&item->queue->open_ranges) && item_is_work(item))
        add_to_ranges(item);
    return true;
}

static struct function *function_of(struct walk *walk, const struct trace_record *record)
{
    if (walk->recording->reader.header.version == 1) {
        struct trace_function function = trace_call_function(record->call.number);
        return profile_function(walk->profile, function.name, function.purpose);
    }
    const struct operation *operation = find_operation(walk->process, record->operation);
    return operation ? operation->function : NULL;
}

static bool visit_call(struct walk *walk, struct trace_record *record, enum item_kind kind)
{
    struct process *process = walk->process;
    struct item item = {.kind = kind,
                        .process = process,
                        .record = record,
                        .thread = find_thread(process, record->thread),
                        .time = process->walked.time,
                        .call_ns = kind == ITEM_BUILD ? 0 : (int64_t)record->call_ns};
    if (kind == ITEM_COMMAND || kind == ITEM_HOST_CALL) {
        item.stack = find_stack(process, record->stack);
        item.queue = find_queue(process, record->queue);
        if (record->queue && !item.queue)
            return false;
    }
    if (kind == ITEM_HOST_CALL)
        item.time -= (int64_t)MIN_OF(record->call.lead_ns, (uint64_t)item.time);
    if ((kind == ITEM_HOST_CALL || kind == ITEM_TOTALS) &&
        !(item.function = function_of(walk, record)))
        return false;
    if ((kind != ITEM_TOTALS && !item.thread) ||
        (kind == ITEM_COMMAND && !complete_command(walk, &item)))
        return false;
    /* A call that never returned lasted to the end of the run. */
    if (kind <= ITEM_HOST_CALL && record->state == TRACE_IN_CALL)
        process->last_time = MAX_OF(process->last_time, recording_end(walk->recording));
    if (kind != ITEM_TOTALS)
        process->last_time = MAX_OF(process->last_time, MAX_OF(item.time + item.call_ns, item.end));
    walk->visit(&item, walk->context);
    return true;
}

/* Gives false if the record refers to something that was never defined. */
static bool visit_event(struct walk *walk, struct trace_record *record)
{
    struct process *process = walk->process;
    struct queue *queue = find_queue(process, record->queue);
    switch (record->kind) {
    case TRACE_COMMAND:
    case TRACE_SKIPPED_COMMAND:
        return visit_call(walk, record, ITEM_COMMAND);
    case TRACE_HOST_CALL:
        return visit_call(walk, record, ITEM_HOST_CALL);
    case TRACE_TOTALS:
        return visit_call(walk, record, ITEM_TOTALS);
    case TRACE_BUILD:
        return visit_call(walk, record, ITEM_BUILD);
    case TRACE_RANGE_BEGIN:
        return queue && open_range(walk, queue, record);
    case TRACE_RANGE_END:
        if (queue)
            close_range(walk, queue);
        return queue != NULL;
    case TRACE_PAUSE:
        process->walked.paused = true;
        process->walked.paused_since = process->walked.time;
        return true;
    case TRACE_RESUME:
        resume(walk, process, process->walked.time);
        return true;
    default:
        process->exited |= record->kind == TRACE_EXIT;
        return walk->profile->was_walked || define(walk->profile, process, record);
    }
}

static int64_t time_of(const struct walk *walk, const struct trace_record *record)
{
    uint64_t since_start = record->time - walk->recording->reader.header.start;
    return walk->recording->origin + (since_start < LATEST_TIME / 4 ? (int64_t)since_start : 0);
}

static bool visit_record(struct walk *walk, struct trace_record *record)
{
    struct process *process = walk->process;
    bool is_first_walk = !walk->profile->was_walked;
    if (record->process == TRACE_NO_PROCESS)
        return !is_first_walk || record->kind != TRACE_SYMBOL ||
               define_symbol(walk->profile, record);
    if (!process || process->number != record->process)
        HASH_FIND(hh, walk->recording->processes, &record->process, sizeof record->process,
                  process);
    if (is_first_walk && !process != (record->kind == TRACE_PROCESS))
        return false;
    if (is_first_walk && !process) {
        process = define_process(walk->profile, walk->recording, record);
        process->first_time = time_of(walk, record);
    }
    walk->process = process;
    if (!process || ++process->walked.records > (process->record_count += is_first_walk))
        return true;
    process->walked.time = time_of(walk, record);
    process->last_time = MAX_OF(process->last_time, process->walked.time);
    return visit_event(walk, record);
}

static void restart(struct profile *profile)
{
    TABLE_FOR_EACH (struct row, row, profile->rows)
        row->launched = false;
    ARRAY_FOR_EACH (struct process *, process, &profile->processes) {
        (*process)->walked = (struct process_progress){0};
        ARRAY_FOR_EACH (struct operation, operation, &(*process)->operations)
            operation->launched = false;
    }
    ARRAY_FOR_EACH (struct queue *, queue, &profile->queues) {
        (*queue)->last_end = 0;
        (*queue)->last_was_measured = false;
        placement_restart((*queue)->device);
    }
}

static void ignore(struct item *item, void *context)
{
    (void)item;
    (void)context;
}

void profile_walk(struct profile *profile, const char *activity, item_visitor *visit, void *context)
{
    struct walk walk = {.profile = profile, .visit = visit ? visit : ignore, .context = context};
    struct progress progress = {.activity = activity};
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings)
        progress.total += (*recording)->reader.limit;
    restart(profile);

    uint64_t done = 0;
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings) {
        struct trace_reader *reader = &(*recording)->reader;
        walk.recording = *recording;
        walk.process = NULL;
        trace_reader_rewind(reader);
        uint64_t shown_offset = 0;
        for (struct trace_record *record = NULL; (record = trace_reader_next(reader));) {
            if (!visit_record(&walk, record))
                trace_reader_reject(reader, "a record refers to something that was never defined");
            if (reader->offset != shown_offset)
                progress_show(&progress, done + (shown_offset = reader->offset));
        }
        trace_reader_finish(reader);
        done += reader->limit;
    }

    ARRAY_FOR_EACH (struct queue *, queue, &profile->queues)
        while (utarray_len(&(*queue)->open_ranges))
            close_range(&walk, *queue);
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        resume(&walk, *process, (*process)->walked.time);
    progress_clear(&progress);
    profile->was_walked = true;
}
