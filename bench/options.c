#include "bench/options.h"

#include "bench/cases.h"

#include <err.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: cltick-bench [OPTION]... [CASE | PATTERN]...\n"
    "Times cltick beside a device copy and its peers, in turns, and checks every result.\n"
    "A PATTERN such as 'scan*' picks from the named cases. Default: the headline cases.\n\n"
    "  -n, --size LIST     items, as in 1000,2^20 (default: 2^28 on a GPU, else 2^26)\n"
    "  -s, --sweep         all named cases, at sizes from 1 up to that default\n"
    "  -p, --peers LIST    any of boost,cub,highway,highway-all,pyopencl,tbb, or none\n"
    "                      (default: those built)\n"
    "  -d, --device TEXT   part of the device's name (default: the first GPU, else the first)\n"
    "  -t, --time MS       for each contender on each case (default: 20 on a GPU, else 200)\n"
    "  -r, --rounds N      turns that each contender takes in that time (default: 5)\n"
    "  -c, --clock WHICH   wall or device (default: device on a GPU from 2^23 items up)\n"
    "  -L, --limit SECONDS start no more cases after this long\n"
    "  -j, --json FILE     also write JSON; with '-', print that and no table\n"
    "  -l, --list          print the cases and stop\n\n";

static void add_case(struct options *options, const char *name)
{
    if (options->case_count == MAX_CASES)
        errx(2, "more than %d cases", MAX_CASES);
    options->cases[options->case_count++] = workload_parse(name);
}

static void add_matches(struct options *options, const char *const *names, const char *pattern)
{
    for (; *names; names++)
        if (fnmatch(pattern, *names, 0) == 0)
            add_case(options, *names);
}

static void add_argument(struct options *options, const char *argument)
{
    size_t before = options->case_count;
    if (!strpbrk(argument, "*?[")) {
        add_case(options, argument);
        return;
    }
    add_matches(options, headline_cases, argument);
    add_matches(options, sweep_cases, argument);
    if (options->case_count == before)
        errx(2, "no case matches '%s'; --sweep --list names them all", argument);
}

static void set_sizes(struct options *options, const char *list)
{
    char *copy = strdup(list);
    options->size_count = 0;
    for (char *rest = copy; rest;) {
        if (options->size_count == MAX_SIZES)
            errx(2, "more than %d sizes", MAX_SIZES);
        options->sizes[options->size_count++] = workload_parse_size(strsep(&rest, ","));
    }
    free(copy);
}

static enum stopwatch parse_stopwatch(const char *text)
{
    if (strcmp(text, "wall") != 0 && strcmp(text, "device") != 0)
        errx(2, "--clock takes wall or device, not '%s'", text);
    return *text == 'w' ? STOPWATCH_WALL : STOPWATCH_DEVICE;
}

void options_parse(struct options *options, int argc, char **argv)
{
    static const struct option known[] = {{"size", required_argument, NULL, 'n'},
                                          {"sweep", no_argument, NULL, 's'},
                                          {"peers", required_argument, NULL, 'p'},
                                          {"device", required_argument, NULL, 'd'},
                                          {"time", required_argument, NULL, 't'},
                                          {"rounds", required_argument, NULL, 'r'},
                                          {"clock", required_argument, NULL, 'c'},
                                          {"limit", required_argument, NULL, 'L'},
                                          {"json", required_argument, NULL, 'j'},
                                          {"list", no_argument, NULL, 'l'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"first-call", required_argument, NULL, 'F'},
                                          {0}};
    bool sweep = false, list = false;
    for (int option;
         (option = getopt_long(argc, argv, "n:sp:d:t:r:c:L:j:lh", known, NULL)) != -1;) {
        switch (option) {
        case 'n':
            set_sizes(options, optarg);
            break;
        case 's':
            sweep = true;
            break;
        case 'p':
            options->peers = optarg;
            break;
        case 'd':
            options->device = optarg;
            break;
        case 't':
            options->budget_ms = workload_parse_size(optarg);
            break;
        case 'r':
            options->rounds = workload_parse_size(optarg);
            break;
        case 'c':
            options->stopwatch = parse_stopwatch(optarg);
            break;
        case 'L':
            options->limit_s = workload_parse_size(optarg);
            break;
        case 'j':
            options->json_path = optarg;
            break;
        case 'l':
            list = true;
            break;
        case 'F':
            options->first_call = optarg;
            break;
        case 'h':
            printf("%s%s", usage, workload_syntax);
            exit(0);
        default:
            errx(2, "--help lists the options");
        }
    }
    for (int i = optind; i < argc; i++)
        add_argument(options, argv[i]);
    if (optind == argc && sweep)
        add_argument(options, "*");
    else if (optind == argc)
        add_matches(options, headline_cases, "*");
    options->default_sweep_sizes = sweep && options->size_count == 0;
    if (options->default_sweep_sizes)
        set_sizes(options, sweep_sizes);
    if (list) {
        for (size_t i = 0; i < options->case_count; i++)
            puts(options->cases[i].name);
        exit(0);
    }
}
