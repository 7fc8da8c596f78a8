#include "cli/report/report.h"

#include <getopt.h>
#include <limits.h>
#include <strings.h>

static const char help[] =
    "Usage: cltick report FILE... [--format table|json|csv|chrome]\n"
    "\n"
    "Explains a recording on stdout. Several, such as one for each MPI rank, are reported\n"
    "together on one time line.\n"
    "\n"
    "  -f, --format table    rows by cost, first launches, queues and idle gaps (the default)\n"
    "               json     the same, for programs\n"
    "               csv      the rows\n"
    "               chrome   every command and host call, for ui.perfetto.dev\n"
    "  -h, --help            print this help\n"
    "\n"
    "The exit status is 2 if a file is damaged or cannot be read. A truncated one is reported as\n"
    "far as it is whole, with a warning.\n";

enum format { TABLE, JSON, CSV, CHROME, FORMAT_COUNT };

static enum format format_named(const char *name)
{
    static const char *const names[FORMAT_COUNT] = {"table", "json", "csv", "chrome"};
    enum format format = TABLE;
    while (format < FORMAT_COUNT && strcasecmp(name, names[format]) != 0)
        format++;
    return format;
}

static int report(struct profile *profile, enum format format)
{
    struct summary summary;
    summary_init(&summary, profile);
    if (format == TABLE)
        report_table(stdout, profile, &summary, UINT_MAX);
    else if (format == JSON)
        report_json(profile, &summary);
    else if (format == CSV)
        report_csv(&summary);
    else
        report_chrome(profile);
    summary_finish(&summary);
    /* So that a warning is the last thing on the screen. */
    (void)fflush(stdout);
    return profile_check(profile) > TRACE_TRUNCATED ? EXIT_TROUBLE : EXIT_SUCCESS;
}

int report_main(int argc, char **argv)
{
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'}, {"help", no_argument, NULL, 'h'}, {0}};
    enum format format = TABLE;
    for (int option = 0; (option = getopt_long(argc, argv, ":f:h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(help, stdout) < 0;
        if (option != 'f')
            return option_error("report", option, argv);
        format = format_named(optarg);
        if (format == FORMAT_COUNT)
            return usage_error("report", "--format is table, json, csv or chrome, not '%s'",
                               optarg);
    }
    if (optind == argc)
        return usage_error("report", "name a recording to report on");

    struct profile profile;
    profile_init(&profile);
    bool opened = true;
    for (int i = optind; i < argc; i++)
        opened &= profile_open(&profile, argv[i]);
    int status = opened ? report(&profile, format) : EXIT_TROUBLE;
    profile_finish(&profile);
    return status;
}
