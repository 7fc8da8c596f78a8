#include "cli/analysis/analysis.h"

#include "cli/analysis/places.h"

#include <CL/cl.h>

static void visit(struct item *item, void *context)
{
    struct analysis *analysis = context;
    bool counts = window_holds(analysis->summary.window, item->time);
    struct usage *usage = item->function ? usages_add(&analysis->usages, item, counts) : NULL;
    if (usage)
        timeline_add(&analysis->timeline, item, usage);
    if (item->kind == ITEM_HOST_CALL)
        memory_use_add(&analysis->memory, item);
    if (item->kind == ITEM_HOST_CALL || item->kind == ITEM_BUILD)
        builds_add(&analysis->builds, analysis->profile, item, usage, counts);
}

static bool is_site(struct usage *usage)
{
    usage->key.status = 0;
    return usage->place;
}

/* A command that ran but has no true times is no failure of the program's. */
static bool is_failure(struct usage *usage)
{
    return usage->key.status &&
           !(usage->key.row && usage->key.status == CL_PROFILING_INFO_NOT_AVAILABLE);
}

void analysis_init(struct analysis *analysis, struct profile *profile, struct window window)
{
    *analysis = (struct analysis){.profile = profile};
    summary_init(&analysis->summary, profile, window);
    places_find(profile);
    window = analysis->summary.window;
    analysis->usages.threads = ZEROED(struct thread_habit, profile->thread_count);
    analysis->builds.latest = ZEROED(struct build_call, profile->thread_count);
    analysis->memory.window = window;
    analysis->memory.processes = ZEROED(struct process_memory, utarray_len(&profile->processes));
    timeline_init(&analysis->timeline, profile, window);
    profile_walk(profile, "following the time line", visit, analysis);
    timeline_settle(&analysis->timeline, profile, &analysis->usages);
    memory_use_settle(&analysis->memory, profile);
    analysis->sites = usages_by_place(&analysis->usages, is_site);
    builds_settle(&analysis->builds, profile, &analysis->sites);
    analysis->failures = usages_by_place(&analysis->usages, is_failure);
}

void analysis_finish(struct analysis *analysis)
{
    summary_finish(&analysis->summary);
    timeline_finish(&analysis->timeline);
    usages_finish(&analysis->usages);
    builds_finish(&analysis->builds);
    free(analysis->memory.processes);
    array_free(&analysis->sites);
    array_free(&analysis->failures);
}

const char *failure_function(const struct usage *failure)
{
    const struct row *row = failure->key.row;
    return row ? enqueue_function_name((enum trace_class)row->key.class, row->key.identity)
               : failure->key.function->name;
}

const char *failure_log(const struct analysis *analysis, const struct usage *failure)
{
    const char *log = "";
    TABLE_FOR_EACH (const struct build, build, analysis->builds.table)
        if (build->key.function == failure->key.function &&
            build->key.status == failure->key.status && (!*log || build->place == failure->place))
            log = build->log;
    return log;
}

bool failure_is_routine(const struct usage *failure)
{
    return strncmp(failure_function(failure), "clGet", strlen("clGet")) == 0;
}
