/* Segmented reduction: kernels/algorithms/segments/segments.cl says how groups share the work. */
#include "runtime/primitives/plans/row_folds.h"
#include "runtime/primitives/plans/tile_scan.h"

enum {
    /* The table's groups are this many times what a device runs at once. */
    WAVES = 4,
    /* In least shares: a long share, and a segment that is quicker to fold whole than to join. */
    LONG_SHARE = 16,
    WHOLE_SEGMENT = 4,
    /* Segments get owners if their mean is within these lengths. */
    LEAST_OWNED = 128,
    MOST_OWNED = 8192,
};

struct sharing {
    size_t groups, least_share, longest_whole, owners;
};

static struct sharing share_evenly(const struct job *job, const struct tiling *tiling, size_t items)
{
    size_t least_share =
        job_has_long_loops(job) ? tiling->shape.group : size_max(tiling->shape.share, 1) * 256;
    size_t shares = size_max(divide_up(items + job->count, least_share), 1);
    /* Every group begins with a search, so more than run at once pay only for long shares. */
    size_t at_once = divide_up(job->device->units * tiling->shape.per_unit, WAVES);
    if (!(job->device->traits & DRIVER_LIMITS_LOOPS))
        shares = size_min(shares, size_max(at_once, shares / LONG_SHARE));
    return (struct sharing){looping_groups(job, tiling, shares), least_share,
                            WHOLE_SEGMENT * least_share, 0};
}

static void appoint_owners(struct sharing *sharing, const struct job *job,
                           const struct tiling *tiling, size_t items)
{
    size_t mean = job->count ? items / job->count : 0, units = items + job->count;
    if (job->count > job->device->units * tiling->shape.per_unit || mean < LEAST_OWNED ||
        mean > MOST_OWNED)
        return;
    size_t longest = size_max(sharing->longest_whole, WHOLE_SEGMENT * mean);
    size_t groups = size_min(sharing->groups, divide_up(units, longest));
    /* With shares no longer than this, every long segment crosses the end of one. */
    longest = size_max(longest, divide_up(units, groups));
    *sharing = (struct sharing){groups, longest, longest, job->count};
}

void segments_plan(struct job *job, const struct view *input, size_t items,
                   struct value_sizes sizes)
{
    struct fold fold = {.algorithm = ALGORITHM_segments,
                        .read = {input},
                        .sum_bytes = sizes.value,
                        .carry_bytes = sizes.wide};
    struct tiling tiling = tiling_choose(job, &fold);
    struct sharing sharing = share_evenly(job, &tiling, items);
    /* Each group may leave its parts of two segments. Appointing owners makes the groups fewer, so
     * this is enough with or without them. */
    fold_partials(job, &fold, sharing.groups > 1 ? 2 * sharing.groups : 0);
    if (!job->target.cpu_engine && !(job->device->traits & DRIVER_LIMITS_LOOPS))
        appoint_owners(&sharing, job, &tiling, items);
    job_argument(job, "groups", sharing.groups);
    job_argument(job, "least_share", sharing.least_share);
    job_argument(job, "longest_whole", sharing.longest_whole);
    job_argument(job, "owners", sharing.owners);
    job_source(job, "algorithms/segments/segments.cl");
    size_t group = tiling.shape.group;
    job_step(job,
             (struct job_step){"segments", "segments", sharing.groups + sharing.owners, group, 0});
    if (sharing.groups > 1 && !job->target.forward_progress)
        job_step(job, (struct job_step){"join", "join", sharing.groups, group, 0});
}
