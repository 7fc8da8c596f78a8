#include "cli/analysis/findings.h"

#include <math.h>

/* A finding needs both this share of the run and this time. Gaps need more, since every program has
 * some work of its own. */
#define LEAST_SHARE 0.03
#define LEAST_GAP_SHARE 0.10
#define LEAST_STAKE_NS 5e6
/* A place is named if it has this share of its finding. */
#define LEAST_SPOT_SHARE 0.1
/* What the shortest launch takes, which no better shape would save. */
#define LAUNCH_FLOOR_NS 10e3

/* How many make a habit. */
enum {
    MANY_TRANSFERS = 100,
    MANY_WAITS = 50,
    MANY_ALLOCATIONS = 10,
    MANY_GAPS = 3,
    MAX_GAP_FINDINGS = 3
};
enum {
    MANY_OBJECTS = 100,
    MANY_LARGE_OBJECTS = 16,
    MUCH_MEMORY = 1 << 30,
    MANY_EVENTS = 1000,
    LARGEST_USUAL_GROUP = 256
};

struct search {
    const struct analysis *analysis;
    struct profile *profile;
    UT_array findings;
};

static void add_spot(struct finding *finding, const struct place *place, const char *what)
{
    if (finding->spot_count < MAX_SPOTS)
        finding->spots[finding->spot_count++] = (struct spot){place, what};
}

static bool keep_if_large(struct search *search, const struct finding *finding, double least_share)
{
    double run_ns = (double)window_length(search->analysis->summary.window);
    bool is_large = finding->stake_ns >= fmax(least_share * run_ns, LEAST_STAKE_NS);
    if (is_large)
        utarray_push_back(&search->findings, finding);
    return is_large;
}

static bool is_small_transfer(struct usage *usage)
{
    return usage->key.pattern == PATTERN_SMALL_TRANSFER;
}

static bool is_lone_wait(struct usage *usage)
{
    return usage->key.pattern == PATTERN_LONE_WAIT;
}

static bool is_allocation(struct usage *usage)
{
    return usage->freed || usage->live < (int64_t)usage->created;
}

static double work_items(const struct launch_size *size)
{
    return (double)size->global[0] * (double)MAX_OF(size->global[1], 1) *
           (double)MAX_OF(size->global[2], 1);
}

/* The work-items of a group; for the driver's choice, the most that divide each dimension. */
static uint64_t group_size(const struct launch_size *size)
{
    if (size->local[0])
        return size->local[0] * MAX_OF(size->local[1], 1) * MAX_OF(size->local[2], 1);
    uint64_t items = 1;
    for (size_t i = 0; i < COMMAND_DIMENSIONS && size->global[i]; i++) {
        uint64_t divisor = LARGEST_USUAL_GROUP;
        while (size->global[i] % divisor)
            divisor--;
        items *= divisor;
    }
    return items;
}

/* Turns the wall time of a launch into the part that is lost if only `used` of the device works. */
static bool stake_unused(struct usage *usage, double used)
{
    /* By the median, since a first launch may include compiling. */
    const struct row *size = usage->key.row;
    double each_ns =
        (double)size->figures.median_ns - fmax(LAUNCH_FLOOR_NS, (double)usage_row(usage)->error_ns);
    double running_ns = fmin(usage->wall_ns - usage->compiling_ns, each_ns * (double)usage->count);
    usage->wall_ns = running_ns * (1 - used);
    return used <= 0.5 && running_ns > 0;
}

static bool has_size(const struct usage *usage)
{
    const struct row *row = usage->key.row;
    return row && row->key.size.global[0] && row->counts.timed > row->first.count &&
           usage_row(usage)->compute_units;
}

static bool is_too_small(struct usage *usage)
{
    if (!has_size(usage))
        return false;
    const struct launch_size *size = &usage->key.row->key.size;
    const struct row *kernel = usage_row(usage);
    uint64_t group = size->local[0] ? group_size(size) : kernel->resources.group_multiple;
    return stake_unused(usage, ceil(work_items(size) / (double)MAX_OF(group, 1)) /
                                   (double)kernel->compute_units);
}

/* With only a few groups for each compute unit, each is meant as one thread, as is usual on CPUs.
 */
static bool is_ill_shaped(struct usage *usage)
{
    if (!has_size(usage))
        return false;
    const struct launch_size *size = &usage->key.row->key.size;
    const struct row *kernel = usage_row(usage);
    double multiple = (double)MAX_OF(kernel->resources.group_multiple, 1);
    double group = (double)MAX_OF(group_size(size), 1);
    return work_items(size) > multiple * group * (double)kernel->compute_units &&
           stake_unused(usage, group / (ceil(group / multiple) * multiple));
}

static const struct habit {
    struct finding finding;
    usage_filter *filter;
    uint64_t least_count;
} habits[] = {
    {{.kind = "small-transfers",
      .title = "Many small blocking transfers",
      .cure = "Move the data in one transfer, or keep it on the device; where the host need not "
              "wait, do not block."},
     is_small_transfer,
     MANY_TRANSFERS},
    {{.kind = "wait-per-launch",
      .title = "A wait after every launch",
      .cure =
          "An in-order queue keeps the order by itself: wait only where the host needs a result."},
     is_lone_wait,
     MANY_WAITS},
    {{.kind = "allocation-in-loop",
      .title = "Allocation in a loop",
      .cure = "Create the objects once, outside the loop, or take them from a pool."},
     is_allocation,
     MANY_ALLOCATIONS},
    {{.kind = "small-launch",
      .title = "A launch too small for the device",
      .cure =
          "Give each compute unit several work-groups: split the work finer, or batch launches."},
     is_too_small,
     1},
    {{.kind = "ill-shaped-launch",
      .title = "Work-groups that leave most lanes idle",
      .cure = "Use a local size that is a multiple of the kernel's preferred one, and round the "
              "global size up to it."},
     is_ill_shaped,
     1}};

static const char *describe(struct search *search, const struct habit *habit,
                            const struct usage *usage)
{
    const char *detail = "";
    if (habit->filter == is_too_small)
        detail =
            profile_format(search->profile, " of %s on %s compute units", usage->key.row->label,
                           count_text(usage_row(usage)->compute_units).text);
    else if (habit->filter == is_ill_shaped)
        detail = profile_format(search->profile, " of %s, which prefers groups of %s",
                                usage->key.row->label,
                                count_text(usage_row(usage)->resources.group_multiple).text);
    return profile_format(search->profile, "%s x %s%s, %s", count_text(usage->count).text,
                          usage_name(usage), detail, duration_text(usage->wall_ns).text);
}

/* A place counts if it has the habit by itself. Without places, all calls of a kind are one. */
static void find_habit(struct search *search, const struct habit *habit)
{
    UT_array usages = usages_by_place(&search->analysis->usages, habit->filter);
    struct finding finding = habit->finding;
    ARRAY_FOR_EACH (struct usage, usage, &usages)
        finding.stake_ns += usage->count >= habit->least_count ? usage->wall_ns : 0;
    ARRAY_FOR_EACH (struct usage, usage, &usages)
        if (usage->count >= habit->least_count &&
            (!finding.spot_count || usage->wall_ns >= LEAST_SPOT_SHARE * finding.stake_ns))
            add_spot(&finding, usage->place, describe(search, habit, usage));
    (void)keep_if_large(search, &finding, LEAST_SHARE);
    array_free(&usages);
}

static void find_rebuilds(struct search *search)
{
    struct finding finding = {.kind = "rebuild",
                              .title = "The same program is built again",
                              .cure = "Build it once, and keep the program or its kernels."};
    TABLE_FOR_EACH (const struct build, build, search->analysis->builds.table) {
        finding.stake_ns += (double)build->repeats_ns;
        if (build->repeats)
            add_spot(&finding, build->place,
                     profile_format(search->profile, "%s more builds of %.40s, %s",
                                    count_text(build->repeats).text,
                                    *build->kernels ? build->kernels : "one program",
                                    duration_text((double)build->repeats_ns).text));
    }
    /* Processes and threads may build side by side. */
    finding.stake_ns =
        fmin(finding.stake_ns, (double)search->analysis->timeline.budget_ns[PART_BUILDS]);
    (void)keep_if_large(search, &finding, LEAST_SHARE);
}

static void find_gaps(struct search *search)
{
    unsigned found = 0;
    TABLE_FOR_EACH (const struct gap_group, group, search->analysis->timeline.gap_groups) {
        /* One call that fetches data, works on the host and sends data back. */
        bool falls_back = group->key.after_place &&
                          group->key.after_place == group->key.before_place &&
                          row_moves_data(group->key.after) && row_moves_data(group->key.before);
        if (found == MAX_GAP_FINDINGS || (group->count < MANY_GAPS && !falls_back))
            continue;
        struct finding finding = {
            .kind = "idle-gap",
            .title = "The device waits for the program's own code",
            .stake_ns = group->own_code_ns,
            .cure = falls_back
                        ? "This line works on the host between two transfers. If it calls a "
                          "library, that may have fallen back to the CPU for these arguments."
                        : "Move that work to the device, or enqueue the next commands before it."};
        const char *gaps = profile_format(
            search->profile, "%s x %s after %s", count_text(group->count).text,
            duration_text(group->own_code_ns / (double)group->count).text, group->key.after->label);
        if (group->key.after_place == group->key.before_place) {
            add_spot(
                &finding, group->key.after_place,
                profile_format(search->profile, "%s, before %s", gaps, group->key.before->label));
        } else {
            add_spot(&finding, group->key.after_place, gaps);
            add_spot(&finding, group->key.before_place,
                     profile_format(search->profile, "before %s", group->key.before->label));
        }
        found += keep_if_large(search, &finding, LEAST_GAP_SHARE);
    }
}

/* Leaks have no time at stake, so these two rank places by what remains. */
static bool keeps_objects(struct usage *usage)
{
    usage->wall_ns = (double)usage->live + (double)usage->live_bytes;
    return usage->live > 0;
}

static bool asks_for_events(struct usage *usage)
{
    usage->wall_ns = (double)usage->events;
    return usage->events > 0;
}

/* Events are only counted, so this needs every call of the run. */
static int64_t events_left(const struct analysis *analysis)
{
    const struct summary *summary = &analysis->summary;
    if (window_length(summary->window) < summary->run_ns || summary->unrecorded ||
        analysis->profile->pauses->count)
        return 0;
    int64_t left = 0;
    TABLE_FOR_EACH (const struct usage, usage, analysis->usages.table) {
        const char *name = usage->key.function->name;
        int change = !strcmp(name, "clRetainEvent") + !strcmp(name, "clCreateUserEvent") -
                     !strcmp(name, "clReleaseEvent");
        left += (int64_t)usage->events + (usage->key.status ? 0 : change * (int64_t)usage->count);
    }
    return left;
}

static void find_leaks(struct search *search)
{
    struct finding finding = {
        .kind = "leak",
        .title = "Objects are never released",
        .cure =
            "Release each once it has been used, and pass NULL for an event that is not needed."};
    UT_array usages = usages_by_place(&search->analysis->usages, keeps_objects);
    ARRAY_FOR_EACH (struct usage, usage, &usages)
        if (usage->live >= MANY_OBJECTS ||
            (usage->live >= MANY_LARGE_OBJECTS && usage->live_bytes >= MUCH_MEMORY))
            add_spot(&finding, usage->place,
                     profile_format(search->profile, "%s remain from %s%s%s",
                                    count_text((uint64_t)usage->live).text, usage_name(usage),
                                    usage->live_bytes ? ", " : "",
                                    usage->live_bytes ? bytes_text((double)usage->live_bytes).text
                                                      : ""));
    array_free(&usages);

    int64_t events = events_left(search->analysis);
    usages = usages_by_place(&search->analysis->usages, asks_for_events);
    const struct usage *most = utarray_front(&usages);
    if (most && events >= MANY_EVENTS)
        add_spot(&finding, most->place,
                 profile_format(search->profile, "%s events remain in all; this place asked for %s",
                                count_text((uint64_t)events).text, count_text(most->events).text));
    array_free(&usages);
    if (finding.spot_count)
        utarray_push_back(&search->findings, &finding);
}

static int compare_stakes(const void *a, const void *b)
{
    return ORDER_OF(((const struct finding *)b)->stake_ns, ((const struct finding *)a)->stake_ns);
}

UT_array findings_of(const struct analysis *analysis)
{
    struct search search = {analysis, analysis->profile, ARRAY_OF(struct finding)};
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++)
        find_habit(&search, &habits[i]);
    find_rebuilds(&search);
    find_gaps(&search);
    find_leaks(&search);
    array_sort(&search.findings, compare_stakes);
    return search.findings;
}
