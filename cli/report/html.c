/* The report as one page, with its pictures as inline SVG. It has no script and loads nothing. */
#include "cli/report/page.h"

#include <math.h>

enum { QUEUES_DRAWN = 12, DISTRIBUTIONS_DRAWN = 12, AXIS_TICKS = 5 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
    "<title>cltick report</title>\n<style>\n"
    "body{font:15px/1.4 system-ui,sans-serif;max-width:64em;margin:2em auto;padding:0 "
    "1em;color:#1c2430;background:#fff}\n"
    "h1{font-size:1.5em}h2{font-size:1.15em;margin:1.6em 0 .5em;border-bottom:1px solid #ccd}\n"
    "p{margin:.15em 0;overflow-wrap:anywhere}.title{font-weight:600;margin-top:.8em}\n"
    ".place,.detail{margin-left:1.3em}.place{font:13px/1.5 "
    "monospace;white-space:pre-wrap}.detail{color:#456}\n"
    "table{border-collapse:collapse;margin:.5em 0;font-size:14px}\n"
    "td,th{padding:.15em .7em;text-align:left;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "th{border-bottom:1px solid #ccd}tr:nth-child(odd) td{background:#f4f6f9}\n"
    ".r{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n"
    "svg{display:block;width:100%;height:2em;background:#f4f6f9;shape-rendering:crispEdges}svg."
    "tall{height:5em}\n"
    ".key span{margin-right:1em;display:inline-block}\n"
    ".key i{display:inline-block;width:.8em;height:.8em;margin-right:.3em}\n"
    ".axis{display:flex;justify-content:space-between;font-size:12px;color:#567}\n"
    ".track{margin-top:.5em;font-size:13px}\n"
    ".grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(18em,1fr));gap:.5em "
    "2em;align-items:end}\n"
    "</style>\n<h1>cltick report</h1>\n";

static const char *const colours[PART_COUNT] = {"#c9ced6", "#8a6d5a", "#9467bd", "#e377c2",
                                                "#f0a030", "#2a9d5c", "#d9483b", "#17becf",
                                                "#e8e8c0", "#4a7fc1"};

static void draw_key(const struct timeline *timeline)
{
    printf("<p class=key>");
    for (enum budget_part part = 0; part < PART_COUNT; part++)
        if (timeline->budget_ns[part])
            printf("<span><i style='background:%s'></i>%s</span>", colours[part],
                   budget_part_name(part));
    printf("</p>\n");
}

static void draw_budget(const struct timeline *timeline)
{
    printf("<h2>Where the wall time went</h2>\n<svg viewBox='0 0 100 1' preserveAspectRatio=none>");
    double x = 0;
    for (enum budget_part part = 0; part < PART_COUNT; part++) {
        double width =
            100 * (double)timeline->budget_ns[part] / (double)window_length(timeline->window);
        printf("<rect x='%.3f' width='%.3f' height='1' fill='%s'><title>%s: %.1f%%</title></rect>",
               x, width, colours[part], budget_part_name(part), width);
        x += width;
    }
    printf("</svg>\n");
    draw_key(timeline);
}

/* Opens a picture that is `width` units wide and 100 high. */
static void begin_picture(const char *title, size_t width, bool is_tall)
{
    printf("<p class=track>");
    print_html(stdout, title);
    printf("</p><svg%s viewBox='0 0 %zu 100' preserveAspectRatio=none>",
           is_tall ? " class=tall" : "", width);
}

/* Columns of those heights, from 0 to 1, which stand on `floors` and raise them. */
static void draw_columns(const double *heights, double *floors, size_t count, const char *colour)
{
    printf("<path fill='%s' d='", colour);
    for (size_t i = 0; i < count; i++) {
        if (heights[i] > 0)
            printf("M%zu %.1fh1v-%.1fh-1z", i, 100 * (1 - floors[i]),
                   fmax(100 * heights[i], floors[i] > 0 ? 0 : 2));
        floors[i] += heights[i];
    }
    printf("'/>");
}

static void draw_axis(double first, double last, bool is_logarithmic, int ticks)
{
    printf("<div class=axis>");
    for (int i = 0; i < ticks; i++) {
        double along = (double)i / (ticks - 1);
        printf("<span>%s</span>", duration_text(is_logarithmic ? first * pow(last / first, along)
                                                               : first + (last - first) * along)
                                      .text);
    }
    printf("</div>\n");
}

static void draw_run(const struct timeline *timeline)
{
    double totals[SLICES] = {0};
    double floors[SLICES] = {0};
    double heights[SLICES];
    for (size_t part = 0; part < PART_COUNT; part++)
        for (size_t i = 0; i < SLICES; i++)
            totals[i] += timeline->pictures[part][i];
    begin_picture("The run", SLICES, true);
    for (size_t part = 0; part < PART_COUNT; part++) {
        for (size_t i = 0; i < SLICES; i++)
            heights[i] = part == PART_OWN_CODE ? 1 - floors[i]
                                               : timeline->pictures[part][i] / fmax(totals[i], 1);
        draw_columns(heights, floors, SLICES, colours[part]);
    }
    printf("</svg>\n");
}

static void draw_track(const char *title, const double *heights, size_t count, const char *colour,
                       bool is_tall)
{
    begin_picture(title, count, is_tall);
    draw_columns(heights, (double[SLICES]){0}, count, colour);
    printf("</svg>\n");
}

static void draw_timeline(const struct page *page)
{
    const struct timeline *timeline = &page->analysis->timeline;
    struct profile *profile = page->analysis->profile;
    printf("<h2>Time line</h2>\n");
    draw_key(timeline);
    draw_run(timeline);
    double heights[SLICES];
    UT_array queues = timeline_queues(timeline, profile, QUEUES_DRAWN);
    array_truncate(&queues, QUEUES_DRAWN);
    ARRAY_FOR_EACH (struct queue *, queue, &queues) {
        for (size_t i = 0; i < SLICES; i++)
            heights[i] = timeline->queues[(*queue)->index].picture[i];
        draw_track(profile_format(profile, "Busy: %s", queue_label(page, *queue)), heights, SLICES,
                   colours[PART_KERNELS], false);
    }
    array_free(&queues);
    const struct memory_use *memory = &page->analysis->memory;
    if (memory->peak_bytes) {
        for (size_t i = 0; i < SLICES; i++)
            heights[i] = (double)memory->picture[i] / (double)memory->peak_bytes;
        draw_track(profile_format(profile, "Device memory, up to %s",
                                  bytes_text((double)memory->peak_bytes).text),
                   heights, SLICES, colours[PART_ALLOCATION], false);
    }
    draw_axis((double)timeline->window.from, (double)timeline->window.to, false, AXIS_TICKS);
}

static void draw_distribution(const struct page *page, const struct row *row)
{
    const struct figures *figures = &row->figures;
    uint32_t most = 1;
    for (size_t i = 0; i < HISTOGRAM_BINS; i++)
        most = MAX_OF(most, figures->histogram[i]);
    double heights[HISTOGRAM_BINS];
    for (size_t i = 0; i < HISTOGRAM_BINS; i++)
        heights[i] = (double)figures->histogram[i] / most;
    printf("<div>");
    draw_track(profile_format(page->analysis->profile, "%s: %s timed, median %s", row->label,
                              count_text(figures->measured).text,
                              duration_text((double)figures->median_ns).text),
               heights, HISTOGRAM_BINS,
               colours[row_moves_data(row) ? PART_TRANSFERS : PART_KERNELS], true);
    draw_axis((double)MAX_OF(figures->min_ns, 1), (double)figures->max_ns, true, 3);
    printf("</div>\n");
}

static void draw_distributions(const struct page *page)
{
    unsigned count = 0;
    ARRAY_FOR_EACH (struct row *, row, &page->summary->rows) {
        if ((*row)->figures.min_ns == (*row)->figures.max_ns ||
            ++count > page_limit(page, DISTRIBUTIONS_DRAWN))
            continue;
        if (count == 1)
            printf(
                "<h2>Distributions of device time, on logarithmic axes</h2>\n<div class=grid>\n");
        draw_distribution(page, *row);
    }
    if (count)
        printf("</div>\n");
}

void report_html(const struct report *report)
{
    struct page page = page_of(report, stdout);
    page.is_html = true;
    (void)fputs(head, stdout);
    print_head(&page);
    draw_budget(&report->analysis.timeline);
    print_budget(&page);
    print_findings(&page);
    print_failures(&page);
    draw_timeline(&page);
    draw_distributions(&page);
    print_details(&page);
    printf("</html>\n");
}
