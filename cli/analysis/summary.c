#include "cli/analysis/summary.h"

#include "cli/analysis/statistics.h"

#include <inttypes.h>

enum { IN_FLIGHT_PER_QUEUE = 5, MAX_LOOSE_ENDS = 1000 };

struct collector {
    struct summary *summary;
    struct profile *profile;
};

char *process_label(const struct process *process)
{
    return process->rank >= 0 ? text_format("%s rank %" PRId64, process->name, process->rank)
                              : text_format("%s %" PRIu64, process->name, process->system_id);
}

double row_gigabytes_per_second(const struct row *row)
{
    bool has_rate = row->kind == KIND_TRANSFER && row->figures.total_ns;
    return has_rate ? (double)row->bytes / (double)row->figures.total_ns : 0;
}

double row_share(const struct row *row, const struct summary *summary)
{
    return summary->total_ns ? (double)row->figures.total_ns / (double)summary->total_ns : 0;
}

static void count(struct counts *counts, enum trace_state state, bool estimated, bool repaired)
{
    counts->enqueued++;
    counts->timed += state == TRACE_DONE;
    counts->failed += state == TRACE_FAILED;
    counts->unfinished += state == TRACE_IN_CALL || state == TRACE_PENDING;
    counts->estimated += estimated;
    counts->repaired += repaired;
}

static void note_loose_end(UT_array *list, const struct item *item)
{
    if (utarray_len(list) < MAX_LOOSE_ENDS)
        *(struct loose_end *)array_extend(list) =
            (struct loose_end){.process = item->process,
                               .queue = item->queue,
                               .row = item->row,
                               .function = item->function,
                               .stack = item->stack,
                               .id = item->id,
                               .thread_id = item->thread->system_id,
                               .time = item->time,
                               .in_call = item->record->state == TRACE_IN_CALL};
}

static void measure(struct row *row, const struct item *item, const struct trace_times *times)
{
    uint64_t run_ns = times->time[TRACE_END] - times->time[TRACE_START];
    uint64_t wait_ns = times->time[TRACE_START] - times->time[TRACE_QUEUED];
    row->error_ns = MAX_OF(row->error_ns, times->error_ns);
    if (item->first_launch) {
        row->first.count++;
        row->first.call_ns += (uint64_t)item->call_ns;
        row->first.run_ns += run_ns;
        return;
    }
    statistics_add(row, run_ns, item->record->command.flags & COMMAND_IN_SAMPLE);
    row->wait_ns += wait_ns;
    if (row == item->row) {
        item->queue->wait_ns += wait_ns;
        item->queue->waits++;
    }
}

/* Most kernels have one size, whose durations are the kernel's. So a kernel's first size keeps none
 * of its own until a second one comes. */
static void add_size(const struct item *item)
{
    const struct row *kernel = item->row;
    struct row *first = ARRAY_ITEMS(struct row *, &kernel->parts)[0];
    bool is_alone = utarray_len(&kernel->parts) == 1;
    if (!is_alone && first->shares_durations) {
        utarray_concat(&first->durations, &kernel->durations);
        first->first = kernel->first;
    }
    first->shares_durations = is_alone;
    count(&item->size->counts, item->record->state, item->estimated, item->repaired);
    if (!is_alone && item->record->command.has_times)
        measure(item->size, item, &item->record->command.times);
}

static void collect_command(struct collector *collector, struct item *item)
{
    struct summary *summary = collector->summary;
    const struct trace_command *command = &item->record->command;
    enum trace_state state = item->record->state;
    if (state == TRACE_REJECTED) {
        summary->rejected++;
        return;
    }
    count(&summary->counts, state, item->estimated, item->repaired);
    count(&item->queue->counts, state, item->estimated, item->repaired);
    count(&item->row->counts, state, item->estimated, item->repaired);

    if (state == TRACE_FAILED)
        item->row->error = item->record->error;
    else if (state == TRACE_DONE)
        item->row->bytes += command->bytes;
    else if (item->queue->counts.unfinished <= IN_FLIGHT_PER_QUEUE)
        note_loose_end(&summary->in_flight, item);
    if (item->size)
        add_size(item);
    if (command->has_times)
        measure(item->row, item, &command->times);

    int64_t ready = item->ready;
    for (struct step step; walk_next_step(collector->profile, item, &step);) {
        if (!step.record.has_times)
            continue;
        step.row->first.own_wait_ns +=
            item->first_launch ? (uint64_t)MAX_OF(step.start - ready, 0) : 0;
        ready = step.end;
        count(&step.row->counts, TRACE_DONE, false, times_were_repaired(&step.record.times));
        measure(step.row, item, &step.record.times);
    }
}

static void collect(struct item *item, void *context)
{
    struct collector *collector = context;
    if (item->kind == ITEM_BUILD || !window_holds(collector->summary->window, item->time))
        return;
    if (item->kind == ITEM_RANGE) {
        count(&item->row->counts, TRACE_DONE, false, item->repaired);
        item->row->holds_estimates |= item->estimated;
        item->row->busy_ns += (uint64_t)item->busy;
        statistics_add(item->row, (uint64_t)(item->end - item->start), false);
        return;
    }
    struct function *function = item->function;
    bool is_totals = item->kind == ITEM_TOTALS;
    function->count += is_totals ? item->record->count : 1;
    function->total_ns += (uint64_t)item->call_ns;
    function->longest_ns = MAX_OF(function->longest_ns,
                                  is_totals ? item->record->longest_ns : (uint64_t)item->call_ns);
    if (item->kind == ITEM_COMMAND)
        collect_command(collector, item);
    else if (item->kind == ITEM_HOST_CALL && item->record->state == TRACE_IN_CALL)
        note_loose_end(&collector->summary->unreturned, item);
}

static int compare_by_label(const void *a, const void *b)
{
    const struct row *left = *(struct row *const *)a;
    const struct row *right = *(struct row *const *)b;
    int order = strcmp(left->label, right->label);
    return order ? order : ORDER_OF(left->index, right->index);
}

static int compare_by_cost(const void *a, const void *b)
{
    const struct row *left = *(struct row *const *)a;
    const struct row *right = *(struct row *const *)b;
    int order = ORDER_OF(right->figures.total_ns, left->figures.total_ns);
    return order ? order : ORDER_OF(left->index, right->index);
}

static int compare_functions(const void *a, const void *b)
{
    const struct function *left = *(struct function *const *)a;
    const struct function *right = *(struct function *const *)b;
    int order = ORDER_OF(right->total_ns, left->total_ns);
    return order ? order : strcmp(left->name, right->name);
}

static void number_and_rank(struct profile *profile, UT_array *list)
{
    array_sort(list, compare_by_label);
    struct row **rows = ARRAY_ITEMS(struct row *, list);
    for (unsigned i = 1; i < utarray_len(list); i++) {
        if (rows[i]->label == rows[i - 1]->label) {
            rows[i - 1]->variant = MAX_OF(rows[i - 1]->variant, 1);
            rows[i]->variant = rows[i - 1]->variant + 1;
            rows[i - 1]->namesake = rows[i];
            rows[i]->namesake = rows[i - 1];
        }
    }
    ARRAY_FOR_EACH (struct row *, row, list) {
        if ((*row)->variant)
            (*row)->label = profile_format(profile, "%s #%u", (*row)->label, (*row)->variant);
        if ((*row)->key.class == TRACE_KERNEL)
            array_sort(&(*row)->parts, compare_by_cost);
    }
    array_sort(list, compare_by_cost);
}

/* "1920x1080 / 16x16" */
static const char *size_label(struct profile *profile, const struct launch_size *size)
{
    char text[COMMAND_DIMENSIONS * 2 * sizeof " / 18446744073709551615"] = "other";
    char *end = text;
    for (size_t i = 0; i < COMMAND_DIMENSIONS && size->global[i]; i++)
        end += sprintf(end, "%s%" PRIu64, i ? "x" : "", size->global[i]);
    for (size_t i = 0; i < COMMAND_DIMENSIONS && size->local[i]; i++)
        end += sprintf(end, "%s%" PRIu64, i ? "x" : " / ", size->local[i]);
    return profile_format(profile, "%s", text);
}

static void settle_row(struct profile *profile, struct row *row)
{
    if (row->shares_durations) {
        row->figures = row->key.parent->figures;
        row->first = row->key.parent->first;
    } else {
        statistics_settle(row);
    }
    row->holds_estimates |= row->counts.estimated > 0;
    if (row->key.class != TRACE_KERNEL)
        return;
    char *name = name_shortened(row->key.name);
    row->label =
        row->key.parent ? size_label(profile, &row->key.size) : profile_format(profile, "%s", name);
    free(name);
}

static int64_t length_of_run(const struct profile *profile)
{
    int64_t end = 1;
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings)
        end = MAX_OF(end, recording_end(*recording));
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        end = MAX_OF(end, (*process)->last_time);
    return end;
}

void summary_init(struct summary *summary, struct profile *profile, struct window window)
{
    *summary = (struct summary){.window = window,
                                .rows = ARRAY_OF(struct row *),
                                .ranges = ARRAY_OF(struct row *),
                                .functions = ARRAY_OF(struct function *),
                                .in_flight = ARRAY_OF(struct loose_end),
                                .unreturned = ARRAY_OF(struct loose_end)};
    profile_walk(profile, "adding up", collect, &(struct collector){summary, profile});
    summary->run_ns = length_of_run(profile);
    summary->window.to = MAX_OF(MIN_OF(window.to, summary->run_ns), window.from + 1);
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings)
        summary->unrecorded += (*recording)->reader.header.unrecorded;
    TABLE_FOR_EACH (struct row, row, profile->rows) {
        settle_row(profile, row);
        if (row->key.parent || row->counts.enqueued == 0)
            continue;
        array_push_pointer(row->kind == KIND_RANGE ? &summary->ranges : &summary->rows, row);
        summary->total_ns += row->kind == KIND_RANGE ? 0 : row->figures.total_ns;
    }
    number_and_rank(profile, &summary->rows);
    number_and_rank(profile, &summary->ranges);
    TABLE_FOR_EACH (struct function, function, profile->functions)
        if (function->count)
            array_push_pointer(&summary->functions, function);
    array_sort(&summary->functions, compare_functions);
}

void summary_finish(struct summary *summary)
{
    array_free(&summary->rows);
    array_free(&summary->ranges);
    array_free(&summary->functions);
    array_free(&summary->in_flight);
    array_free(&summary->unreturned);
}
