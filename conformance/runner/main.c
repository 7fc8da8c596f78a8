/* cltick-conformance: checks an OpenCL device's events, and cltick's contract if it is loaded. */
#include "conformance/runner/run.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { EXIT_TROUBLE = 2, DEFAULT_TIMEOUT_SECONDS = 120 };

static const char usage[] =
    "Usage: cltick-conformance [OPTION]... [RULE]...\n"
    "Checks that a device's events follow the OpenCL specification and that their times are true.\n"
    "A RULE is a name, a group or a pattern such as 'command.*image*'. By default all are run.\n"
    "\n"
    "  -p, --platform WHICH   a number from 0, or part of a name (default: the first with a "
    "device)\n"
    "  -d, --device WHICH     the same, within the platform\n"
    "  -j, --junit FILE       also write the verdicts as JUnit XML\n"
    "  -t, --timeout SECONDS  fail a rule that takes longer (default 120)\n"
    "  -c, --require-cltick   exit with status 2 unless cltick is loaded\n"
    "  -l, --list             list the rules\n"
    "  -h, --help\n"
    "\n"
    "To test with cltick, set OPENCL_LAYERS or LD_PRELOAD to the path of libcltick.so.\n"
    "Exit status: 0 if no rule failed, 1 if one did, 2 if the rules could not be run.\n";

struct options {
    const char *junit;
    bool require_cltick;
    bool list;
};

static _Noreturn __attribute__((format(printf, 1, 2))) void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("cltick-conformance: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

static unsigned parse_seconds(const char *text)
{
    char *end = NULL;
    long seconds = strtol(text, &end, 10);
    if (*end || seconds <= 0 || seconds > INT_MAX)
        give_up("--timeout needs a positive whole number of seconds, not '%s'", text);
    return (unsigned)seconds;
}

static struct options parse_options(int argc, char **argv, struct run *run)
{
    static const struct option known[] = {
        {"platform", required_argument, NULL, 'p'}, {"device", required_argument, NULL, 'd'},
        {"junit", required_argument, NULL, 'j'},    {"timeout", required_argument, NULL, 't'},
        {"require-cltick", no_argument, NULL, 'c'}, {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},           {0}};
    struct options options = {0};
    run->timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    for (int letter; (letter = getopt_long(argc, argv, "p:d:j:t:clh", known, NULL)) != -1;) {
        switch (letter) {
        case 'p':
            run->platform_choice = optarg;
            break;
        case 'd':
            run->device_choice = optarg;
            break;
        case 'j':
            options.junit = optarg;
            break;
        case 't':
            run->timeout_seconds = parse_seconds(optarg);
            break;
        case 'c':
            options.require_cltick = true;
            break;
        case 'l':
            options.list = true;
            break;
        case 'h':
            (void)fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            give_up("try --help");
        }
    }
    return options;
}

static bool matches(const struct outcome *outcome, const char *pattern)
{
    return strcmp(pattern, outcome->group) == 0 || fnmatch(pattern, outcome->name, 0) == 0;
}

static void choose_rules(struct run *run, char **patterns, int pattern_count)
{
#define ADDRESS(name) &name##_group,
    static const struct rule_group *const groups[] = {RULE_GROUPS(ADDRESS) NULL};
    for (const struct rule_group *const *group = groups; *group; group++)
        for (size_t i = 0; i < (*group)->count; i++) {
            if (run->count == RUN_MAX_RULES)
                give_up("there are more rules than RUN_MAX_RULES");
            struct outcome *outcome = &run->outcomes[run->count];
            *outcome = (struct outcome){.rule = &(*group)->rules[i], .group = (*group)->name};
            (void)snprintf(outcome->name, sizeof outcome->name, "%s.%s", outcome->group,
                           outcome->rule->name);
            bool chosen = pattern_count == 0;
            for (int p = 0; p < pattern_count; p++)
                chosen |= matches(outcome, patterns[p]);
            run->count += chosen;
        }
    for (int p = 0; p < pattern_count; p++) {
        bool used = false;
        for (size_t i = 0; i < run->count; i++)
            used |= matches(&run->outcomes[i], patterns[p]);
        if (!used)
            give_up("no rule matches '%s'; --list shows them all", patterns[p]);
    }
}

int main(int argc, char **argv)
{
    struct run *run =
        mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run == MAP_FAILED)
        give_up("out of memory");
    struct options options = parse_options(argc, argv, run);
    choose_rules(run, argv + optind, argc - optind);
    if (options.list) {
        for (size_t i = 0; i < run->count; i++)
            printf("%-34s %s\n", run->outcomes[i].name, run->outcomes[i].rule->statement);
        return EXIT_SUCCESS;
    }

    if (!run_rules(run)) {
        if (run->device[0])
            give_up("no such device. There are:\n%s", run->device);
        give_up("no OpenCL device; install a driver, such as pocl-opencl-icd");
    }
    report_summary(run);
    if (options.junit) {
        FILE *file = fopen(options.junit, "w");
        if (file)
            report_junit(run, file);
        if (!file || ferror(file) | fclose(file))
            give_up("cannot write %s: %s", options.junit, strerror(errno));
    }
    if (options.require_cltick && !run->cltick[0])
        give_up("cltick was not loaded");
    return run_tally(run, VERDICT_FAIL) ? EXIT_FAILURE : EXIT_SUCCESS;
}
