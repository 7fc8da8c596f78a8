#include "cli/analysis/builds.h"

struct build_seen {
    struct {
        const struct build *build;
        const struct process *process;
        uint64_t device;
    } key;
    bool before;
    UT_hash_handle hh;
};

/* Takes the call, which may be empty, and gives its build. */
static struct build *count_call(struct builds *builds, struct build_call *call, uint64_t identity)
{
    const struct usage *usage = call->usage;
    if (!usage)
        return NULL;
    const struct place *place = identity ? NULL : usage->place;
    const struct build wanted = {{identity, usage->key.function, usage->key.status, place},
                                 "",
                                 "",
                                 "",
                                 .place = usage->place};
    struct build *build = NULL;
    TABLE_FIND_OR_ADD(builds->table, wanted, build);
    build->count += call->counts;
    build->total_ns += call->counts ? call->call_ns : 0;
    call->usage = NULL;
    return build;
}

void builds_add(struct builds *builds, struct profile *profile, const struct item *item,
                const struct usage *usage, bool counts)
{
    struct build_call *call = &builds->latest[item->thread->index];
    if (item->kind != ITEM_BUILD) {
        if (item->function->purpose == TRACE_FOR_BUILDING) {
            (void)count_call(builds, call, 0);
            *call = (struct build_call){usage, (uint64_t)item->call_ns, counts};
        }
        return;
    }
    const struct trace_record *record = item->record;
    const struct place *place = call->usage ? call->usage->place : NULL;
    struct build *build = count_call(builds, call, record->identity);
    if (!build)
        return;
    build->kernels = profile_intern(profile, record->name.bytes, record->name.size);
    build->options = profile_intern(profile, record->options.bytes, record->options.size);
    build->log = profile_intern(profile, record->log.bytes, record->log.size);
    const struct build_seen wanted = {.key = {build, item->process, record->device}};
    struct build_seen *seen = NULL;
    TABLE_FIND_OR_ADD(builds->seen, wanted, seen);
    if (seen->before && call->counts) {
        build->repeats++;
        build->repeats_ns += call->call_ns;
        build->place = place;
    }
    seen->before = true;
}

static int compare_builds(const struct build *a, const struct build *b)
{
    return ORDER_OF(b->total_ns, a->total_ns);
}

/* A recording does not describe the builds that a primitive makes, but they share its place. */
static void name_after_primitives(struct build *build, struct profile *profile,
                                  const UT_array *sites)
{
    ARRAY_FOR_EACH (struct usage, site, sites) {
        const struct row *row = usage_row(site);
        if (site->place == build->key.place && row && row->key.class == TRACE_PRIMITIVE)
            build->kernels = profile_format(profile, "%s%s%s", build->kernels,
                                            *build->kernels ? ";" : "", row->key.name);
    }
}

void builds_settle(struct builds *builds, struct profile *profile, const UT_array *sites)
{
    for (unsigned i = 0; i < profile->thread_count; i++)
        (void)count_call(builds, &builds->latest[i], 0);
    TABLE_FOR_EACH (struct build, build, builds->table)
        if (build->key.place && !build->key.status)
            name_after_primitives(build, profile, sites);
    HASH_SORT(builds->table, compare_builds);
}

void builds_finish(struct builds *builds)
{
    TABLE_FREE(builds->table, (void)0);
    TABLE_FREE(builds->seen, (void)0);
    free(builds->latest);
}
