/* The parts of a page that list kernels and other commands. */
#include "cli/analysis/statistics.h"
#include "cli/report/page.h"

#include <CL/cl.h>
#include <inttypes.h>

enum { KERNELS_SHOWN = 10, SIZES_SHOWN = 5, FIRST_LAUNCHES_SHOWN = 10, OPTIONS_SHOWN = 120 };

static void add_counts(struct table *table, const char *prefix, const struct row *row)
{
    table_cell(table, "%s%s", prefix, row->label);
    cell_count(table, row->counts.enqueued);
}

static void add_figure(struct table *table, const struct row *row, uint64_t nanoseconds)
{
    if (row->figures.measured)
        cell_duration(table, row->holds_estimates, (double)nanoseconds);
    else
        table_cell(table, "-");
}

static void add_row(struct table *table, const struct page *page, const struct row *row)
{
    add_counts(table, row->key.parent ? "  - " : "", row);
    add_figure(table, row, row->figures.total_ns);
    table_cell(table, "%.1f%%", 100 * row_share(row, page->summary));
    add_figure(table, row, row->figures.median_ns);
    add_figure(table, row, row->figures.p99_ns);
    add_figure(table, row, row_mean_wait_ns(row));
    table_cell(table, "%s", row->counts.repaired ? "*" : "");
}

/* The length of the option at `text`. "-D NAME" is one. */
static size_t option_length(const char *text)
{
    size_t lead = strncmp(text, "-D ", 3) == 0 || strncmp(text, "-I ", 3) == 0
                      ? 2 + strspn(text + 2, " ")
                      : 0;
    return lead + strcspn(text + lead, " \t\n");
}

/* Those of `options` that `others` lacks. The caller frees it. */
static char *options_without(const char *options, const char *others)
{
    char *kept = ZEROED(char, strlen(options) + 1);
    for (const char *at = options; *(at += strspn(at, " \t\n")); at += option_length(at)) {
        size_t length = option_length(at);
        const char *twin = others;
        while (*(twin += strspn(twin, " \t\n")) &&
               (option_length(twin) != length || memcmp(twin, at, length) != 0))
            twin += option_length(twin);
        if (!*twin)
            (void)sprintf(strchr(kept, '\0'), "%s%.*s", *kept ? " " : "", (int)length, at);
    }
    return kept;
}

static void print_variant(const struct page *page, const struct row *row)
{
    const struct row *other = row->namesake;
    char *added = options_without(row->options, other->options);
    char *lacking = options_without(other->options, row->options);
    char *whole_name = name_demangled(row->key.name);
    if (row->key.name != other->key.name)
        page_line(page, LINE_PLAIN, "%s: %.*s", row->label, OPTIONS_SHOWN, whole_name);
    else if (*added || *lacking)
        page_line(page, LINE_PLAIN, "%s: built with%s %.*s%s", row->label, *added ? "" : "out",
                  OPTIONS_SHOWN, *added ? added : lacking,
                  strlen(*added ? added : lacking) > OPTIONS_SHOWN ? "..." : "");
    else if (row->key.class == TRACE_KERNEL && row->key.identity != other->key.identity)
        page_line(page, LINE_PLAIN, "%s: from source %08" PRIx32, row->label,
                  (uint32_t)row->key.identity);
    if (row->key.device != other->key.device || row->kind != other->kind)
        page_line(page, LINE_PLAIN, "%s: %s on %s", row->label, row_kind_name(row->kind),
                  row->key.device);
    free(added);
    free(lacking);
    free(whole_name);
}

static void print_row_notes(const struct page *page, const struct row *row)
{
    if (row->variant && !page->brief)
        print_variant(page, row);
    if (row->counts.failed)
        page_line(page, LINE_PLAIN, "%s: %s failed, the last with %s", row->label,
                  count_text(row->counts.failed).text,
                  row->error == CL_PROFILING_INFO_NOT_AVAILABLE ? "no true times, though it ran"
                                                                : error_name(row->error).text);
    if (row->counts.unfinished)
        page_line(page, LINE_PLAIN, "%s: %s unfinished", row->label,
                  count_text(row->counts.unfinished).text);
}

static void print_marks(const struct page *page)
{
    const struct summary *summary = page->summary;
    if (summary->counts.estimated)
        page_line(page, LINE_PLAIN, "~ Estimated from a sample of the launches. Counts are exact.");
    uint64_t error_ns = 0;
    ARRAY_FOR_EACH (struct row *, row, &summary->rows)
        error_ns = MAX_OF(error_ns, (*row)->error_ns);
    if (summary->counts.repaired)
        page_line(page, LINE_PLAIN,
                  "* The driver's times were wrong and were repaired, to within %s.",
                  duration_text((double)error_ns).text);
}

void print_rows(const struct page *page)
{
    struct row **rows = ARRAY_ITEMS(struct row *, &page->summary->rows);
    unsigned count = MIN_OF(utarray_len(&page->summary->rows), page_limit(page, UINT_MAX));
    struct table table = {.alignment = "mrrrrrrl"};
    table_titles(&table, "Command|Count|Total|Share|Median|p99|Queued|");
    for (unsigned i = 0; i < count; i++) {
        add_row(&table, page, rows[i]);
        /* A lone step would only repeat its primitive. */
        if (rows[i]->kind == KIND_PRIMITIVE && utarray_len(&rows[i]->parts) > 1 && !page->brief) {
            ARRAY_FOR_EACH (struct row *, step, &rows[i]->parts)
                add_row(&table, page, *step);
        }
    }
    page_table(page, "Commands, by device time", &table, utarray_len(&page->summary->rows) - count);
    print_marks(page);
    for (unsigned i = 0; i < count; i++)
        print_row_notes(page, rows[i]);
}

static void add_size(struct table *table, const struct row *size)
{
    add_counts(table, "  ", size);
    add_figure(table, size, size->figures.total_ns);
    add_figure(table, size, size->figures.min_ns);
    add_figure(table, size, size->figures.median_ns);
    add_figure(table, size, size->figures.max_ns);
}

static void add_resources(struct table *table, const struct row *kernel)
{
    table_cell(table, "%s", kernel->label);
    table_cell(table, "%s", bytes_text((double)kernel->resources.local_memory).text);
    table_cell(table, "%s", bytes_text((double)kernel->resources.private_memory).text);
    cell_count(table, kernel->resources.group_multiple);
}

void print_sizes(const struct page *page)
{
    struct table table = {.alignment = "mrrrrr"};
    table_titles(&table, "Global / local size|Count|Total|Min|Median|Max");
    struct table resources = {.alignment = "mrrr"};
    table_titles(&resources, "Kernel|Local memory|Private memory|Group multiple");
    unsigned limit = page_limit(page, KERNELS_SHOWN);
    unsigned count = 0;
    ARRAY_FOR_EACH (struct row *, each, &page->summary->rows) {
        const struct row *kernel = *each;
        if (kernel->key.class != TRACE_KERNEL || ++count > limit)
            continue;
        table_cell(&table, "%s", kernel->label);
        table_titles(&table, "||||");
        if (kernel->resources.group_multiple)
            add_resources(&resources, kernel);
        unsigned sizes = 0;
        ARRAY_FOR_EACH (struct row *, size, &kernel->parts)
            if ((*size)->counts.enqueued && ++sizes <= page_limit(page, SIZES_SHOWN))
                add_size(&table, *size);
        if (sizes > page_limit(page, SIZES_SHOWN)) {
            table_cell(&table, "  ... %u more", sizes - page_limit(page, SIZES_SHOWN));
            table_titles(&table, "||||");
        }
    }
    page_table(page, "Kernels by launch size", &table, count - MIN_OF(count, limit));
    page_table(page, "Kernels' resources", &resources, 0);
}

void print_transfers(const struct page *page)
{
    struct table table = {.alignment = "mrrrr"};
    table_titles(&table, "Transfer|Bytes|Each|GB/s|Wall time");
    unsigned limit = page_limit(page, UINT_MAX);
    unsigned count = 0;
    ARRAY_FOR_EACH (struct row *, each, &page->summary->rows) {
        const struct row *row = *each;
        double rate = row_gigabytes_per_second(row);
        if (rate == 0 || ++count > limit)
            continue;
        table_cell(&table, "%s", row->label);
        table_cell(&table, "%s", bytes_text((double)row->bytes).text);
        table_cell(&table, "%s", bytes_text((double)row->bytes / (double)row->counts.timed).text);
        table_cell(&table, "%.*f", rate < 0.1 ? 4 : 2, rate);
        cell_duration(&table, false, (double)row->wall_ns);
    }
    page_table(page, "Transfers", &table, count - MIN_OF(count, limit));
}

void print_ranges(const struct page *page)
{
    struct row **rows = ARRAY_ITEMS(struct row *, &page->summary->ranges);
    unsigned count = MIN_OF(utarray_len(&page->summary->ranges), page_limit(page, UINT_MAX));
    struct table table = {.alignment = "mrrrrrl"};
    table_titles(&table, "Range|Count|Total|Busy|Median|p99|");
    for (unsigned i = 0; i < count; i++) {
        add_counts(&table, "", rows[i]);
        add_figure(&table, rows[i], rows[i]->figures.total_ns);
        add_figure(&table, rows[i], rows[i]->busy_ns);
        add_figure(&table, rows[i], rows[i]->figures.median_ns);
        add_figure(&table, rows[i], rows[i]->figures.p99_ns);
        table_cell(&table, "%s", rows[i]->counts.repaired ? "*" : "");
    }
    page_table(page, "Ranges", &table, utarray_len(&page->summary->ranges) - count);
}

static uint64_t first_launch_cost(const void *element)
{
    const struct first_launches *first = &(*(struct row *const *)element)->first;
    return first->call_ns + first->own_wait_ns + first->run_ns;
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
    array_sort(&rows, compare_first_launches);
    unsigned shown = MIN_OF(utarray_len(&rows), page_limit(page, FIRST_LAUNCHES_SHOWN));
    struct table table = {.alignment = "mrrrr"};
    table_titles(&table, "First launch|In enqueue|Own wait|Ran|Later median");
    for (unsigned i = 0; i < shown; i++) {
        const struct row *row = ARRAY_ITEMS(struct row *, &rows)[i];
        double launches = (double)row->first.count;
        table_cell(&table, "%s", row->label);
        cell_duration(&table, false, (double)row->first.call_ns / launches);
        cell_duration(&table, false, (double)row->first.own_wait_ns / launches);
        cell_duration(&table, false, (double)row->first.run_ns / launches);
        if (row->counts.timed > row->first.count)
            add_figure(&table, row, row->figures.median_ns);
        else
            table_cell(&table, "-");
    }
    page_table(page, "First launches", &table, utarray_len(&rows) - shown);
    array_free(&rows);
}
