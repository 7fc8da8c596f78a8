/* The sort of rows and the comparator sort: kernels/algorithms/merge_sort/merge_sort.cl. */
#include "runtime/primitives/plans/merge_sort.h"

#include "kernels/algorithms/merge_sort/sizes.h"
#include "runtime/primitives/plans/long_rows.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/sort.h"

#include <string.h>

enum {
    /* The last batch of a share is rarely full, so a share should have several. */
    WINDOW_TILES = 4,
    /* So many times the usual groups. */
    BUSY_WAVES = 32,
    /* llvmpipe ends a kernel's loops after 65,535 iterations in all. */
    MAX_GROUP_TILES = 8,
    /* Tiles are a multiple of this, to keep their accesses aligned. */
    LINE_ITEMS = 32,
};

/* Cuts the shape to fit the local memory. An odd share keeps work-items in separate banks. */
static void fit_tile(struct job *job, struct merge_sort *sort, bool tracks_origins)
{
    struct shape *shape = &sort->shape;
    size_t slot_bytes = sort->held_bytes + (tracks_origins ? sizeof(cl_ushort) : 0);
    size_t each = shape->rows * sizeof(cl_uint) / size_max(sort->held_bytes, sizeof(cl_uint));
    each = size_min(size_min(each, MERGE_SORT_MAX_TILE / shape->group), MERGE_SORT_MAX_EACH);
    each = (size_max(each, 1) - 1) | 1;
    while (MERGE_SORT_LOCAL_BYTES(shape->group, each, slot_bytes) > job->local_bytes) {
        if (each > 1) {
            each -= 2;
        } else if (shape->group > 2) {
            shape->group /= 2;
        } else {
            job_fail(job, CL_OUT_OF_RESOURCES,
                     "input: its items are too wide for the device's %zu bytes of local memory",
                     job->local_bytes);
            return;
        }
    }
    sort->each = each;
    sort->tile = shape->group * each;
    if (sort->tile > (size_t)4 * LINE_ITEMS) {
        sort->way_bits = 2;
        sort->tile = (sort->tile - each) / LINE_ITEMS * LINE_ITEMS;
    }
    job_define(job, "EACH", each);
    job_define(job, "CARRY_BYTES", sizeof(cl_ulong));
    job_registers(job, sort->held_bytes <= sizeof(cl_ulong) ? shape->registers : 0);
}

static void describe_tile(struct job *job, struct merge_sort *sort)
{
    const struct sort_arrays *arrays = &sort->arrays;
    bool has_payload = arrays->has_values || view_present(arrays->indices);
    bool has_bare_keys =
        job->target.cpu_engine && !has_payload && merge_sort_suits_bare_keys(job, sort);
    bool holds_orders = !sort->has_less && type_in(arrays->input->type, TYPES_FLOAT);
    bool tracks_origins = has_payload || (holds_orders && !has_bare_keys);
    size_t unit = size_min(arrays->values_input->alignment, arrays->values_output->alignment);
    sort->shape =
        job_shape(job, tracks_origins ? ALGORITHM_merge_sort_pairs : ALGORITHM_merge_sort);
    sort->held_bytes = size_max(arrays->input->item_bytes, sort->has_less ? 1 : sizeof(cl_uint));
    sort->way_bits = 1;
    if (job->target.cpu_engine) {
        merge_sort_fit_cores(job, sort, has_bare_keys);
        tracks_origins |= !sort->sorts_bare_keys && holds_orders;
    } else {
        fit_tile(job, sort, tracks_origins);
        sort->short_tile = sort->tile;
        job_define(job, "TILE", sort->tile);
    }
    job_define(job, "GROUP", sort->shape.group);
    job_define(job, "WAY_BITS", sort->way_bits);
    sort->splits = size_max(size_min(sort->shape.group, MERGE_SORT_SPLITTERS) - 1, 1);
    job_define(job, "SPLITS", sort->splits);
    job_prefetch(job, rows_lie_together(&sort->rows) ? sort->shape.prefetch_kib : 0,
                 arrays->input->item_bytes, sort->tile);
    job_define(job, "HAS_LESS", sort->has_less);
    job_define(job, "WHOLE_ARRAY", sort->is_whole);
    job_define(job, "TRACKS_ORIGINS", tracks_origins);
    job_define(job, "KEYS_IN_OUTPUT", arrays->has_output);
    job_define(job, "VALUE_UNIT_BYTES", arrays->has_values ? size_min(unit, sizeof(cl_ulong)) : 0);
}

/* A launch in which groups loop over so many tiles' worth of work. */
static struct job_step looping(const struct job *job, const struct merge_sort *sort,
                               struct job_step step, size_t tiles)
{
    size_t groups =
        job->target.cpu_engine ? sort->cores : job->device->units * sort->shape.per_unit;
    /* Where there is sure to be work, the device deals it out best. With offsets there may be none.
     */
    bool may_be_idle = sort->rows.by_offsets && strcmp(step.label, "rows") != 0;
    if (!job->target.cpu_engine && !job->target.emulates_groups && !may_be_idle)
        groups *= BUSY_WAVES;
    if (job->device->traits & DRIVER_LIMITS_LOOPS && !job->target.cpu_engine)
        groups = job_has_long_loops(job) ? tiles : size_max(groups, tiles / MAX_GROUP_TILES);
    step.groups = size_max(size_min(groups, tiles), 1);
    step.group_size = sort->shape.group;
    return step;
}

static void launch(struct job *job, const struct merge_sort *sort, struct job_step step,
                   size_t tiles)
{
    job_step(job, looping(job, sort, step, tiles));
}

/* Gives how many shares the short rows come in. */
static size_t share_rows(struct job *job, const struct merge_sort *sort)
{
    size_t group = sort->shape.group, length = size_max(sort->rows.length, 1);
    if (!sort->rows.by_offsets) {
        size_t rows = job->target.cpu_engine ? sort->short_tile / length
                                             : group / divide_up(length, sort->each);
        rows = ROUND_UP(size_max(rows, 1), size_max(sort->abreast, 1));
        job_argument(job, "share_rows", rows);
        return divide_up(sort->row_count, rows);
    }
    cl_ulong total = sort->items + (cl_ulong)sort->row_count * MERGE_SORT_ROW_WEIGHT;
    /* A small input is spread over the device, in windows that need not fill a tile. */
    size_t least = job->target.cpu_engine ? sort->short_tile : divide_up(sort->short_tile, 2);
    size_t most = sort->short_tile * (job->target.cpu_engine ? 1 : WINDOW_TILES);
    size_t spread = job->device->units * sort->shape.per_unit;
    size_t weight = size_min(size_max((size_t)(total / spread + 1), least), most);
    size_t windows = (size_t)(total / weight + 1);
    /* A smaller input may have more windows, and must fit the same scratch. */
    size_t most_windows = size_max(windows, size_min((size_t)(total / least + 1), spread));
    job_argument(job, "window_weight", weight);
    job_argument(job, "windows", windows);
    job_region(job, "window_rows", (most_windows + 1) * sizeof(cl_uint));
    return windows;
}

static void take_scratch(struct job *job, const struct merge_sort *sort, size_t chunks)
{
    const struct sort_arrays *arrays = &sort->arrays;
    size_t places =
        sort->longest > sort->short_tile && !sort->keeps_rows_whole ? sort->rows.span : 0;
    size_t key_bytes = size_product(places, arrays->input->item_bytes);
    job_argument(job, "most_chunks", chunks);
    job_region(job, "tally", MERGE_SORT_TALLY_BYTES);
    job_region(job, "stretches",
               size_product(chunks, MERGE_SORT_STRETCH_BYTES(1U << sort->way_bits)));
    job_region(job, "chunks", sort->rows.by_offsets ? size_product(chunks, sizeof(cl_uint2)) : 0);
    if (job->target.cpu_engine)
        merge_sort_take_core_memory(job, sort);
    job_region(job, "scratch_keys", key_bytes);
    job_region(job, "spare_keys", arrays->has_output ? 0 : key_bytes);
    job_region(job, "scratch_values",
               arrays->has_values ? size_product(places, arrays->values_input->item_bytes) : 0);
    job_region(job, "scratch_indices", size_product(places, arrays->indices->item_bytes));
}

static void plan_merge_sort(struct job *job, struct merge_sort *sort)
{
    bool by_offsets = sort->rows.by_offsets;
    rows_pass(job, &sort->rows);
    sort->row_count = sort->is_whole ? 1 : job->count;
    sort->items = by_offsets ? sort->rows.span : sort->row_count * sort->rows.length;
    sort->longest = by_offsets ? sort->items : size_min(sort->rows.length, sort->items);
    if (size_max(sort->items, job->count) > SORT_MAX_ITEMS)
        job_fail(job, CL_INVALID_VALUE, "%s: %zu is over the sort's limit of %zu",
                 job->count > SORT_MAX_ITEMS ? "count" : "rows", size_max(sort->items, job->count),
                 SORT_MAX_ITEMS);
    if (!job->status)
        describe_tile(job, sort);
    if (job->status)
        return;

    /* A long row has a whole tile for each chunk but its last. */
    size_t tile = sort->tile, row_chunks = divide_up(sort->longest, tile);
    size_t chunks = row_chunks <= 1 ? 0
                    : by_offsets    ? sort->items / tile + size_min(sort->items / tile, job->count)
                                    : sort->row_count * row_chunks;
    job_source(job, "algorithms/merge_sort/merge_sort.cl");
    size_t shares = share_rows(job, sort);
    take_scratch(job, sort, chunks);
    struct job_step share = {"share", "share", by_offsets ? shares / sort->shape.group + 1 : 0,
                             sort->shape.group, 0};
    if (job_prelude(job, share, by_offsets)) {
        struct job_step all =
            looping(job, sort, (struct job_step){.label = "sort rows", .kernel = "sort"},
                    size_max(shares, chunks));
        all.groups += share.groups;
        job_step(job, all);
        return;
    }
    if (by_offsets || !chunks)
        launch(job, sort, (struct job_step){.label = "rows", .kernel = "sort"}, shares);
    if (chunks)
        launch(job, sort, (struct job_step){.label = "chunks", .kernel = "sort", .pass = 1},
               chunks);
    for (size_t pass = 0; (cl_ulong)1 << sort->way_bits * pass < row_chunks; pass++) {
        if (!by_offsets)
            launch(job, sort, (struct job_step){.label = "split", .kernel = "split", .pass = pass},
                   divide_up(chunks, sort->splits));
        launch(job, sort, (struct job_step){.label = "merge", .kernel = "merge", .pass = pass},
               chunks);
    }
}

void plan_SortRows(struct job *job, const cltick_sort_rows_desc *desc)
{
    job_begin(job, desc, "sort rows");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    struct merge_sort sort = {.rows = rows_take(job, &desc->rows, true)};
    sort.arrays =
        sort_take_arrays(job, &(struct sort_fields){SORT_FIELDS_OF(desc)}, &sort.rows, &sort.rows);
    if (job->status || long_rows_plan(job, desc, &sort.rows, &sort.arrays))
        return;
    sort_describe_order(job, sort.arrays.input, desc->descending);
    plan_merge_sort(job, &sort);
}

void plan_SortBy(struct job *job, const cltick_sort_by_desc *desc)
{
    job_begin(job, desc, "sort by");
    struct merge_sort sort = {sort_whole_array(desc->count), .is_whole = true, .has_less = true};
    sort.arrays = sort_take_arrays(
        job, &(struct sort_fields){SORT_FIELDS_OF(desc), .compared = true}, &sort.rows, &sort.rows);
    if (!desc->less)
        job_fail(job, CL_INVALID_VALUE, "less: is NULL");
    const struct view *keys = sort.arrays.input;
    job_snippets(job,
                 &(struct snippets){
                     .text = {[SNIPPET_PREAMBLE] = desc->preamble, [SNIPPET_LESS] = desc->less},
                     .operands = desc->operands,
                     .operand_count = desc->operand_count,
                     .item = {keys->type, keys->width},
                     .build = desc->build});
    if (!job->status)
        plan_merge_sort(job, &sort);
}
