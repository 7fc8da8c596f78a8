/* The report for a terminal, whole and in brief. */
#include "cli/report/page.h"

/* A screen of 24 lines also has to hold the recording's name and the next prompt. */
enum { BRIEF_LINES = 21, BRIEF_LIST_LENGTH = 6 };

void print_details(const struct page *page)
{
    print_loose_ends(page);
    print_rows(page);
    print_sizes(page);
    print_transfers(page);
    print_ranges(page);
    print_sites(page);
    print_first_launches(page);
    print_builds(page);
    print_host(page);
    print_queues(page);
    print_gaps(page);
}

void report_table(const struct report *report)
{
    const struct page page = page_of(report, stdout);
    print_head(&page);
    print_budget(&page);
    print_findings(&page);
    print_failures(&page);
    print_details(&page);
}

/* The caller frees it. */
static char *brief_text(const struct report *report, unsigned list_length)
{
    char *text = NULL;
    size_t size = 0;
    struct page page = page_of(report, checked(open_memstream(&text, &size)));
    page.brief = list_length;
    print_head(&page);
    print_budget(&page);
    print_loose_ends(&page);
    print_failures(&page);
    print_findings(&page);
    print_rows(&page);
    if (fclose(page.stream) != 0)
        out_of_memory();
    return checked(text);
}

/* Shortens the lists until the text fits. If it never does, its end is cut off. */
void report_brief(FILE *stream, const struct report *report)
{
    for (unsigned list_length = BRIEF_LIST_LENGTH; list_length > 0; list_length--) {
        char *text = brief_text(report, list_length);
        const char *end = text;
        for (unsigned line = 0; line < BRIEF_LINES && *end; line++)
            end = strchrnul(end, '\n') + (strchr(end, '\n') != NULL);
        bool is_final = !*end || list_length == 1;
        if (is_final)
            (void)fwrite(text, 1, (size_t)(end - text), stream);
        free(text);
        if (is_final)
            return;
    }
}
