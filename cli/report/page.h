/* A report for people, as text for a terminal or as HTML. Its sections are written once for both,
 * and one with nothing to say prints nothing. */
#ifndef CLTICK_CLI_REPORT_PAGE_H
#define CLTICK_CLI_REPORT_PAGE_H

#include "cli/report/report.h"
#include "cli/table.h"

#include <limits.h>

struct page {
    FILE *stream;
    bool is_html;
    const struct report *report;
    const struct analysis *analysis;
    const struct summary *summary;
    /* Not 0 for the summary after a run: how long its lists may be. */
    unsigned brief;
};

static inline struct page page_of(const struct report *report, FILE *stream)
{
    return (struct page){.stream = stream,
                         .report = report,
                         .analysis = &report->analysis,
                         .summary = &report->analysis.summary};
}

static inline unsigned page_limit(const struct page *page, unsigned usual)
{
    return page->brief ? page->brief : report_limit(page->report, usual);
}

/* page.c */

enum line_style { LINE_PLAIN, LINE_TITLE, LINE_PLACE, LINE_DETAIL };

/* A terminal gets a blank line in place of the heading, which may be NULL. */
void page_section(const struct page *page, const char *heading);
__attribute__((format(printf, 3, 4))) void page_line(const struct page *page, enum line_style style,
                                                     const char *format, ...);
void page_log(const struct page *page, const char *log, unsigned lines);

/* Starts a section with the table, whose first row is its titles, unless it has no other. Says how
 * many rows were `omitted`, and frees the cells. */
void page_table(const struct page *page, const char *heading, struct table *table, size_t omitted);

void print_html(FILE *stream, const char *text);
void cell_duration(struct table *table, bool estimated, double nanoseconds);
void cell_count(struct table *table, uint64_t count);
const char *queue_label(const struct page *page, const struct queue *queue);
const char *place_label(const struct place *place);

/* page_overview.c */
void print_head(const struct page *page);
void print_budget(const struct page *page);
void print_findings(const struct page *page);
void print_failures(const struct page *page);

/* page_commands.c */
void print_rows(const struct page *page);
void print_sizes(const struct page *page);
void print_transfers(const struct page *page);
void print_ranges(const struct page *page);
void print_first_launches(const struct page *page);

/* page_host.c */
void print_sites(const struct page *page);
void print_builds(const struct page *page);
void print_host(const struct page *page);

/* page_timeline.c */
void print_queues(const struct page *page);
void print_gaps(const struct page *page);
void print_loose_ends(const struct page *page);

/* text.c: all the tables, in their order. */
void print_details(const struct page *page);

#endif
