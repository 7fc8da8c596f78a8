#include "cli/diff.h"

#include "cli/analysis/analysis.h"
#include "cli/analysis/comparison.h"
#include "cli/table.h"

#include <getopt.h>
#include <math.h>

static const char help[] =
    "Usage: cltick diff OLD NEW [--fail-above PERCENT]\n"
    "\n"
    "Compares two recordings: the wall time and its parts, each command's total, and\n"
    "each kernel's median at each launch size. Noise is what chance could explain.\n"
    "\n"
    "      --fail-above PERCENT   exit with status 1 if a command is slower by more\n"
    "                             than PERCENT, beyond the noise and by more than a\n"
    "                             trifle, or if a command, a build or the run\n"
    "                             has begun to fail\n"
    "  -h, --help                 print this help\n"
    "\n"
    "The exit status is 2 if a file cannot be read. With --fail-above it is also 2\n"
    "if a recording is not whole, or if the two have no timed command in common.\n";

/* Sizes that changed are all listed. Wall times that differ by less than this are called alike. */
enum { SIZES_SHOWN = 3 };
#define WALL_NOISE 0.1

struct run {
    struct profile profile;
    struct analysis analysis;
};

struct gate {
    /* A fraction; NAN when there is no gate. */
    double limit;
    double all_ns;
    struct totals kernels;
    unsigned compared;
    unsigned broken;
};

static void cell_change(struct table *table, double old, double new)
{
    double fraction = fraction_of_change(old, new);
    if (old == 0 && new != 0)
        table_cell(table, "-");
    else if (fraction >= 9)
        table_cell(table, "%.0fx", fraction + 1);
    else
        table_cell(table, "%+.1f%%", 100 * fraction);
}

static void add_durations(struct table *table, double old_ns, double new_ns)
{
    table_cell(table, "%s", duration_text(old_ns).text);
    table_cell(table, "%s", duration_text(new_ns).text);
    cell_change(table, old_ns, new_ns);
}

static void add_change(struct table *table, struct gate *gate, struct change change)
{
    static const char *const verdicts[] = {"within noise", "faster", "slower", "a trifle"};
    bool breaks = change.verdict == SLOWER && change.least > gate->limit;
    add_durations(table, change.old_ns, change.new_ns);
    table_cell(table, "%.*f%%", change.noise < 1, 100 * fmin(change.noise, 99));
    table_cell(table, "%s%s", verdicts[change.verdict], breaks ? ": FAIL" : "");
    gate->broken += breaks;
}

static void add_total(struct table *table, const struct row *row)
{
    uint64_t ns = !row ? 0 : row_moves_data(row) ? row->wall_ns : row->figures.total_ns;
    table_cell(table, "%s", row && row->figures.measured ? duration_text((double)ns).text : "-");
}

/* For a pair whose times cannot be compared. Gives false for any other. */
static bool add_unmatched(struct table *table, struct gate *gate, const struct row *old,
                          const struct row *new)
{
    bool breaks = old && new &&
                  ((new->counts.failed && !old->counts.failed) ||
                   (old->figures.measured && !new->figures.measured));
    if (old && new && !breaks && old->figures.measured)
        return false;
    const char *verdict = !new                 ? "gone"
                          : !old               ? "new"
                          : !breaks            ? "not timed before"
                          : new->counts.failed ? "fails now"
                                               : "never finished";
    breaks &= !isnan(gate->limit);
    add_total(table, old);
    add_total(table, new);
    table_titles(table, "-|-");
    table_cell(table, "%s%s", verdict, breaks ? ": FAIL" : "");
    gate->broken += breaks;
    return true;
}

/* Counts are exact, so more launches of the same kind are slower, however noisy their times. */
static void add_counts(struct table *table, struct gate *gate, const struct pair *pair,
                       double more_work)
{
    uint64_t old = pair->old->counts.enqueued;
    uint64_t new = pair->new->counts.enqueued;
    if (old == new)
        return;
    bool breaks = more_work > gate->limit;
    table_cell(table, "  count");
    table_cell(table, "%s", count_text(old).text);
    table_cell(table, "%s", count_text(new).text);
    cell_change(table, (double)old, (double)new);
    table_cell(table, "%s", "");
    table_cell(table, "%s%s", more_work > 0 ? "more work" : "", breaks ? ": FAIL" : "");
    gate->broken += breaks;
}

static uint64_t weight_of(const struct pair *pair)
{
    return MAX_OF(pair->old ? pair->old->figures.total_ns : 0,
                  pair->new ? pair->new->figures.total_ns : 0);
}

static int compare_pairs(const void *a, const void *b)
{
    return ORDER_OF(weight_of(b), weight_of(a));
}

/* A kernel's sizes, or for any other command the pair itself. */
static UT_array parts_of(const struct pair *pair)
{
    UT_array parts = ARRAY_OF(struct pair);
    if ((pair->old ? pair->old : pair->new)->key.class == TRACE_KERNEL)
        parts = pair_rows(pair->old ? &pair->old->parts : &parts,
                          pair->new ? &pair->new->parts : &parts);
    else
        utarray_push_back(&parts, pair);
    array_sort(&parts, compare_pairs);
    return parts;
}

static void add_launches(struct table *table, struct gate *gate, const UT_array *parts)
{
    unsigned shown = 0;
    ARRAY_FOR_EACH (struct pair, part, parts) {
        if (!part->old || !part->new || !part->old->figures.measured ||
            !part->new->figures.measured)
            continue;
        struct change change = compare_launches(part, gate->all_ns);
        if (++shown > SIZES_SHOWN && change.verdict != SLOWER)
            continue;
        bool has_size = part->new->key.size.global[0];
        table_cell(table, "  %s%s%s", change.is_of_quickest ? "quickest" : "median",
                   has_size ? " of " : "", has_size ? part->new->label : "");
        add_change(table, gate, change);
    }
}

static void add_pair(struct table *table, const struct pair *pair, struct gate *gate)
{
    const struct row *row = pair->new ? pair->new : pair->old;
    bool computes = row->kind == KIND_KERNEL || row->kind == KIND_PRIMITIVE;
    struct totals totals = {0};
    UT_array parts = parts_of(pair);
    ARRAY_FOR_EACH (struct pair, part, &parts) {
        totals_add(&totals, part);
        if (computes)
            totals_add(&gate->kernels, part);
    }
    table_cell(table, "%s", row->label);
    gate->compared += pair->old && pair->new && pair->old->figures.measured;
    if (!add_unmatched(table, gate, pair->old, pair->new)) {
        add_change(table, gate,
                   computes ? compare_totals(&totals, gate->all_ns)
                            : compare_transfers(pair, gate->all_ns));
        add_counts(table, gate, pair, computes ? added_work(&totals, gate->all_ns) : 0);
        if (computes)
            add_launches(table, gate, &parts);
    }
    array_free(&parts);
}

static void print_commands(const struct summary *old, const struct summary *new, struct gate *gate)
{
    UT_array pairs = pair_rows(&old->rows, &new->rows);
    array_sort(&pairs, compare_pairs);
    struct table table = {.alignment = "mrrrrl"};
    table_titles(&table, "Command|Old|New|Change|Noise|Verdict");
    ARRAY_FOR_EACH (struct pair, pair, &pairs)
        if ((pair->new ? pair->new : pair->old)->kind != KIND_SYNCHRONIZATION)
            add_pair(&table, pair, gate);
    table_cell(&table, "All kernels");
    add_change(&table, gate, compare_totals(&gate->kernels, gate->all_ns));
    table_print(&table, stdout);
    array_free(&pairs);
}

static double host_time(const struct analysis *analysis)
{
    double ns = 0;
    ARRAY_FOR_EACH (struct function *, function, &analysis->summary.functions)
        ns += *function == analysis->profile->pauses ? 0 : (double)(*function)->total_ns;
    return ns;
}

static void add_overall(struct table *table, const char *name, double old_ns, double new_ns)
{
    table_cell(table, "%s", name);
    add_durations(table, old_ns, new_ns);
    table_cell(table, "%s",
               new_ns > old_ns * (1 + WALL_NOISE)   ? "slower"
               : old_ns > new_ns * (1 + WALL_NOISE) ? "faster"
                                                    : "alike");
}

static void print_runs(const struct analysis *old, const struct analysis *new)
{
    struct table table = {.alignment = "lrrrl"};
    table_titles(&table, "The run|Old|New|Change|");
    add_overall(&table, "wall time", (double)old->summary.run_ns, (double)new->summary.run_ns);
    for (enum budget_part part = 0; part < PART_COUNT; part++) {
        if (!old->timeline.budget_ns[part] && !new->timeline.budget_ns[part])
            continue;
        table_cell(&table, "  %s", budget_part_name(part));
        add_durations(&table, (double)old->timeline.budget_ns[part],
                      (double)new->timeline.budget_ns[part]);
        table_titles(&table, "");
    }
    add_overall(&table, "host in OpenCL calls", host_time(old), host_time(new));
    table_print(&table, stdout);
    (void)putchar('\n');
}

static uint64_t bad_endings(const struct analysis *analysis)
{
    uint64_t count = 0;
    ARRAY_FOR_EACH (struct recording *, recording, &analysis->profile->recordings) {
        const struct trace_header *header = &(*recording)->reader.header;
        count += header->ending != TRACE_EXITED || header->ending_code != 0;
    }
    return count;
}

static uint64_t failed_builds(const struct analysis *analysis)
{
    uint64_t count = 0;
    ARRAY_FOR_EACH (struct usage, failure, &analysis->failures)
        if (!failure->key.row && failure->key.function->purpose == TRACE_FOR_BUILDING)
            count += failure->count;
    return count;
}

/* A run that breaks does less work, and so would look faster. */
static void print_breakage(const struct analysis *old, const struct analysis *new,
                           struct gate *gate)
{
    const struct {
        const char *name;
        uint64_t old, new;
        /* For a count that may vary between healthy runs. */
        bool only_from_zero;
    } lines[] = {{"runs that ended badly", bad_endings(old), bad_endings(new), false},
                 {"failed builds", failed_builds(old), failed_builds(new), false},
                 {"refused enqueues", old->summary.rejected, new->summary.rejected, true}};
    struct table table = {.alignment = "lrrl"};
    bool is_empty = true;
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        if (!lines[i].old && !lines[i].new)
            continue;
        if (is_empty)
            table_titles(&table, "Trouble|Old|New|");
        is_empty = false;
        bool is_worse = lines[i].new > lines[i].old && !(lines[i].only_from_zero && lines[i].old);
        bool breaks = is_worse && !isnan(gate->limit);
        table_cell(&table, "%s", lines[i].name);
        table_cell(&table, "%s", count_text(lines[i].old).text);
        table_cell(&table, "%s", count_text(lines[i].new).text);
        table_cell(&table, "%s%s", is_worse ? "worse" : "", breaks ? ": FAIL" : "");
        gate->broken += breaks;
    }
    if (is_empty)
        return;
    (void)putchar('\n');
    table_print(&table, stdout);
}

static bool is_whole(const struct run *run, enum trace_condition *worst)
{
    enum trace_condition condition = profile_check(&run->profile);
    *worst = MAX_OF(*worst, condition);
    bool whole = condition == TRACE_WHOLE;
    ARRAY_FOR_EACH (struct recording *, recording, &run->profile.recordings) {
        int error = (*recording)->reader.header.stop_error;
        if (error)
            complain("%s stopped early: %s", (*recording)->path, strerror(error));
        whole &= !error;
    }
    return whole;
}

static int compare(struct run *old, struct run *new, double limit)
{
    analysis_init(&old->analysis, &old->profile, WHOLE_RUN);
    analysis_init(&new->analysis, &new->profile, WHOLE_RUN);
    struct gate gate = {.limit = limit / 100, .all_ns = (double)old->analysis.summary.total_ns};
    print_runs(&old->analysis, &new->analysis);
    print_commands(&old->analysis.summary, &new->analysis.summary, &gate);
    print_breakage(&old->analysis, &new->analysis, &gate);
    (void)fflush(stdout);
    analysis_finish(&old->analysis);
    analysis_finish(&new->analysis);

    enum trace_condition worst = TRACE_WHOLE;
    bool whole = is_whole(old, &worst);
    whole &= is_whole(new, &worst);
    if (isnan(limit))
        return worst > TRACE_TRUNCATED ? EXIT_TROUBLE : EXIT_SUCCESS;
    if (!whole || (gate.compared == 0 && !gate.broken)) {
        complain("cannot judge: %s", whole ? "the recordings have no timed command in common"
                                           : "a recording is not whole");
        return EXIT_TROUBLE;
    }
    if (gate.broken)
        complain("the lines marked FAIL are beyond the limit of %g%%", limit);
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
