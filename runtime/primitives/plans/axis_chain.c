#include "runtime/primitives/plans/axis_chain.h"

#include "kernels/core/sizes.h"
#include "runtime/primitives/plans/axis_blocks.h"

enum {
    /* With fewer chunks in a row, too much of the last one might be empty. */
    LEAST_CHAINED_CHUNKS = 4,
};

static bool works_in_place(const struct job *job, const struct view *input)
{
    for (const struct view *view = job->views; view < job->views + job->view_count; view++)
        if (view->written && view_present(input) && view_equals(view, input))
            return true;
    return false;
}

/* A chunk must fit the local memory, and be long enough for the status words to stay few. */
static struct axis_block block_in_chain(const struct job *job, const struct rows *rows,
                                        struct shape shape, size_t item_bytes,
                                        struct value_sizes sizes)
{
    size_t slots_bytes = (shape.group + 2U) * sizes.wide + 2 * sizeof(cl_uint);
    size_t room = job->local_bytes - size_min(slots_bytes, job->local_bytes);
    size_t at_once = size_min(axis_batch_items(job, shape, size_max(item_bytes, sizes.value)),
                              room / size_product(shape.group, sizes.value));
    size_t least_lanes =
        divide_up(LEAST_CHUNK_BYTES_PER_CARRY_BYTE * CARRY_STATUS_BYTES(sizes.wide),
                  size_max(at_once, 1) * item_bytes);
    size_t most = size_min(shape.abreast, shape.group / size_max(least_lanes, 2));
    /* Groups that share a sector write so slowly that twice the status words are worth it. */
    if (rows->inner % SECTOR_ROWS)
        most = size_min((size_t)2 * most, shape.group / 2U);
    size_t near = axis_rows_abreast(rows, most), lanes = most && at_once ? shape.group / near : 0;
    return (struct axis_block){near, lanes, near, at_once, lanes * at_once};
}

bool axis_plan_chain(struct job *job, const struct rows *rows, const struct view *input,
                     struct value_sizes sizes)
{
    struct shape shape = axis_shape(job, ALGORITHM_axis_chain, sizes);
    size_t output_bytes = job_find_view(job, "output")->item_bytes;
    size_t item_bytes = size_max(input->item_bytes, output_bytes);
    size_t slot_bytes = CARRY_STATUS_BYTES(sizes.wide);
    struct axis_block block = block_in_chain(job, rows, shape, item_bytes, sizes);
    bool fills_sectors = block.near == rows->inner || block.near * output_bytes >= SECTOR_BYTES;
    bool pays = fills_sectors && rows->length >= LEAST_CHAINED_CHUNKS * block.round &&
                rows->inner < job->device->units * shape.abreast;
    if (!block.round || !(job->checked ? job_find_define(job->checked, "CHAINS") : pays))
        return false;
    size_t blocks = size_max(divide_up(job->count, block.rows), 1);
    size_t chunks = divide_up(rows->length, block.round), slab = block.round * rows->inner;
    axis_describe(job, &(struct axis){shape, block, blocks, chunks, block.round, 0, 1, true, true},
                  sizes);
    job->status_bytes = STATUS_HEADER_BYTES + job->count * chunks * slot_bytes;
    bool is_matrix = job->count == rows->inner && rows->item_step == rows->inner;
    job_prefetch(job, input->item_bytes && input->packed ? shape.prefetch_kib : 0,
                 input->item_bytes, slab / blocks);
    job_argument(job, "piece", is_matrix ? slab / blocks : 0);
    job_define(job, "JOINS_PRELUDE", false);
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
