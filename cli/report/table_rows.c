/* The parts of the terminal's report that list rows. */
#include "cli/analysis/names.h"
#include "cli/report/sections.h"

#include <CL/cl.h>
#include <inttypes.h>

enum { FIRST_LAUNCHES_SHOWN = 5, OPTIONS_SHOWN = 60 };

/* The columns that commands and ranges share. */
static void add_counts(struct table *table, const char *prefix, const struct row *row)
{
    cell_row(table, prefix, row);
    table_cell(table, "%s", count_text(row->counts.enqueued).text);
}

static void add_figure(struct table *table, const struct row *row, uint64_t nanoseconds)
{
    if (row->measured)
        cell_duration(table, row->holds_estimates, (double)nanoseconds);
    else
        table_cell(table, "-");
}

static void add_row(struct table *table, const struct page *page, const struct row *row)
{
    add_counts(table, row->key.parent ? "  - " : "", row);
    add_figure(table, row, row->total_ns);
    table_cell(table, "%.1f%%", 100 * row_share(row, page->summary));
    add_figure(table, row, row->median_ns);
    add_figure(table, row, row->p99_ns);
    add_figure(table, row, row->mean_wait_ns);
    double rate = row_gigabytes_per_second(row);
    if (rate > 0)
        table_cell(table, "%.*f", rate < 0.1 ? 4 : 2, rate);
    else
        table_cell(table, "%s", "");
    table_cell(table, "%s", row->counts.repaired ? "*" : "");
}

static void print_row_notes(const struct page *page, const struct row *row)
{
    char *label = row_label(row);
    if (row->variant && row->key.class == TRACE_KERNEL)
        print_line(page->stream, "%s: program %08" PRIx32 " on %s%s%.*s%s", label,
                   (uint32_t)row->key.identity, row->key.device,
                   *row->options ? ", built with " : "", OPTIONS_SHOWN, row->options,
                   strlen(row->options) > OPTIONS_SHOWN ? "..." : "");
    else if (row->variant)
        print_line(page->stream, "%s: %s on %s", label, row_kind_name(row), row->key.device);
    if (row->counts.failed)
        print_line(page->stream, "%s: %s failed, the last with status %" PRId32 "%s", label,
                   count_text(row->counts.failed).text, row->error,
                   row->error == CL_PROFILING_INFO_NOT_AVAILABLE
                       ? " (it ran, but has no true times)"
                       : "");
    if (row->counts.unfinished)
        print_line(page->stream, "%s: %s unfinished", label,
                   count_text(row->counts.unfinished).text);
    free(label);
}

static void print_marks(const struct page *page)
{
    const struct summary *summary = page->summary;
    if (summary->counts.estimated)
        print_line(page->stream, "~ Estimated from a sample of the launches. Counts are exact.");
    if (!summary->counts.repaired)
        return;
    uint64_t error_ns = 0;
    ARRAY_FOR_EACH (struct row *, row, &summary->rows)
        error_ns = MAX_OF(error_ns, (*row)->error_ns);
    print_line(page->stream, "* The driver's times were wrong and were repaired, to within %s.",
               duration_text((double)error_ns).text);
}

static void print_omitted(const struct page *page, const UT_array *rows)
{
    if (utarray_len(rows) > page->row_limit)
        print_line(page->stream, "... and %u more, which cltick report lists",
                   utarray_len(rows) - page->row_limit);
}

void print_rows(const struct page *page)
{
    struct row **rows = ARRAY_ITEMS(struct row *, &page->summary->rows);
    unsigned count = MIN_OF(utarray_len(&page->summary->rows), page->row_limit);
    if (count == 0)
        return;
    struct table table = {.alignment = "lrrrrrrrl"};
    table_titles(&table, "Command|Count|Total|Share|Median|p99|Queue wait|GB/s|");
    for (unsigned i = 0; i < count; i++) {
        add_row(&table, page, rows[i]);
        /* A lone step would only repeat its primitive. */
        if (utarray_len(&rows[i]->steps) > 1) {
            ARRAY_FOR_EACH (struct row *, step, &rows[i]->steps)
                add_row(&table, page, *step);
        }
    }
    page_table(page, &table);
    print_omitted(page, &page->summary->rows);
    print_marks(page);
    for (unsigned i = 0; i < count; i++)
        print_row_notes(page, rows[i]);
}

void print_ranges(const struct page *page)
{
    struct row **rows = ARRAY_ITEMS(struct row *, &page->summary->ranges);
    unsigned count = MIN_OF(utarray_len(&page->summary->ranges), page->row_limit);
    if (count == 0)
        return;
    struct table table = {.alignment = "lrrrrrl"};
    table_titles(&table, "Range|Count|Total|Busy|Median|p99|");
    for (unsigned i = 0; i < count; i++) {
        add_counts(&table, "", rows[i]);
        add_figure(&table, rows[i], rows[i]->total_ns);
        add_figure(&table, rows[i], rows[i]->busy_ns);
        add_figure(&table, rows[i], rows[i]->median_ns);
        add_figure(&table, rows[i], rows[i]->p99_ns);
        table_cell(&table, "%s", rows[i]->counts.repaired ? "*" : "");
    }
    page_table(page, &table);
    print_omitted(page, &page->summary->ranges);
}

static uint64_t first_launch_cost(const void *element)
{
    const struct first_launches *first = &(*(struct row *const *)element)->first;
    return first->call_ns + first->wait_ns + first->run_ns;
}

static int compare_first_launches(const void *a, const void *b)
{
    return ORDER_OF(first_launch_cost(b), first_launch_cost(a));
}

/* Drivers compile at a kernel's first launch: in the enqueue, before START or after it. */
void print_first_launches(const struct page *page)
{
    UT_array rows = ARRAY_OF(struct row *);
    ARRAY_FOR_EACH (struct row *, row, &page->summary->rows)
        if ((*row)->first.count)
            array_push_pointer(&rows, *row);
    unsigned count = utarray_len(&rows);
    if (count == 0)
        return;
    array_sort(&rows, compare_first_launches);
    unsigned shown = page->row_limit < UINT32_MAX ? MIN_OF(count, FIRST_LAUNCHES_SHOWN) : count;
    struct table table = {.alignment = "lrrrr"};
    table_titles(&table, "First launch|In enqueue|Queue wait|Ran|Later median");
    for (unsigned i = 0; i < shown; i++) {
        const struct row *row = ARRAY_ITEMS(struct row *, &rows)[i];
        double launches = (double)row->first.count;
        cell_row(&table, "", row);
        cell_duration(&table, false, (double)row->first.call_ns / launches);
        cell_duration(&table, false, (double)row->first.wait_ns / launches);
        cell_duration(&table, false, (double)row->first.run_ns / launches);
        if (row->counts.timed > row->first.count)
            add_figure(&table, row, row->median_ns);
        else
            table_cell(&table, "-");
    }
    page_table(page, &table);
    if (shown < count)
        print_line(page->stream, "... and %u more", count - shown);
    array_free(&rows);
}
