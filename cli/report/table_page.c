/* The report for the terminal: its head, and the order of its parts. */
#include "cli/report/report.h"
#include "cli/report/sections.h"

enum { MAX_RECORDINGS_SHOWN = 8, COMMAND_LINE_SHOWN = 200 };

static void print_run(const struct page *page, const struct trace_header *header)
{
    struct short_text length = duration_text((double)(header->end - header->start));
    char *ending = NULL;
    if (header->ending == TRACE_EXITED)
        ending = text_format("exit status %u after %s", header->ending_code, length.text);
    else if (header->ending == TRACE_SIGNALLED)
        ending = text_format("ended by signal %u (%s) after %s", header->ending_code,
                             strsignal((int)header->ending_code), length.text);
    else
        ending = text_format("still running, or cltick run was killed");
    print_line(page->stream, "%.*s%s: %s", COMMAND_LINE_SHOWN, header->command_line,
               strlen(header->command_line) > COMMAND_LINE_SHOWN ? "..." : "", ending);
    free(ending);
}

static void print_devices(const struct page *page)
{
    UT_array names = ARRAY_OF(const char *);
    ARRAY_FOR_EACH (struct queue *, queue, &page->profile->queues) {
        bool known = (*queue)->counts.enqueued == 0;
        ARRAY_FOR_EACH (const char *, name, &names)
            known |= *name == (*queue)->device->name;
        if (!known && utarray_len(&names) < MAX_RECORDINGS_SHOWN) {
            array_push_pointer(&names, (*queue)->device->name);
            print_line(page->stream, "Device: %s", (*queue)->device->name);
        }
    }
    array_free(&names);
}

static void print_head(const struct page *page)
{
    const struct summary *summary = page->summary;
    unsigned recordings = utarray_len(&page->profile->recordings);
    struct recording **all = ARRAY_ITEMS(struct recording *, &page->profile->recordings);
    for (unsigned i = 0; i < MIN_OF(recordings, MAX_RECORDINGS_SHOWN); i++)
        print_run(page, &all[i]->reader.header);
    if (recordings > MAX_RECORDINGS_SHOWN)
        print_line(page->stream, "... and %u more runs", recordings - MAX_RECORDINGS_SHOWN);
    print_devices(page);

    const struct counts *counts = &summary->counts;
    print_line(page->stream, "Commands: %s enqueued = %s timed + %s failed + %s unfinished",
               count_text(counts->enqueued).text, count_text(counts->timed).text,
               count_text(counts->failed).text, count_text(counts->unfinished).text);
    if (counts->estimated)
        print_line(page->stream, "Of the timed, %s ran but were left out of the sample.",
                   count_text(counts->estimated).text);
    if (summary->rejected)
        print_line(page->stream, "The driver refused %s more.", count_text(summary->rejected).text);
    if (summary->unrecorded)
        print_line(page->stream,
                   "Not recorded: %s more, while recording was paused or had stopped.",
                   count_text(summary->unrecorded).text);
    for (unsigned i = 0; i < recordings; i++)
        if (all[i]->reader.header.stop_error)
            print_line(page->stream, "Recording to %s stopped early: %s.", all[i]->path,
                       strerror(all[i]->reader.header.stop_error));
}

void report_table(FILE *stream, struct profile *profile, const struct summary *summary,
                  unsigned row_limit)
{
    struct idleness idleness;
    idleness_init(&idleness, profile, summary);
    const struct page page = {stream, profile, summary, &idleness, row_limit};
    print_head(&page);
    print_rows(&page);
    print_ranges(&page);
    print_first_launches(&page);
    print_host(&page);
    print_queues(&page);
    print_gaps(&page);
    print_loose_ends(&page);
    free(idleness.pictures);
}
