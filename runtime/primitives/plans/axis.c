/* Rows of one length: kernels/algorithms/rows/axis.cl says how groups share them. */
#include "runtime/primitives/plans/axis_blocks.h"
#include "runtime/primitives/plans/axis_chain.h"

enum {
    /* A core's running results stay in its first cache. */
    CORE_RUNNING_BYTES = 32768,
    /* Up to so many bytes of them stay in its registers. */
    MOST_FEW_BYTES = 60,
    /* The batches that a work-item may take on llvmpipe, and with long loops. */
    MOST_BATCHES = 512,
    MOST_SLOW_BATCHES = 8,
    /* A lane is worth its barriers for so many batches of a reduction. */
    LEAST_BATCHES = 2,
    LEAST_SIDE_BY_SIDE = 4,
    /* Rows up to each of these lengths have a program of their own. */
    SHORTEST_ROW = 4,
    SHORT_ROW = 8,
    MOST_SHORT_ROWS_EACH = 4,
    /* So many rounds take less time than another launch. */
    MOST_UNCUT_ROUNDS = 8,
};

static struct axis_block block_on_core(const struct rows *rows, struct shape shape,
                                       size_t item_bytes, size_t carry_bytes)
{
    size_t most = size_max(size_min(shape.abreast, CORE_RUNNING_BYTES / carry_bytes), 1);
    size_t tile = size_max((size_t)shape.tile_kib * 1024 / item_bytes, 1);
    size_t abreast = size_max(size_min(rows->inner, most), 1);
    size_t block = size_max(tile / size_max(rows->length, 1) / abreast, 1) * abreast;
    return (struct axis_block){rows->inner > most ? most : block, 1, 1, most,
                               divide_up(tile, abreast)};
}

static void describe_cores(struct job *job, const struct rows *rows, struct value_sizes sizes,
                           bool scans)
{
    bool are_few = rows->inner <= size_max(MOST_FEW_BYTES / sizes.wide, 1);
    job_define(job, "FEW_ABREAST", are_few ? size_max(rows->inner, 1) : 0);
    size_t written = job->count * (scans ? rows->length : 1) * sizes.value;
    job_argument(job, "streaming", written > job->device->cache_bytes / 2);
}

static struct axis_block block_on_group(const struct job *job, const struct rows *rows,
                                        struct shape shape, size_t item_bytes, bool scans)
{
    size_t at_once = axis_batch_items(job, shape, item_bytes);
    size_t spread = power_of_two_at_most(rows->inner / job->device->units);
    size_t near = axis_rows_abreast(rows, size_min(size_max(shape.abreast, spread), shape.group));
    size_t batches = rows->length / at_once / (scans ? 1 : LEAST_BATCHES);
    /* Lanes that fill a sector can take twice as much. */
    if (!scans && batches > SECTOR_ROWS)
        batches = size_max(batches / 2, SECTOR_ROWS);
    /* Unless a few work-items read side by side, one load touches too many cache lines. */
    if (!scans)
        batches = size_max(batches,
                           size_min(LEAST_SIDE_BY_SIDE / near, divide_up(rows->length, at_once)));
    size_t turns = shape.group / near / size_max(size_min(shape.group / near, batches), 1);
    size_t lanes = shape.group / near / turns;
    return (struct axis_block){turns * near, lanes, near, at_once, lanes * at_once};
}

static void plan_short_rows(struct job *job, struct shape shape, size_t length, size_t item_bytes,
                            bool scans)
{
    size_t at_once = length > SHORTEST_ROW ? SHORT_ROW : SHORTEST_ROW;
    size_t each = size_min(divide_up(2 * axis_batch_items(job, shape, item_bytes), at_once),
                           MOST_SHORT_ROWS_EACH);
    size_t groups = size_max(divide_up(job->count, each * shape.group), 1);
    job_define(job, "GROUP", shape.group);
    job_define(job, "SCANS", scans);
    job_define(job, "AT_ONCE", at_once);
    job_define(job, "ROWS_EACH", each);
    job_source(job, "algorithms/rows/short_axis.cl");
    job_step(job, (struct job_step){scans ? "scan rows" : "reduce rows", "short_rows", groups,
                                    shape.group, 0});
}

/* Rows that are cut into chunks are folded, then joined, and then scanned. */
static void launch(struct job *job, const struct axis *axis)
{
    size_t group = size_max(axis->shape.group, 1), groups = axis->blocks * axis->chunks;
    size_t joiners = size_max(divide_up(job->count * axis->join_lanes, group), 1);
    const char *label = axis->scans ? "totals" : "reduce rows";
    bool is_cut = axis->chunks > 1;
    bool folds_and_joins = job_prelude(
        job, (struct job_step){label, "fold", is_cut ? groups : 0, group, 0}, !axis->scans);
    if (folds_and_joins)
        job_step(job, (struct job_step){label, "fold", groups + joiners, group, 0});
    else if (is_cut)
        job_step(job, (struct job_step){"join", "join", joiners, group, 0});
    else if (!axis->scans)
        job_step(job, (struct job_step){label, "fold", groups, group, 0});
    if (axis->scans)
        job_step(job, (struct job_step){"scan rows", "scan", groups, group, 0});
    /* Fewer rows might be cut, and must fit the same scratch. */
    if (axis->partials && job_find_define(job, "JOINS_PRELUDE"))
        job->status_bytes = STATUS_HEADER_BYTES;
}

void axis_plan(struct job *job, const struct rows *rows, const struct view *input,
               struct value_sizes sizes, bool scans)
{
    struct shape shape = axis_shape(job, scans ? ALGORITHM_axis_scan : ALGORITHM_axis, sizes);
    size_t item_bytes = size_max(input->item_bytes, 1);
    if (rows->length <= SHORT_ROW && !job->target.cpu_engine && !job_has_long_loops(job)) {
        plan_short_rows(job, shape, rows->length, size_max(item_bytes, sizes.value), scans);
        return;
    }
    bool has_few_loops = job->device->traits & DRIVER_LIMITS_LOOPS;
    if (scans && !job->target.cpu_engine && !has_few_loops &&
        axis_plan_chain(job, rows, input, sizes))
        return;
    struct axis_block block =
        job->target.cpu_engine
            ? block_on_core(rows, shape, item_bytes, sizes.wide)
            : block_on_group(job, rows, shape, size_max(item_bytes, sizes.value), scans);

    size_t blocks = size_max(divide_up(job->count, block.rows), 1);
    size_t rounds = size_max(divide_up(rows->length, block.round), 1);
    size_t least_length = LEAST_CHUNK_BYTES_PER_CARRY_BYTE * sizes.wide / item_bytes;
    size_t most_chunks = size_max(size_min(rounds, rows->length / size_max(least_length, 1)), 1);
    if (!job->target.cpu_engine && rounds <= MOST_UNCUT_ROUNDS)
        most_chunks = 1;
    size_t least_chunks = 1, wanted_groups = job->device->units * shape.per_unit;
    if (job->device->traits & DRIVER_LIMITS_LOOPS)
        least_chunks =
            divide_up(rounds, job_has_long_loops(job) ? MOST_SLOW_BATCHES : MOST_BATCHES);
    /* Chunks cost a scan a second reading. */
    bool fills_device = scans && blocks >= job->device->units;
    size_t chunks =
        size_max(fills_device ? 1 : size_min(wanted_groups / blocks, most_chunks), least_chunks);
    size_t chunk_rounds = divide_up(rounds, chunks);
    chunks = divide_up(rounds, chunk_rounds);

    /* Fewer rows may be cut into more chunks, and must fit the same scratch. */
    size_t partials = size_max(
        most_chunks > 1 ? size_min(job->count * most_chunks, wanted_groups * block.rows) : 0,
        least_chunks > 1 ? job->count * least_chunks : 0);
    size_t join_lanes = size_min(power_of_two_at_most(chunks), shape.group);
    if (job->target.cpu_engine)
        describe_cores(job, rows, sizes, scans);
    struct axis axis = {shape,    block,      blocks, chunks, chunk_rounds * block.round,
                        partials, join_lanes, scans,  false};
    axis_describe(job, &axis, sizes);
    launch(job, &axis);
}
