/* The parts of the terminal's report that say when things happened. */
#include "cli/analysis/names.h"
#include "cli/report/sections.h"

#include <inttypes.h>

enum { QUEUES_SHOWN = 16, LOOSE_ENDS_SHOWN = 20 };

static void cell_moment(struct table *table, int64_t time)
{
    table_cell(table, "%.6f s", (double)time * 1e-9);
}

void print_host(const struct page *page)
{
    struct table table = {.alignment = "lrrr"};
    for (unsigned activity = 0; activity < HOST_ACTIVITY_COUNT; activity++) {
        const struct host_total *host = &page->summary->host[activity];
        if (host->count == 0)
            continue;
        if (table.count == 0)
            table_titles(&table, "Host|Count|Total|Longest");
        table_cell(&table, "%s", host_activity_name(activity));
        table_cell(&table, "%s", count_text(host->count).text);
        cell_duration(&table, false, (double)host->total_ns);
        cell_duration(&table, false, (double)host->longest_ns);
    }
    if (table.count)
        page_table(page, &table);
}

static void add_queue(struct table *table, const struct page *page, const struct queue *queue)
{
    const struct summary *summary = page->summary;
    char picture[PICTURE_WIDTH + 1] = "";
    for (unsigned slice = 0; slice < PICTURE_WIDTH; slice++) {
        double share = page->idleness->pictures[queue->index][slice];
        picture[slice] = " .:+#"[(share > 0) + (share > 0.1) + (share > 0.5) + (share > 0.9)];
    }
    bool estimated = queue->counts.estimated;
    double length = (double)(summary->last_time - summary->first_time);
    cell_queue(table, page, queue);
    table_cell(table, "%s%.0f%%", estimated ? "~" : "",
               length > 0 ? 100 * (double)queue->coverage.busy / length : 0);
    if (queue->waits)
        cell_duration(table, estimated, (double)queue->wait_ns / (double)queue->waits);
    else
        table_cell(table, "-");
    table_cell(table, "|%s|", picture);
}

static int compare_by_work(const void *a, const void *b)
{
    return ORDER_OF((*(struct queue *const *)b)->coverage.busy,
                    (*(struct queue *const *)a)->coverage.busy);
}

void print_queues(const struct page *page)
{
    UT_array queues = ARRAY_OF(struct queue *);
    ARRAY_FOR_EACH (struct queue *, queue, &page->profile->queues)
        if ((*queue)->counts.enqueued)
            array_push_pointer(&queues, *queue);
    unsigned count = utarray_len(&queues);
    if (count == 0)
        return;
    if (count > QUEUES_SHOWN)
        array_sort(&queues, compare_by_work);

    const struct summary *summary = page->summary;
    struct table table = {.alignment = "lrrl"};
    table_titles(&table, "Queue|Busy|Queue wait");
    table_cell(&table, "%s from %.3f s on; busy: . a little  : 10%%  + 50%%  # 90%%",
               duration_text((double)(summary->last_time - summary->first_time)).text,
               (double)summary->first_time * 1e-9);
    for (unsigned i = 0; i < MIN_OF(count, QUEUES_SHOWN); i++)
        add_queue(&table, page, ARRAY_ITEMS(struct queue *, &queues)[i]);
    page_table(page, &table);
    if (count > QUEUES_SHOWN)
        print_line(page->stream, "... and %u less busy queues, which --format json lists",
                   count - QUEUES_SHOWN);
    array_free(&queues);
}

void print_gaps(const struct page *page)
{
    const struct idleness *idleness = page->idleness;
    if (idleness->gap_count == 0)
        return;
    bool many_processes = utarray_len(&page->profile->processes) > 1;
    struct table table = {.alignment = "rrlll"};
    table_titles(&table, many_processes ? "Idle gap|At|Process|The host was|Between"
                                        : "Idle gap|At||The host was|Between");
    for (unsigned i = 0; i < idleness->gap_count; i++) {
        const struct gap *gap = &idleness->gaps[i];
        char *process = process_label(gap->device->process);
        char *after = row_label(gap->after);
        char *before = row_label(gap->before);
        double share = 0;
        unsigned activity = gap_host_activity(gap, &share);
        cell_duration(&table, gap->estimated, (double)(gap->end - gap->start));
        cell_moment(&table, gap->start);
        table_cell(&table, "%s", many_processes ? process : "");
        table_cell(&table, "%s%s (%.0f%%)", activity < HOST_PAUSED ? "in " : "",
                   host_activity_name(activity), 100 * share);
        table_cell(&table, "%s and %s%s", after, gap->before_first_launch ? "the first " : "",
                   before);
        free(process);
        free(after);
        free(before);
    }
    page_table(page, &table);
}

static void print_in_flight(const struct page *page)
{
    const UT_array *list = &page->summary->in_flight;
    unsigned shown = MIN_OF(utarray_len(list), LOOSE_ENDS_SHOWN);
    if (shown == 0)
        return;
    struct table table = {.alignment = "llrrl"};
    table_titles(&table, "In flight at the end|On|Command|Enqueued at|");
    for (unsigned i = 0; i < shown; i++) {
        const struct loose_end *command = ARRAY_ITEMS(struct loose_end, list) + i;
        cell_row(&table, "", command->row);
        cell_queue(&table, page, command->queue);
        table_cell(&table, "%" PRIu64, command->id);
        cell_moment(&table, command->time);
        table_cell(&table, "%s", command->in_call ? "its enqueue never returned" : "");
    }
    page_table(page, &table);
    if (page->summary->counts.unfinished > shown)
        print_line(page->stream, "... and %s more",
                   count_text(page->summary->counts.unfinished - shown).text);
}

void print_loose_ends(const struct page *page)
{
    print_in_flight(page);
    const UT_array *calls = &page->summary->unreturned;
    for (unsigned i = 0; i < MIN_OF(utarray_len(calls), LOOSE_ENDS_SHOWN); i++) {
        const struct loose_end *call = ARRAY_ITEMS(struct loose_end, calls) + i;
        char *process = process_label(call->process);
        if (i == 0)
            (void)fputc('\n', page->stream);
        print_line(page->stream, "%s never returned: called at %.6f s by thread %" PRIu64 " of %s",
                   host_call_name(call->call), (double)call->time * 1e-9, call->thread_id, process);
        free(process);
    }
}
