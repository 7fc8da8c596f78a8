#include "cli/report/page.h"

void print_html(FILE *stream, const char *text)
{
    char *safe = text_for_terminal(text);
    for (const char *at = safe; *at; at++) {
        if (strchr("<>&\"'", *at))
            (void)fprintf(stream, "&#%d;", *at);
        else
            (void)fputc(*at, stream);
    }
    free(safe);
}

void page_section(const struct page *page, const char *heading)
{
    if (!page->is_html)
        (void)fputc('\n', page->stream);
    else if (heading)
        (void)fprintf(page->stream, "<h2>%s</h2>\n", heading);
}

void page_line(const struct page *page, enum line_style style, const char *format, ...)
{
    static const struct {
        const char *class;
        const char *first_indent;
        const char *indent;
    } styles[] = {{"plain", "", "  "},
                  {"title", "", "   "},
                  {"place", "   ", "     "},
                  {"detail", "   ", "   "}};
    va_list list;
    va_start(list, format);
    char *text = text_format_list(format, list);
    va_end(list);
    if (page->is_html) {
        (void)fprintf(page->stream, "<p class=%s>", styles[style].class);
        print_html(page->stream, text);
        (void)fputs("</p>\n", page->stream);
    } else {
        print_wrapped(page->stream, styles[style].first_indent, styles[style].indent, text);
    }
    free(text);
}

void page_log(const struct page *page, const char *log, unsigned lines)
{
    for (log += strspn(log, "\r\n"); *log && lines > 0; lines--) {
        size_t length = strcspn(log, "\r\n");
        page_line(page, LINE_PLACE, "| %.*s", (int)length, log);
        log += length + strspn(log + length, "\r\n");
    }
    if (*log && !page->brief)
        page_line(page, LINE_PLACE, "| ... (--format html and json have the rest)");
}

static void print_html_table(FILE *stream, const struct table *table)
{
    size_t columns = strlen(table->alignment);
    (void)fputs("<table>", stream);
    for (size_t i = 0; i < table->count; i++) {
        (void)fprintf(stream, "%s<t%c%s>", i % columns ? "" : "\n<tr>", i < columns ? 'h' : 'd',
                      table->alignment[i % columns] == 'r' ? " class=r" : "");
        print_html(stream, table->cells[i]);
    }
    (void)fputs("\n</table>\n", stream);
}

void page_table(const struct page *page, const char *heading, struct table *table, size_t omitted)
{
    if (table->count > strlen(table->alignment)) {
        page_section(page, heading);
        if (page->is_html)
            print_html_table(page->stream, table);
        else
            table_print(table, page->stream);
    }
    table_clear(table);
    if (omitted)
        page_line(page, LINE_PLAIN, "... and %s more", count_text(omitted).text);
}

void cell_duration(struct table *table, bool estimated, double nanoseconds)
{
    table_cell(table, "%s%s", estimated ? "~" : "", duration_text(nanoseconds).text);
}

void cell_count(struct table *table, uint64_t count)
{
    table_cell(table, "%s", count_text(count).text);
}

const char *queue_label(const struct page *page, const struct queue *queue)
{
    struct profile *profile = page->analysis->profile;
    char *process = process_label(queue->process);
    bool has_others = utarray_len(&profile->processes) > 1;
    const char *label = profile_format(profile, "%s%squeue %u", has_others ? process : "",
                                       has_others ? ", " : "", queue->number);
    free(process);
    return label;
}

const char *place_label(const struct place *place)
{
    return place ? place->key.text : "";
}
