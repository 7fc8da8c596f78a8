/* What the parts of the terminal's report share. */
#include "cli/analysis/names.h"
#include "cli/report/sections.h"

void page_table(const struct page *page, struct table *table)
{
    (void)fputc('\n', page->stream);
    table_print(table, page->stream);
}

void cell_duration(struct table *table, bool estimated, double nanoseconds)
{
    table_cell(table, "%s%s", estimated ? "~" : "", duration_text(nanoseconds).text);
}

void cell_row(struct table *table, const char *prefix, const struct row *row)
{
    char *label = row_label(row);
    table_cell(table, "%s%s", prefix, label);
    free(label);
}

void cell_queue(struct table *table, const struct page *page, const struct queue *queue)
{
    char *process = process_label(queue->process);
    if (utarray_len(&page->profile->processes) > 1)
        table_cell(table, "%s, queue %u", process, queue->number);
    else
        table_cell(table, "queue %u", queue->number);
    free(process);
}
