/* Gather and scatter. */
#include "runtime/primitives/plans/gather.h"

#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

enum { LONE_SCATTER_UNITS = 1 << 17 };

struct column_names {
    const char *name, *field;
};

#define NAMES(side, n)                                                                             \
    {                                                                                              \
#side #n, "columns[" #n "]." #side                                                         \
    }
#define NAMES_OF_SIDE(side)                                                                        \
    {                                                                                              \
        NAMES(side, 0), NAMES(side, 1), NAMES(side, 2), NAMES(side, 3), NAMES(side, 4),            \
            NAMES(side, 5), NAMES(side, 6), NAMES(side, 7), NAMES(side, 8), NAMES(side, 9),        \
            NAMES(side, 10), NAMES(side, 11), NAMES(side, 12), NAMES(side, 13), NAMES(side, 14),   \
            NAMES(side, 15)                                                                        \
    }
static const struct column_names input_names[CLTICK_MAX_COLUMNS] = NAMES_OF_SIDE(input);
static const struct column_names output_names[CLTICK_MAX_COLUMNS] = NAMES_OF_SIDE(output);

size_t move_units(const struct view *a, const struct view *b)
{
    return a->item_bytes / size_min(a->alignment, b->alignment);
}

struct job_step move_plan(struct job *job, size_t units)
{
    struct tiling tiling = {.shape = job_shape(job, ALGORITHM_gather)};
    size_t rows = (size_t)tiling.shape.rows * (job->target.cpu_engine ? 256 : 1);
    size_t tile = size_max(tiling.shape.group * rows / units, 1);
    job_define(job, "MOVE_GROUP", tiling.shape.group);
    job_define(job, "MOVE_ROWS", rows);
    job_define(job, "MOVE_TILE", tile);
    size_t tiles = size_max(divide_up(job->count, tile), 1);
    /* The widest items take many rounds for one tile, and need groups to match. */
    size_t rounds = divide_up(units, tiling.shape.group * rows);
    return (struct job_step){.groups =
                                 size_min(looping_groups(job, &tiling, tiles * rounds), tiles),
                             .group_size = tiling.shape.group};
}

static void plan_columns(struct job *job, const cltick_gather_desc *desc, bool scatters)
{
    const char *label = scatters ? "scatter" : "gather";
    job_begin(job, desc, label);
    job_array(job, &desc->indices,
              &(struct array_rule){
                  .name = "indices", .items = desc->count, .types = TYPES_INTEGER, .max_width = 1});
    if (!desc->column_count || desc->column_count > CLTICK_MAX_COLUMNS)
        job_fail(job, CL_INVALID_VALUE, "column_count: must be from 1 to %d, not %zu",
                 CLTICK_MAX_COLUMNS, desc->column_count);
    else if (!desc->columns)
        job_fail(job, CL_INVALID_VALUE, "columns: is NULL");

    size_t indexed = job_limit(job, "indexed_limit", desc->indexed_limit, ITEMS_TO_END);
    /* With no indices, nothing is looked up and no array needs a buffer. */
    if (!desc->count)
        indexed = 0;
    size_t limit = indexed, units = 1;
    for (size_t n = 0; n < desc->column_count && !job->status; n++) {
        const struct view *input =
            job_array(job, &desc->columns[n].input,
                      &(struct array_rule){.name = input_names[n].name,
                                           .field = input_names[n].field,
                                           .items = scatters ? desc->count : indexed,
                                           .moved = true});
        const struct view *output =
            job_array(job, &desc->columns[n].output,
                      &(struct array_rule){.name = output_names[n].name,
                                           .field = output_names[n].field,
                                           .items = scatters ? indexed : desc->count,
                                           .written = true,
                                           .filled = !scatters,
                                           .moved = true,
                                           .like = input,
                                           .must_match = true});
        if (job->status)
            return;
        limit = size_min(limit, (scatters ? output : input)->items);
        units = size_max(units, move_units(input, output));
    }
    if (job->status)
        return;

    job_define(job, "SCATTERS", scatters);
    job_define(job, "COLUMN_COUNT", desc->column_count);
    job_argument(job, "index_limit", limit);
    job_source(job, "algorithms/gather/gather.cl");
    struct job_step step = move_plan(job, units);
    /* Cores that scatter into one core's worth of cache only take its lines from each other. */
    if (scatters && job->target.cpu_engine && job->count <= LONE_SCATTER_UNITS / units)
        step.groups = 1;
    step.label = label;
    step.kernel = "move_columns";
    job_step(job, step);
}

void plan_Gather(struct job *job, const cltick_gather_desc *desc)
{
    plan_columns(job, desc, false);
}

void plan_Scatter(struct job *job, const cltick_scatter_desc *desc)
{
    plan_columns(job, desc, true);
}
