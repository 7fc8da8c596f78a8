#include "cli/diff.h"

#include "cli/analysis/names.h"
#include "cli/analysis/pairing.h"
#include "cli/analysis/statistics.h"
#include "cli/table.h"

#include <getopt.h>
#include <math.h>

static const char help[] =
    "Usage: cltick diff OLD NEW [--fail-above PERCENT]\n"
    "\n"
    "Compares each kernel's median time in two recordings. Noise is the change that the scatter\n"
    "of the launches, or their drift during the runs, could explain.\n"
    "\n"
    "      --fail-above PERCENT   exit with status 1 if a kernel or a primitive is slower by more\n"
    "                             than PERCENT and beyond the noise, or has begun to fail\n"
    "  -h, --help                 print this help\n"
    "\n"
    "The exit status is 2 if a file cannot be read. With --fail-above it is also 2 if a recording\n"
    "is not whole, or if the two have no kernel in common.\n";

struct run {
    struct profile profile;
    struct summary summary;
};

struct gate {
    /* NAN when there is no gate. */
    double limit;
    unsigned compared;
    unsigned broken;
};

static double percent_change(uint64_t old, uint64_t new)
{
    return old == new ? 0 : 100 * ((double)new - (double)old) / (double)MAX_OF(old, 1);
}

static bool is_gated(const struct row *row)
{
    return row_kind(row) == KIND_KERNEL || row_kind(row) == KIND_PRIMITIVE;
}

/* Gives the verdict, and says whether it breaks the gate. */
static const char *judge(const struct pair *pair, double limit, bool *breaks)
{
    const struct row *old = pair->old;
    const struct row *new = pair->new;
    if (!old || !new)
        return old ? "gone" : "new";
    *breaks = (new->counts.failed && !old->counts.failed) || (old->measured && !new->measured);
    if (*breaks)
        return new->counts.failed ? "fails now" : "never finished";
    if (!old->measured)
        return "not timed before";
    double change = percent_change(old->median_ns, new->median_ns);
    if (fabs(change) <= statistics_noise_percent(old, new))
        return "within noise";
    *breaks = change > limit;
    return change > 0 ? "slower" : "faster";
}

static void add_median(struct table *table, const struct row *row)
{
    if (row && row->measured)
        table_cell(table, "%s%s", row->holds_estimates ? "~" : "",
                   duration_text((double)row->median_ns).text);
    else
        table_cell(table, "-");
}

static void add_pair(struct table *table, const struct pair *pair, struct gate *gate)
{
    const struct row *old = pair->old;
    const struct row *new = pair->new;
    const struct row *row = new ? new : old;
    char *label = row_label(row);
    table_cell(table, "%s", label);
    free(label);
    table_cell(table, "%s", old ? count_text(old->counts.enqueued).text : "-");
    table_cell(table, "%s", new ? count_text(new->counts.enqueued).text : "-");
    add_median(table, old);
    add_median(table, new);
    if (old && new && old->measured &&new->measured) {
        table_cell(table, "%+.1f%%", percent_change(old->median_ns, new->median_ns));
        if (old->measured > 1 && new->measured > 1)
            table_cell(table, "%.1f%%", statistics_noise_percent(old, new));
        else
            table_cell(table, "unknown");
        table_cell(table, "%+.1f%%", percent_change(old->total_ns, new->total_ns));
    } else {
        table_titles(table, "-|-|-");
    }
    bool breaks = false;
    const char *verdict = judge(pair, gate->limit, &breaks);
    breaks &= is_gated(row) && !isnan(gate->limit);
    table_cell(table, "%s%s", verdict, breaks ? ": FAIL" : "");
    gate->compared += old && new && old->measured &&is_gated(row);
    gate->broken += breaks;
}

static uint64_t weight_of(const struct pair *pair)
{
    return MAX_OF(pair->old ? pair->old->total_ns : 0, pair->new ? pair->new->total_ns : 0);
}

static int compare_pairs(const void *a, const void *b)
{
    return ORDER_OF(weight_of(b), weight_of(a));
}

static void print_comparison(const struct summary *old, const struct summary *new,
                             struct gate *gate)
{
    UT_array pairs = pair_rows(old, new);
    array_sort(&pairs, compare_pairs);
    struct table table = {.alignment = "lrrrrrrrl"};
    table_titles(&table,
                 "Command|Old count|New count|Old median|New median|Change|Noise|In total|Verdict");
    ARRAY_FOR_EACH (struct pair, pair, &pairs)
        add_pair(&table, pair, gate);
    table_print(&table, stdout);
    array_free(&pairs);
    printf("\nAll commands: %s, then %s (%+.1f%%)\n", duration_text((double)old->total_ns).text,
           duration_text((double)new->total_ns).text, percent_change(old->total_ns, new->total_ns));
    (void)fflush(stdout);
}

static bool is_whole(const struct run *run, enum trace_condition *worst)
{
    enum trace_condition condition = profile_check(&run->profile);
    *worst = MAX_OF(*worst, condition);
    const struct recording *recording =
        ARRAY_ITEMS(struct recording *, &run->profile.recordings)[0];
    int error = recording->reader.header.stop_error;
    if (error)
        complain("%s stopped early: %s", recording->path, strerror(error));
    return condition == TRACE_WHOLE && !error;
}

static int compare(struct run *old, struct run *new, double limit)
{
    summary_init(&old->summary, &old->profile);
    summary_init(&new->summary, &new->profile);
    struct gate gate = {.limit = limit};
    print_comparison(&old->summary, &new->summary, &gate);
    summary_finish(&old->summary);
    summary_finish(&new->summary);

    enum trace_condition worst = TRACE_WHOLE;
    bool whole = is_whole(old, &worst);
    whole &= is_whole(new, &worst);
    if (isnan(limit))
        return worst > TRACE_TRUNCATED ? EXIT_TROUBLE : EXIT_SUCCESS;
    if (!whole || gate.compared == 0) {
        complain("cannot judge: %s", whole ? "the recordings have no timed kernel in common"
                                           : "a recording is not whole");
        return EXIT_TROUBLE;
    }
    if (gate.broken)
        complain("%u of %u kernels failed the limit of %g%%", gate.broken, gate.compared, limit);
    return gate.broken ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* NAN unless the text is a number from 0 up, with or without a percent sign. */
static double parse_percent(const char *text)
{
    char *end = NULL;
    double percent = strtod(text, &end);
    bool valid = end != text && !end[strspn(end, " %\r")] && isfinite(percent) && percent >= 0;
    return valid ? percent : NAN;
}

int diff_main(int argc, char **argv)
{
    static const struct option options[] = {
        {"fail-above", required_argument, NULL, 'F'}, {"help", no_argument, NULL, 'h'}, {0}};
    double limit = NAN;
    for (int option = 0; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(help, stdout) < 0;
        if (option != 'F')
            return option_error("diff", option, argv);
        limit = parse_percent(optarg);
        if (isnan(limit))
            return usage_error("diff", "--fail-above takes a percentage such as 5 or 2.5, not '%s'",
                               optarg);
    }
    if (argc - optind != 2)
        return usage_error("diff", "name two recordings, the old and the new");

    struct run old;
    struct run new;
    profile_init(&old.profile);
    profile_init(&new.profile);
    bool opened = profile_open(&old.profile, argv[optind]);
    opened &= profile_open(&new.profile, argv[optind + 1]);
    int status = opened ? compare(&old, &new, limit) : EXIT_TROUBLE;
    profile_finish(&old.profile);
    profile_finish(&new.profile);
    return status;
}
