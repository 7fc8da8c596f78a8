#include "runtime/primitives/plans/axis_blocks.h"

enum {
    /* The table's batches are for items up to this size. */
    BATCH_ITEM_BYTES = 4,
};

size_t axis_batch_items(const struct job *job, struct shape shape, size_t item_bytes)
{
    size_t items = divide_up(shape.rows, divide_up(item_bytes, BATCH_ITEM_BYTES));
    return job_has_long_loops(job) ? 1 : size_max(items, 1);
}

size_t axis_rows_abreast(const struct rows *rows, size_t most)
{
    size_t unit = most < SECTOR_ROWS ? 1 : SECTOR_ROWS;
    size_t blocks = divide_up(rows->inner, size_max(most / unit * unit, 1));
    return rows->inner <= most ? rows->inner : ROUND_UP(divide_up(rows->inner, blocks), unit);
}

struct shape axis_shape(struct job *job, enum algorithm algorithm, struct value_sizes sizes)
{
    struct shape shape = job_shape(job, algorithm);
    while (shape.group > job->target.subgroup_size &&
           shape.group * sizes.wide > job->local_bytes / 2)
        shape.group /= 2;
    return shape;
}

/* A divisor of kernels/algorithms/rows/team.cl. */
static void describe_divisor(struct job *job, const char *name, size_t divisor)
{
    job_argument(job, name, (((cl_ulong)1 << 31) / size_max(divisor, 1) + 1) << 32 | divisor);
}

void axis_describe(struct job *job, const struct axis *axis, struct value_sizes sizes)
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
    job_argument(job, "lane_length", axis->chunk_length / axis->block.lanes);
    describe_divisor(job, "lanes", axis->block.lanes);
    describe_divisor(job, "apart", axis->block.near);
    describe_divisor(job, "join_lanes", axis->join_lanes);
    job_source(job, "algorithms/rows/axis.cl");
    job_registers(job, sizes.value <= sizeof(cl_ulong) ? axis->shape.registers : 0);
}
