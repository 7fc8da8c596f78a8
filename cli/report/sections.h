/* The parts of the report for the terminal. A part with nothing to say prints nothing. */
#ifndef CLTICK_CLI_REPORT_SECTIONS_H
#define CLTICK_CLI_REPORT_SECTIONS_H

#include "cli/analysis/idleness.h"
#include "cli/table.h"

struct page {
    FILE *stream;
    struct profile *profile;
    const struct summary *summary;
    const struct idleness *idleness;
    unsigned row_limit;
};

/* table_cells.c: the first prints a blank line, then the table. */
void page_table(const struct page *page, struct table *table);
void cell_duration(struct table *table, bool estimated, double nanoseconds);
void cell_row(struct table *table, const char *prefix, const struct row *row);
void cell_queue(struct table *table, const struct page *page, const struct queue *queue);

/* table_rows.c */
void print_rows(const struct page *page);
void print_first_launches(const struct page *page);
void print_ranges(const struct page *page);

/* table_timeline.c */
void print_loose_ends(const struct page *page);
void print_queues(const struct page *page);
void print_gaps(const struct page *page);
void print_host(const struct page *page);

#endif
