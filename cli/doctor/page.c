#include "cli/doctor/page.h"

#include "cli/output.h"
#include "cli/table.h"

#include <math.h>
#include <string.h>

#define INDENT "  "

static const char *text_at(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool has_number(const json_t *object, const char *key)
{
    return json_is_number(json_object_get(object, key));
}

static void print_verdicts(const json_t *device)
{
    struct table table = {.alignment = "lll", .indent = INDENT};
    table_titles(&table, "Command|Without cltick|With cltick");
    const char *name = NULL;
    json_t *verdicts = NULL;
    json_object_foreach(json_object_get(device, "commands"), name, verdicts)
    {
        table_cell(&table, "%s", name);
        table_cell(&table, "%s", text_at(verdicts, "without", "-"));
        table_cell(&table, "%s", text_at(verdicts, "with", "-"));
    }
    table_print(&table, stdout);
}

/* Starts a row, and ends it too if the figure is missing. */
static bool begin_row(struct table *table, const char *title, const json_t *object, const char *key)
{
    table_cell(table, "%s", title);
    if (!has_number(object, key))
        table_cell(table, "unavailable");
    return has_number(object, key);
}

static void add_clock(struct table *table, const json_t *clock)
{
    const char *source = text_at(clock, "source", "none");
    table_cell(table, "Clock");
    table_cell(table, "%s",
               strcmp(source, "device") == 0 ? "the device's own"
               : strcmp(source, "host") == 0 ? "none on the device, so the host's"
                                             : "none");
    if (begin_row(table, "Resolution", clock, "resolution_ns"))
        table_cell(table, "%.0f ns (the driver says %.0f ns)", number_at(clock, "resolution_ns"),
                   number_at(clock, "claimed_resolution_ns"));
    double offset = number_at(clock, "offset_ns");
    if (begin_row(table, "Offset", clock, "offset_ns"))
        table_cell(table, "%+.6f s from CLOCK_MONOTONIC, within %s", offset / 1e9,
                   duration_text(number_at(clock, "offset_error_ns")).text);
    if (begin_row(table, "Drift", clock, "drift_ppm"))
        table_cell(table, "%+.1f ppm, within %.1f", number_at(clock, "drift_ppm"),
                   number_at(clock, "drift_error_ppm"));
}

/* Names only those that are not right. */
static void add_primitives(struct table *table, json_t *primitives)
{
    size_t right = 0, checked = 0;
    const char *name = NULL;
    json_t *verdict = NULL;
    json_object_foreach(primitives, name, verdict)
    {
        const char *text = json_string_value(verdict);
        if (strcmp(text, "not checked") == 0)
            continue;
        checked++;
        right += strcmp(text, "right") == 0;
        if (strcmp(text, "right") != 0) {
            table_cell(table, "%s", name);
            table_cell(table, "%s", text);
        }
    }
    table_cell(table, "Primitives");
    table_cell(table, "%zu right on a known input, of %zu checked", right, checked);
}

static void print_figures(const json_t *device)
{
    struct table table = {.alignment = "ll", .indent = INDENT};
    add_clock(&table, json_object_get(device, "clock"));
    const json_t *launch = json_object_get(device, "launch");
    if (begin_row(&table, "Launch latency", launch, "latency_ns"))
        table_cell(&table, "%s from QUEUED to START, %s there and back",
                   duration_text(number_at(launch, "latency_ns")).text,
                   duration_text(number_at(launch, "round_trip_ns")).text);
    if (begin_row(&table, "Copy bandwidth", device, "copy_gb_per_s"))
        table_cell(&table, "%.1f GB/s, read plus written", number_at(device, "copy_gb_per_s"));
    const json_t *score = json_object_get(device, "score");
    table_cell(&table, "Compute score");
    if (has_number(score, "value"))
        table_cell(&table, "%s million exchanges a second; rank %.0f",
                   count_text((unsigned long long)llround(number_at(score, "value"))).text,
                   number_at(score, "rank"));
    else
        table_cell(&table, "unavailable: %s", text_at(score, "reason", ""));
    add_primitives(&table, json_object_get(device, "primitives"));
    table_print(&table, stdout);
}

void page_print(const json_t *report)
{
    const json_t *loader = json_object_get(report, "loader");
    print_line(stdout, "Loader: %s", text_at(loader, "path", "none"));
    if (json_is_true(json_object_get(loader, "honours_layers")))
        puts("It honours OPENCL_LAYERS.");
    else if (json_is_object(loader))
        puts("It ignores OPENCL_LAYERS: link with -lcltick, set LD_PRELOAD, or use 'cltick run'.");
    if (json_object_get(report, "advice"))
        print_line(stdout, "%s", text_at(report, "advice", ""));

    size_t index = 0;
    json_t *device = NULL;
    json_array_foreach(json_object_get(report, "devices"), index, device)
    {
        putchar('\n');
        print_line(stdout, "%s (%s, driver %s)", text_at(device, "name", "A device"),
                   text_at(device, "platform", "?"), text_at(device, "driver_version", "?"));
        if (json_object_size(json_object_get(device, "commands")))
            print_verdicts(device);
        if (json_object_get(json_object_get(device, "clock"), "source")) {
            putchar('\n');
            print_figures(device);
        }
        if (json_object_get(device, "error"))
            print_line(stdout, INDENT "Not fully examined: %s", text_at(device, "error", ""));
    }
}

void page_print_issue(const json_t *report)
{
    print_line(stdout, "`cltick doctor` %s", text_at(report, "cltick", ""));
    puts("\n~~~~text");
    page_print(report);
    size_t index = 0;
    json_t *device = NULL;
    json_array_foreach(json_object_get(report, "devices"), index, device)
    {
        putchar('\n');
        print_line(stdout, "For the row of %s, a %s", text_at(device, "name", ""),
                   text_at(device, "type", ""));
        print_line(stdout, INDENT "Platform version: %s", text_at(device, "platform_version", ""));
        print_line(stdout, INDENT "Device version: %s", text_at(device, "device_version", ""));
        puts(INDENT "The driver's own times: previous END | QUEUED SUBMIT START END | next START");
        const char *name = NULL;
        json_t *verdicts = NULL;
        json_object_foreach(json_object_get(device, "commands"), name, verdicts)
            print_line(stdout, INDENT "%-15s %s", name, text_at(verdicts, "sample", "-"));
    }
    puts("~~~~");
}
