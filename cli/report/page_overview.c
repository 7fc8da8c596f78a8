/* The top of a page: the run, where its time went, what to change, and what failed. */
#include "cli/report/page.h"

#include <math.h>

enum { RECORDINGS_SHOWN = 8, FAILURES_SHOWN = 10, LOG_LINES_SHOWN = 12, BAR_WIDTH = 40 };
/* A summary whose lists had to be cut shorter than this also leaves out who called each place. */
enum { BRIEF_LIST_WITH_CALLERS = 3 };
#define LEAST_NAMED_SHARE 0.1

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
    const char *line = header->command_line;
    size_t room = page->brief
                      ? SCREEN_WIDTH - MIN_OF(strlen(ending) + strlen("...: "), SCREEN_WIDTH)
                  : page->is_html ? INT_MAX
                                  : 200;
    page_line(page, LINE_PLAIN, "%.*s%s: %s", (int)room, line, strlen(line) > room ? "..." : "",
              ending);
    free(ending);
}

static void print_devices(const struct page *page)
{
    UT_array names = ARRAY_OF(const char *);
    ARRAY_FOR_EACH (struct queue *, queue, &page->analysis->profile->queues) {
        bool known = (*queue)->counts.enqueued == 0;
        ARRAY_FOR_EACH (const char *, name, &names)
            known |= *name == (*queue)->device->name;
        if (!known && utarray_len(&names) < page_limit(page, RECORDINGS_SHOWN)) {
            array_push_pointer(&names, (*queue)->device->name);
            page_line(page, LINE_PLAIN, "Device: %s", (*queue)->device->name);
        }
    }
    array_free(&names);
}

void print_head(const struct page *page)
{
    const struct summary *summary = page->summary;
    unsigned recordings = utarray_len(&page->analysis->profile->recordings);
    struct recording **all = ARRAY_ITEMS(struct recording *, &page->analysis->profile->recordings);
    for (unsigned i = 0; i < MIN_OF(recordings, RECORDINGS_SHOWN); i++)
        print_run(page, &all[i]->reader.header);
    if (recordings > RECORDINGS_SHOWN)
        page_line(page, LINE_PLAIN, "... and %u more runs", recordings - RECORDINGS_SHOWN);
    if (window_length(summary->window) < summary->run_ns)
        page_line(page, LINE_PLAIN, "Only from %.6f s to %.6f s is reported.",
                  (double)summary->window.from * 1e-9, (double)summary->window.to * 1e-9);
    print_devices(page);

    const struct counts *counts = &summary->counts;
    page_line(page, LINE_PLAIN, "Commands: %s enqueued = %s timed + %s failed + %s unfinished",
              count_text(counts->enqueued).text, count_text(counts->timed).text,
              count_text(counts->failed).text, count_text(counts->unfinished).text);
    if (counts->estimated)
        page_line(page, LINE_PLAIN, "Of the timed, %s ran but were left out of the sample.",
                  count_text(counts->estimated).text);
    if (summary->rejected)
        page_line(page, LINE_PLAIN, "The driver refused %s more.",
                  count_text(summary->rejected).text);
    if (summary->unrecorded)
        page_line(page, LINE_PLAIN,
                  "Not recorded: %s more, while recording was paused or had stopped.",
                  count_text(summary->unrecorded).text);
    for (unsigned i = 0; i < recordings; i++)
        if (all[i]->reader.header.stop_error)
            page_line(page, LINE_PLAIN, "Recording to %s stopped early: %s.", all[i]->path,
                      strerror(all[i]->reader.header.stop_error));
    if (all[0]->reader.header.version == 1)
        page_line(page, LINE_PLAIN,
                  "Format version 1 has no call sites or memory, and its own code includes all "
                  "calls but enqueues, waits and builds.");
}

static double share_of_run(const struct page *page, double ns)
{
    return ns / (double)window_length(page->summary->window);
}

static int compare_parts(const void *a, const void *b, void *budget_ns)
{
    const int64_t *ns = budget_ns;
    int order = ORDER_OF(ns[*(const size_t *)b], ns[*(const size_t *)a]);
    return order ? order : ORDER_OF(*(const size_t *)a, *(const size_t *)b);
}

static bool is_plain_call(struct usage *usage)
{
    const struct function *function = usage->key.function;
    return !usage->key.row && function->purpose != TRACE_FOR_WAITING &&
           strncmp(function->name, "cl", 2) == 0;
}

/* Names a call that takes much of the run, since "builds" would not point to clGetProgramInfo. */
static void print_dearest_call(const struct page *page)
{
    UT_array calls = usages_by_place(&page->analysis->usages, is_plain_call);
    const struct usage *call = utarray_front(&calls);
    if (call && share_of_run(page, call->wall_ns) >= LEAST_NAMED_SHARE)
        page_line(page, LINE_PLAIN, "%.0f%% is in %s%s%s", 100 * share_of_run(page, call->wall_ns),
                  usage_name(call), call->place ? " at " : "", place_label(call->place));
    array_free(&calls);
}

void print_budget(const struct page *page)
{
    const int64_t *budget_ns = page->analysis->timeline.budget_ns;
    size_t parts[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++)
        parts[i] = i;
    qsort_r(parts, PART_COUNT, sizeof *parts, compare_parts, (void *)budget_ns);

    char line[PART_COUNT * sizeof "before the first call ~100%, "] = "";
    struct table table = {.alignment = "lrrl"};
    table_titles(&table, "Wall time");
    cell_duration(&table, false, (double)window_length(page->summary->window));
    table_titles(&table, "Share|");
    for (size_t i = 0; i < PART_COUNT && budget_ns[parts[i]]; i++) {
        const char *name = budget_part_name((enum budget_part)parts[i]);
        double share = share_of_run(page, (double)budget_ns[parts[i]]);
        if (share >= 0.005)
            (void)sprintf(strchr(line, '\0'), "%s%s %s%.0f%%", i ? ", " : "", name,
                          page->summary->counts.estimated ? "~" : "", 100 * share);
        table_cell(&table, "%s", name);
        cell_duration(&table, page->summary->counts.estimated, (double)budget_ns[parts[i]]);
        table_cell(&table, "%.1f%%", 100 * share);
        table_cell(&table, "%.*s", page->is_html ? 0 : (int)lround(share * BAR_WIDTH),
                   "########################################");
    }
    if (page->brief) {
        page_line(page, LINE_PLAIN, "Wall time: %s", line);
        table_clear(&table);
    }
    page_table(page, NULL, &table, 0);
    print_dearest_call(page);
}

static void print_place(const struct page *page, const struct place *place, const char *what)
{
    page_line(page, LINE_PLACE, "%s%s%s", place_label(place), place && *what ? ": " : "", what);
    if (place && *place->key.caller_text &&
        (!page->brief || page->brief >= BRIEF_LIST_WITH_CALLERS))
        page_line(page, LINE_PLACE, "  called from %s", place->key.caller_text);
}

void print_findings(const struct page *page)
{
    const UT_array *findings = &page->report->findings;
    unsigned count =
        MIN_OF(utarray_len(findings),
               page->brief ? (page->brief + 1) / 2 : report_limit(page->report, UINT_MAX));
    for (unsigned i = 0; i < count; i++) {
        const struct finding *finding = ARRAY_ITEMS(struct finding, findings) + i;
        if (i == 0 || !page->brief)
            page_section(page, i ? NULL : "Findings");
        if (finding->stake_ns > 0)
            page_line(page, LINE_TITLE, "%u. %s: %s, %.0f%% of the run", i + 1, finding->title,
                      duration_text(finding->stake_ns).text,
                      100 * share_of_run(page, finding->stake_ns));
        else
            page_line(page, LINE_TITLE, "%u. %s", i + 1, finding->title);
        for (unsigned spot = 0; spot < MIN_OF(finding->spot_count, page->brief ? 2 : MAX_SPOTS);
             spot++)
            print_place(page, finding->spots[spot].place, finding->spots[spot].what);
        if (!page->brief || i == 0)
            page_line(page, LINE_DETAIL, "%s", finding->cure);
    }
    if (count < utarray_len(findings))
        page_line(page, LINE_PLAIN, "... and %u more", utarray_len(findings) - count);
}

static void print_failure(const struct page *page, const struct usage *failure)
{
    const struct row *row = usage_row(failure);
    const char *error =
        profile_format(page->analysis->profile, "%s", error_name(failure->key.status).text);
    const char *times = failure->count > 1 ? profile_format(page->analysis->profile, ", %s times",
                                                            count_text(failure->count).text)
                                           : "";
    if (!row)
        page_line(page, LINE_TITLE, "%s failed with %s%s", failure_function(failure), error, times);
    else if (!failure->was_refused)
        page_line(page, LINE_TITLE, "%s failed with %s after it was enqueued%s", row->label, error,
                  times);
    else if (row->key.class == TRACE_OTHER_COMMAND)
        page_line(page, LINE_TITLE, "%s was refused with %s%s", failure_function(failure), error,
                  times);
    else
        page_line(page, LINE_TITLE, "%s of %s was refused with %s%s", failure_function(failure),
                  row->label, error, times);
    if (failure->place)
        print_place(page, failure->place,
                    row && failure->key.row->key.size.global[0] ? failure->key.row->label : "");
    page_log(page, failure_log(page->analysis, failure),
             page->is_html ? UINT_MAX
             : page->brief ? page->brief / 2
                           : LOG_LINES_SHOWN);
}

/* Refused queries come last, and the summary leaves them out. */
void print_failures(const struct page *page)
{
    unsigned limit = page->brief ? (page->brief + 1) / 2 : page_limit(page, FAILURES_SHOWN);
    unsigned count = 0;
    for (int routine = 0; routine <= !page->brief; routine++) {
        ARRAY_FOR_EACH (struct usage, failure, &page->analysis->failures) {
            if (failure_is_routine(failure) != routine || ++count > limit)
                continue;
            if (count == 1)
                page_section(page, "Failed calls");
            print_failure(page, failure);
        }
    }
    if (count > limit)
        page_line(page, LINE_PLAIN, "... and %u more", count - limit);
}
