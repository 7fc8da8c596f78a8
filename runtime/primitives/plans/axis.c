/* Rows of one length: kernels/algorithms/rows/axis.cl says how groups share them. */
#include "runtime/primitives/plans/row_folds.h"

#include "kernels/core/sizes.h"

enum {
    /* With fewer items in a chunk, the totals would take over 1% of the input. */
    LEAST_CHUNK_BYTES_PER_CARRY_BYTE = 128,
    /* A core's running results stay in its first cache. */
    CORE_RUNNING_BYTES = 32768,
    /* So few stay in its registers. */
    MOST_FEW_BYTES = 60,
    /* The batches that a work-item may take on llvmpipe, and with long loops. */
    MOST_BATCHES = 512,
    MOST_SLOW_BATCHES = 8,
    /* A lane is worth its barriers for so many batches of a reduction. */
    LEAST_BATCHES = 2,
    LEAST_SIDE_BY_SIDE = 4,
    /* Rows up to this length have a program of their own. */
    SHORT_ROW = 4,
    MOST_SHORT_ROWS_EACH = 4,
    /* The table's batches are for items up to this size. */
    BATCH_ITEM_BYTES = 4,
    /* With fewer chunks in a row, too much of the last one might be empty. */
    LEAST_CHAINED_CHUNKS = 4,
};

/* A group's block of rows. `round` is what it takes of each at a time. */
struct block {
    size_t rows, lanes, near, at_once, round;
};

static size_t log2_of(size_t power)
{
    return (size_t)__builtin_ctzll(power);
}

static size_t power_of_two_at_least(size_t value)
{
    return power_of_two_at_most(2 * size_max(value, 1) - 1);
}

static struct block block_on_core(const struct rows *rows, struct shape shape, size_t item_bytes,
                                  size_t carry_bytes)
{
    size_t most = size_max(size_min(shape.abreast, CORE_RUNNING_BYTES / carry_bytes), 1);
    size_t tile = size_max((size_t)shape.tile_kib * 1024 / item_bytes, 1);
    size_t abreast = size_max(size_min(rows->inner, most), 1);
    size_t block = size_max(tile / size_max(rows->length, 1) / abreast, 1) * abreast;
    return (struct block){rows->inner > most ? most : block, 1, 1, most, divide_up(tile, abreast)};
}

static void describe_cores(struct job *job, const struct rows *rows, struct value_sizes sizes,
                           bool scans)
{
    bool are_few = rows->inner <= size_max(MOST_FEW_BYTES / sizes.wide, 1);
    job_define(job, "FEW_ABREAST", are_few ? size_max(rows->inner, 1) : 0);
    size_t written = job->count * (scans ? rows->length : 1) * sizes.value;
    job_argument(job, "streaming", written > job->device->cache_bytes / 2);
}

static size_t batch_items(const struct job *job, struct shape shape, size_t item_bytes)
{
    size_t items = divide_up(shape.rows, divide_up(item_bytes, BATCH_ITEM_BYTES));
    return job_has_long_loops(job) ? 1 : size_max(items, 1);
}

static struct block block_on_group(const struct job *job, const struct rows *rows,
                                   struct shape shape, size_t item_bytes, bool scans)
{
    size_t at_once = batch_items(job, shape, item_bytes);
    size_t near = size_min(power_of_two_at_least(size_min(rows->inner, shape.group)),
                           power_of_two_at_most(shape.abreast));
    size_t batches = rows->length / at_once / (scans ? 1 : LEAST_BATCHES);
    /* Unless a few work-items read side by side, one load touches too many cache lines. */
    if (!scans)
        batches =
            size_max(batches, size_min((size_t)LEAST_SIDE_BY_SIDE >> log2_of(near),
                                       power_of_two_at_least(divide_up(rows->length, at_once))));
    size_t lanes = power_of_two_at_most(size_min((size_t)shape.group >> log2_of(near), batches));
    return (struct block){(size_t)shape.group >> log2_of(lanes), lanes, near, at_once,
                          lanes * at_once};
}

static struct shape fitted_shape(struct job *job, enum algorithm algorithm,
                                 struct value_sizes sizes)
{
    struct shape shape = job_shape(job, algorithm);
    while (shape.group > job->target.subgroup_size &&
           shape.group * sizes.wide > job->local_bytes / 2)
        shape.group /= 2;
    return shape;
}

/* How the groups share the rows. */
struct axis {
    struct shape shape;
    struct block block;
    size_t blocks, chunks, chunk_length, partials, join_lanes;
    bool scans, chains;
};

static void describe(struct job *job, const struct axis *axis, struct value_sizes sizes)
{
    job_check_groups(job, size_product(axis->blocks, axis->chunks), axis->shape.group);
    job_region(job, "partials", size_product(axis->partials, sizes.wide));
    job_define(job, "GROUP", axis->shape.group);
    job_define(job, "CARRY_BYTES", sizes.wide);
    job_define(job, "SCANS", axis->scans);
    job_define(job, "CHAINS", axis->chains);
    job_define(job, "AT_ONCE", axis->block.at_once);
    job_argument(job, "blocks", axis->blocks);
    job_argument(job, "block_rows", axis->block.rows);
    job_argument(job, "chunks", axis->chunks);
    job_argument(job, "chunk_length", axis->chunk_length);
    job_argument(job, "lane_bits", log2_of(axis->block.lanes));
    job_argument(job, "near_bits", log2_of(axis->block.near));
    job_argument(job, "join_lane_bits", log2_of(axis->join_lanes));
    job_source(job, "algorithms/rows/axis.cl");
    job_registers(job, sizes.value <= sizeof(cl_ulong) ? axis->shape.registers : 0);
}

static bool works_in_place(const struct job *job, const struct view *input)
{
    for (const struct view *view = job->views; view < job->views + job->view_count; view++)
        if (view->written && view_present(input) && view_equals(view, input))
            return true;
    return false;
}

/* Plans a scan in one pass, unless the rows are short or its status words would be too many. */
static bool plan_chain(struct job *job, const struct rows *rows, const struct view *input,
                       struct value_sizes sizes)
{
    struct shape shape = fitted_shape(job, ALGORITHM_axis_chain, sizes);
    size_t item_bytes = size_max(input->item_bytes, 1), slot_bytes = CARRY_STATUS_BYTES(sizes.wide);
    struct block block = block_on_group(job, rows, shape, size_max(item_bytes, sizes.value), true);
    if (block.lanes < 2 || rows->length < LEAST_CHAINED_CHUNKS * block.round ||
        block.round * item_bytes < LEAST_CHUNK_BYTES_PER_CARRY_BYTE * slot_bytes)
        return false;
    size_t blocks = size_max(divide_up(job->count, block.rows), 1);
    size_t chunks = divide_up(rows->length, block.round), slab = block.round * rows->inner;
    describe(job, &(struct axis){shape, block, blocks, chunks, block.round, 0, 1, true, true},
             sizes);
    job->status_bytes = STATUS_HEADER_BYTES + job->count * chunks * slot_bytes;
    bool is_matrix = job->count == rows->inner && rows->item_step == rows->inner;
    job_prefetch(job, input->item_bytes && input->packed ? shape.prefetch_kib : 0, item_bytes,
                 slab / blocks);
    job_argument(job, "piece", is_matrix ? slab / blocks : 0);
    job_lookback(job);
    struct job_step step = {"scan rows", "scan", blocks * chunks, shape.group, 0};
    if (!job->target.forward_progress && works_in_place(job, input)) {
        job_step(job,
                 (struct job_step){"totals", "scan", step.groups, shape.group, SCAN_ONLY_TOTALS});
        step.pass = SCAN_AFTER_TOTALS;
    }
    job_step(job, step);
    return true;
}

static void plan_short_rows(struct job *job, struct shape shape, size_t item_bytes, bool scans)
{
    size_t each = size_min(divide_up(batch_items(job, shape, item_bytes), 2), MOST_SHORT_ROWS_EACH);
    size_t groups = size_max(divide_up(job->count, each * shape.group), 1);
    job_define(job, "GROUP", shape.group);
    job_define(job, "SCANS", scans);
    job_define(job, "AT_ONCE", SHORT_ROW);
    job_define(job, "ROWS_EACH", each);
    job_source(job, "algorithms/rows/short_axis.cl");
    job_step(job, (struct job_step){scans ? "scan rows" : "reduce rows", "short_rows", groups,
                                    shape.group, 0});
}

void axis_plan(struct job *job, const struct rows *rows, const struct view *input,
               struct value_sizes sizes, bool scans)
{
    struct shape shape = fitted_shape(job, scans ? ALGORITHM_axis_scan : ALGORITHM_axis, sizes);
    size_t item_bytes = size_max(input->item_bytes, 1);
    if (rows->length <= SHORT_ROW && !job->target.cpu_engine && !job_has_long_loops(job)) {
        plan_short_rows(job, shape, size_max(item_bytes, sizes.value), scans);
        return;
    }
    /* More rows side by side fill the device without being cut into chunks. */
    bool has_few_loops = job->device->traits & DRIVER_LIMITS_LOOPS;
    if (scans && !job->target.cpu_engine && !has_few_loops &&
        rows->inner < job->device->units * shape.abreast && plan_chain(job, rows, input, sizes))
        return;
    struct block block =
        job->target.cpu_engine
            ? block_on_core(rows, shape, item_bytes, sizes.wide)
            : block_on_group(job, rows, shape, size_max(item_bytes, sizes.value), scans);

    size_t blocks = size_max(divide_up(job->count, block.rows), 1);
    size_t rounds = size_max(divide_up(rows->length, block.round), 1);
    size_t least_length = LEAST_CHUNK_BYTES_PER_CARRY_BYTE * sizes.wide / item_bytes;
    size_t most_chunks = size_max(size_min(rounds, rows->length / size_max(least_length, 1)), 1);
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
    describe(job,
             &(struct axis){shape, block, blocks, chunks, chunk_rounds * block.round, partials,
                            join_lanes, scans, false},
             sizes);

    if (!scans || chunks > 1)
        job_step(job, (struct job_step){scans ? "totals" : "reduce rows", "fold", blocks * chunks,
                                        shape.group, 0});
    if (chunks > 1)
        job_step(job, (struct job_step){"join", "join", job->count / (shape.group / join_lanes) + 1,
                                        shape.group, 0});
    if (scans)
        job_step(job, (struct job_step){"scan rows", "scan", blocks * chunks, shape.group, 0});
}
