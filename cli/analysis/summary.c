#include "cli/analysis/summary.h"

#include "cli/analysis/names.h"
#include "cli/analysis/statistics.h"

enum { IN_FLIGHT_PER_QUEUE = 5, MAX_LOOSE_ENDS = 1000 };

struct collector {
    struct summary *summary;
    struct profile *profile;
};

unsigned host_activity_of(const struct item *item)
{
    if (item->kind == ITEM_PAUSE)
        return HOST_PAUSED;
    if (item->kind == ITEM_HOST_CALL)
        return item->record->call;
    return item->record->command.flags & COMMAND_BLOCKS ? HOST_BLOCKING_ENQUEUE : HOST_ENQUEUE;
}

const char *host_activity_name(unsigned activity)
{
    static const char *const names[] = {"blocking enqueues", "enqueues", "paused",
                                        "outside OpenCL"};
    return activity < TRACE_CALL_COUNT ? host_call_name(activity)
                                       : names[activity - TRACE_CALL_COUNT];
}

double row_gigabytes_per_second(const struct row *row)
{
    bool has_rate = row_kind(row) == KIND_TRANSFER && row->total_ns;
    return has_rate ? (double)row->bytes / (double)row->total_ns : 0;
}

double row_share(const struct row *row, const struct summary *summary)
{
    return summary->total_ns ? (double)row->total_ns / (double)summary->total_ns : 0;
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
                               .call = item->record->call,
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
        row->first.wait_ns += wait_ns;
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

static void collect_command(struct collector *collector, struct item *item)
{
    struct summary *summary = collector->summary;
    const struct trace_command *command = &item->record->command;
    enum trace_state state = item->record->state;
    if (state == TRACE_REJECTED) {
        summary->rejected++;
        return;
    }
    if (summary->counts.enqueued == 0 || item->time < summary->first_time)
        summary->first_time = item->time;
    summary->last_time = MAX_OF(summary->last_time, MAX_OF(item->time, item->end));
    count(&summary->counts, state, item->estimated, item->repaired);
    count(&item->queue->counts, state, item->estimated, item->repaired);
    count(&item->row->counts, state, item->estimated, item->repaired);

    if (state == TRACE_FAILED)
        item->row->error = command->error;
    else if (state == TRACE_DONE)
        item->row->bytes += command->bytes;
    else if (item->queue->counts.unfinished <= IN_FLIGHT_PER_QUEUE)
        note_loose_end(&summary->in_flight, item);
    if (command->has_times)
        measure(item->row, item, &command->times);

    for (struct step step; walk_next_step(collector->profile, item, &step);) {
        if (!step.record.has_times)
            continue;
        count(&step.row->counts, TRACE_DONE, false, times_were_repaired(&step.record.times));
        measure(step.row, item, &step.record.times);
    }
}

static void collect(struct item *item, void *context)
{
    struct collector *collector = context;
    if (item->kind == ITEM_RANGE) {
        count(&item->row->counts, TRACE_DONE, false, item->repaired);
        item->row->holds_estimates |= item->estimated;
        item->row->busy_ns += (uint64_t)item->busy;
        statistics_add(item->row, (uint64_t)(item->end - item->start), false);
        return;
    }
    struct host_total *host = &collector->summary->host[host_activity_of(item)];
    uint64_t duration =
        (uint64_t)(item->kind == ITEM_PAUSE ? item->end - item->start : item->call_ns);
    host->count++;
    host->total_ns += duration;
    host->longest_ns = MAX_OF(host->longest_ns, duration);
    if (item->kind == ITEM_COMMAND)
        collect_command(collector, item);
    else if (item->kind == ITEM_HOST_CALL && item->record->state == TRACE_IN_CALL)
        note_loose_end(&collector->summary->unreturned, item);
}

static int compare_by_name(const void *a, const void *b)
{
    const struct row *left = *(struct row *const *)a;
    const struct row *right = *(struct row *const *)b;
    int order = strcmp(left->key.name, right->key.name);
    return order ? order : ORDER_OF(left->index, right->index);
}

static int compare_by_cost(const void *a, const void *b)
{
    const struct row *left = *(struct row *const *)a;
    const struct row *right = *(struct row *const *)b;
    int order = ORDER_OF(right->total_ns, left->total_ns);
    return order ? order : ORDER_OF(left->index, right->index);
}

static void number_and_rank(UT_array *list)
{
    array_sort(list, compare_by_name);
    struct row **rows = ARRAY_ITEMS(struct row *, list);
    for (unsigned i = 1; i < utarray_len(list); i++) {
        if (rows[i]->key.name == rows[i - 1]->key.name) {
            rows[i - 1]->variant = MAX_OF(rows[i - 1]->variant, 1);
            rows[i]->variant = rows[i - 1]->variant + 1;
        }
    }
    array_sort(list, compare_by_cost);
}

void summary_init(struct summary *summary, struct profile *profile)
{
    *summary = (struct summary){.rows = ARRAY_OF(struct row *),
                                .ranges = ARRAY_OF(struct row *),
                                .in_flight = ARRAY_OF(struct loose_end),
                                .unreturned = ARRAY_OF(struct loose_end)};
    profile_walk(profile, "adding up", collect, &(struct collector){summary, profile});
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings)
        summary->unrecorded += (*recording)->reader.header.unrecorded;
    for (struct row *row = profile->rows; row; row = row->hh.next) {
        statistics_settle(row);
        row->holds_estimates |= row->counts.estimated > 0;
        if (row->key.parent || row->counts.enqueued == 0)
            continue;
        bool is_range = row->key.class == TRACE_RANGE;
        array_push_pointer(is_range ? &summary->ranges : &summary->rows, row);
        summary->total_ns += is_range ? 0 : row->total_ns;
    }
    number_and_rank(&summary->rows);
    number_and_rank(&summary->ranges);
}

void summary_finish(struct summary *summary)
{
    array_free(&summary->rows);
    array_free(&summary->ranges);
    array_free(&summary->in_flight);
    array_free(&summary->unreturned);
}
