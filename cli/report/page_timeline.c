/* The parts of a page that say when things happened. */
#include "cli/analysis/places.h"
#include "cli/report/page.h"

#include <inttypes.h>

enum { QUEUES_SHOWN = 16, GAPS_SHOWN = 5, LOOSE_ENDS_SHOWN = 20 };
enum { PICTURE_WIDTH = 40, SLICES_PER_COLUMN = SLICES / PICTURE_WIDTH };

static void cell_moment(struct table *table, int64_t time)
{
    table_cell(table, "%.6f s", (double)time * 1e-9);
}

/* HTML has real pictures. */
static void cell_picture(struct table *table, const struct page *page, const double *shares)
{
    char picture[PICTURE_WIDTH + 1] = "";
    for (size_t i = 0; i < PICTURE_WIDTH; i++)
        picture[i] =
            " .:+#"[(shares[i] > 0) + (shares[i] > 0.1) + (shares[i] > 0.5) + (shares[i] > 0.9)];
    table_cell(table, page->is_html ? "%.0s" : "|%s|", picture);
}

static void add_queue(struct table *table, const struct page *page, const struct queue *queue)
{
    const struct queue_activity *activity = &page->analysis->timeline.queues[queue->index];
    double shares[PICTURE_WIDTH] = {0};
    for (size_t slice = 0; slice < SLICES; slice++)
        shares[slice / SLICES_PER_COLUMN] += (double)activity->picture[slice] / SLICES_PER_COLUMN;
    table_cell(table, "%s", queue_label(page, queue));
    table_cell(table, "%s%.1f%%", queue->counts.estimated ? "~" : "",
               100 * (double)activity->busy_ns / (double)window_length(page->summary->window));
    cell_picture(table, page, shares);
}

static void add_memory(struct table *table, const struct page *page)
{
    const struct memory_use *memory = &page->analysis->memory;
    double shares[PICTURE_WIDTH] = {0};
    for (size_t slice = 0; slice < SLICES; slice++) {
        double *share = &shares[slice / SLICES_PER_COLUMN];
        *share = MAX_OF(*share, (double)memory->picture[slice] / (double)memory->peak_bytes);
    }
    table_cell(table, "memory, peak");
    table_cell(table, "%s", bytes_text((double)memory->peak_bytes).text);
    cell_picture(table, page, shares);
}

void print_queues(const struct page *page)
{
    unsigned limit = page_limit(page, QUEUES_SHOWN);
    UT_array queues = timeline_queues(&page->analysis->timeline, page->analysis->profile, limit);
    struct table table = {.alignment = "mrl"};
    table_titles(&table, page->is_html ? "Queue|Busy|"
                                       : "Queue|Busy|The run: . a little  : 10%  + 50%  # 90%");
    for (unsigned i = 0; i < MIN_OF(utarray_len(&queues), limit); i++)
        add_queue(&table, page, ARRAY_ITEMS(struct queue *, &queues)[i]);
    if (page->analysis->memory.peak_bytes)
        add_memory(&table, page);
    page_table(page, "Queues and device memory", &table,
               utarray_len(&queues) - MIN_OF(utarray_len(&queues), limit));
    array_free(&queues);
}

static void print_recurring_gaps(const struct page *page)
{
    struct table table = {.alignment = "rrrmm"};
    table_titles(&table, "Idle gaps|Total|Own code|After|Before");
    unsigned count = 0;
    TABLE_FOR_EACH (const struct gap_group, group, page->analysis->timeline.gap_groups) {
        if (group->count < 2 || ++count > page_limit(page, GAPS_SHOWN))
            continue;
        cell_count(&table, group->count);
        cell_duration(&table, false, (double)group->total_ns);
        cell_duration(&table, false, group->own_code_ns);
        table_cell(&table, "%s", group->key.after->label);
        table_cell(&table, "%s", group->key.before->label);
        if (group->key.after_place || group->key.before_place) {
            table_titles(&table, "||");
            table_cell(&table, "  %s", place_label(group->key.after_place));
            table_cell(&table, "  %s", place_label(group->key.before_place));
        }
    }
    page_table(page, "Recurring idle gaps", &table, 0);
}

void print_gaps(const struct page *page)
{
    print_recurring_gaps(page);
    const struct timeline *timeline = &page->analysis->timeline;
    struct table table = {.alignment = "rrlm"};
    table_titles(&table, "Idle gap|At|The host was|Before");
    for (unsigned i = 0; i < MIN_OF(timeline->gap_count, page_limit(page, GAPS_SHOWN)); i++) {
        const struct gap *gap = &timeline->gaps[i];
        bool is_call = gap->host && gap->host != page->analysis->profile->pauses;
        cell_duration(&table, gap->estimated, (double)(gap->end - gap->start));
        cell_moment(&table, gap->start);
        table_cell(&table, "%s%s (%.0f%%)", is_call ? "in " : "", gap_host_name(gap),
                   100 * gap->host_share);
        table_cell(&table, "%s%s", gap->before_first_launch ? "the first " : "",
                   usage_name(gap->before));
    }
    page_table(page, "The longest idle gaps", &table, 0);
}

static void print_in_flight(const struct page *page)
{
    const UT_array *list = &page->summary->in_flight;
    unsigned shown = MIN_OF(utarray_len(list), page_limit(page, LOOSE_ENDS_SHOWN));
    struct table table = {.alignment = "mmre"};
    table_titles(&table, "In flight at the end|On|Enqueued at|From");
    for (unsigned i = 0; i < shown; i++) {
        const struct loose_end *command = ARRAY_ITEMS(struct loose_end, list) + i;
        table_cell(&table, "%s%s", command->row->label,
                   command->in_call ? " (in its enqueue)" : "");
        table_cell(&table, "%s", queue_label(page, command->queue));
        cell_moment(&table, command->time);
        table_cell(&table, "%s", place_label(place_of(command->stack)));
    }
    page_table(page, "In flight at the end", &table, page->summary->counts.unfinished - shown);
}

void print_loose_ends(const struct page *page)
{
    print_in_flight(page);
    const UT_array *calls = &page->summary->unreturned;
    for (unsigned i = 0; i < MIN_OF(utarray_len(calls), page_limit(page, LOOSE_ENDS_SHOWN)); i++) {
        const struct loose_end *call = ARRAY_ITEMS(struct loose_end, calls) + i;
        const struct place *place = place_of(call->stack);
        char *process = process_label(call->process);
        if (i == 0)
            page_section(page, "Calls that never returned");
        page_line(page, LINE_PLAIN,
                  "%s never returned: called at %.6f s by thread %" PRIu64 " of %s%s%s",
                  call->function->name, (double)call->time * 1e-9, call->thread_id, process,
                  place ? ", from " : "", place_label(place));
        free(process);
    }
}
