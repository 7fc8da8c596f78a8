#include "cli/report/report.h"

#include <getopt.h>
#include <math.h>
#include <strings.h>

static const char help[] =
    "Usage: cltick report FILE... [-f FORMAT] [--from TIME] [--to TIME] [--top N]\n"
    "                             [--name PATTERN]\n"
    "\n"
    "Says on stdout where a run's time went, and which lines to change. Several\n"
    "recordings, such as one for each MPI rank, are reported on one time line.\n"
    "\n"
    "  -f, --format table    for the terminal (the default)\n"
    "               html     one page with pictures, which needs no other file\n"
    "               json     for programs\n"
    "               csv      the rows of commands\n"
    "               chrome   every command and host call, for ui.perfetto.dev\n"
    "               folded   wall time by stack, for flame graphs\n"
    "      --from TIME       leave out the run before TIME, such as 1.5 or 200ms\n"
    "      --to TIME         leave out the run after TIME\n"
    "      --top N           list the N largest in each table\n"
    "      --name PATTERN    list only names that hold or match PATTERN\n"
    "  -h, --help            print this help\n"
    "\n"
    "The exit status is 2 if a file is damaged or cannot be read. A truncated one is\n"
    "reported as far as it is whole, with a warning.\n";

static const struct format {
    const char *name;
    void (*print)(const struct report *report);
} formats[] = {{"table", report_table}, {"html", report_html},     {"json", report_json},
               {"csv", report_csv},     {"chrome", report_chrome}, {"folded", report_folded}};

struct request {
    const struct format *format;
    struct window window;
    struct report report;
};

static const struct format *format_named(const char *name)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

/* Negative unless the text is a time from 0 up, in seconds or with a unit. */
static int64_t parse_time(const char *text)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"", 1e9}, {"s", 1e9},    {"ms", 1e6},  {"us", 1e3},
                 {"ns", 1}, {"min", 60e9}, {"h", 3600e9}};
    char *unit = NULL;
    double number = strtod(text, &unit);
    for (size_t i = 0; unit != text && number >= 0 && i < sizeof units / sizeof *units; i++)
        if (strcasecmp(unit + strspn(unit, " "), units[i].name) == 0)
            return llround(fmin(number * units[i].ns, (double)LATEST_TIME));
    return -1;
}

/* Gives 0, or else complains. */
static int take_option(struct request *request, int option, char **argv)
{
    switch (option) {
    case 'f':
        request->format = format_named(optarg);
        return request->format
                   ? 0
                   : usage_error("report",
                                 "--format is table, html, json, csv, chrome or folded, not '%s'",
                                 optarg);
    case 'F':
    case 'T':
        if (parse_time(optarg) < 0)
            return usage_error("report", "--%s takes a time such as 1.5 or 200ms, not '%s'",
                               option == 'F' ? "from" : "to", optarg);
        *(option == 'F' ? &request->window.from : &request->window.to) = parse_time(optarg);
        return 0;
    case 't':
        request->report.top = parse_count(optarg, INT32_MAX);
        return request->report.top
                   ? 0
                   : usage_error("report", "--top takes a whole number from 1 up, not '%s'",
                                 optarg);
    case 'n':
        request->report.pattern = optarg;
        return 0;
    default:
        return option_error("report", option, argv);
    }
}

static int print_report(struct request *request, struct profile *profile)
{
    struct report *report = &request->report;
    report_init(report, profile, request->window);
    const struct summary *summary = &report->analysis.summary;
    bool is_within_run = request->window.from < summary->run_ns;
    if (is_within_run)
        request->format->print(report);
    /* So that a warning is the last thing on the screen. */
    (void)fflush(stdout);
    if (!is_within_run)
        complain("--from lies beyond the run, which took %s",
                 duration_text((double)summary->run_ns).text);
    else if (report->pattern && !utarray_len(&summary->rows) && !utarray_len(&summary->ranges) &&
             !utarray_len(&summary->functions))
        complain("no name matches '%s'", report->pattern);
    report_finish(report);
    return profile_check(profile) > TRACE_TRUNCATED || !is_within_run ? EXIT_TROUBLE : EXIT_SUCCESS;
}

int report_main(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, 'f'},
                                            {"from", required_argument, NULL, 'F'},
                                            {"to", required_argument, NULL, 'T'},
                                            {"top", required_argument, NULL, 't'},
                                            {"name", required_argument, NULL, 'n'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct request request = {.format = formats, .window = WHOLE_RUN};
    for (int option = 0; (option = getopt_long(argc, argv, ":f:h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(help, stdout) < 0;
        if (take_option(&request, option, argv))
            return EXIT_TROUBLE;
    }
    if (request.window.from >= request.window.to)
        return usage_error("report", "--to must be later than --from");
    if (optind == argc)
        return usage_error("report", "name a recording to report on");

    struct profile profile;
    profile_init(&profile);
    bool opened = true;
    for (int i = optind; i < argc; i++)
        opened &= profile_open(&profile, argv[i]);
    int status = opened ? print_report(&request, &profile) : EXIT_TROUBLE;
    profile_finish(&profile);
    return status;
}
