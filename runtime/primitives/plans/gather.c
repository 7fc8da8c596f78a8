/* Gather and scatter. */
#include "runtime/primitives/plans/gather.h"

#include "runtime/primitives/plans/columns.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

enum { LONE_SCATTER_UNITS = 1 << 17 };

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

/* Indices from `limit` up are out of range. */
static void plan_moves(struct job *job, const char *label, const struct columns *columns,
                       bool scatters, size_t limit)
{
    if (job->status)
        return;
    size_t units = 1;
    for (size_t n = 0; n < columns->count; n++) {
        limit = size_min(limit, (scatters ? columns->outputs : columns->inputs)[n]->items);
        units = size_max(units, move_units(columns->inputs[n], columns->outputs[n]));
    }
    job_define(job, "SCATTERS", scatters);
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

static void plan_columns(struct job *job, const cltick_gather_desc *desc, bool scatters)
{
    const char *label = scatters ? "scatter" : "gather";
    job_begin(job, desc, label);
    job_array(job, &desc->indices,
              &(struct array_rule){
                  .name = "indices", .items = desc->count, .types = TYPES_INTEGER, .max_width = 1});
    size_t indexed = job_limit(job, "indexed_limit", desc->indexed_limit, ITEMS_TO_END);
    /* With no indices, nothing is looked up and no array needs a buffer. */
    if (!desc->count)
        indexed = 0;
    const struct view *inverse = job_array(job, &desc->output_indices,
                                           &(struct array_rule){.name = "output_indices",
                                                                .items = indexed,
                                                                .optional = true,
                                                                .written = true,
                                                                RULE_OF_INDICES});
    view_must_hold(job, inverse, desc->count - (desc->count != 0));
    if (view_present(inverse) && !scatters)
        job_fail(job, CL_INVALID_VALUE, "output_indices: only a scatter has them");
    else if (!view_present(inverse) && !desc->column_count)
        job_fail(job, CL_INVALID_VALUE, "column_count: must be from 1 to %d, not 0",
                 CLTICK_MAX_COLUMNS);
    struct columns columns =
        columns_take(job, desc->columns, desc->column_count,
                     (struct column_rule){.input_items = scatters ? desc->count : indexed,
                                          .output_items = scatters ? indexed : desc->count,
                                          .filled = !scatters});
    plan_moves(job, label, &columns, scatters, view_present(inverse) ? inverse->items : indexed);
}

void plan_copy(struct job *job, const void *desc)
{
    const cltick_gather_desc *copy = desc;
    job_begin(job, copy, "copy");
    struct columns columns =
        columns_take(job, copy->columns, copy->column_count,
                     (struct column_rule){.input_items = copy->count, .output_items = copy->count});
    plan_moves(job, "copy", &columns, false, copy->count);
}

void plan_Gather(struct job *job, const cltick_gather_desc *desc)
{
    plan_columns(job, desc, false);
}

void plan_Scatter(struct job *job, const cltick_scatter_desc *desc)
{
    plan_columns(job, desc, true);
}
