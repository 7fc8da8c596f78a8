/* The sort on the CPU engine: kernels/algorithms/sort/cpu/buckets.cl. */
#include "runtime/primitives/plans/sort.h"

enum {
    LEAST_LINE_ITEMS = 32,
    MOST_DIGIT_BITS = 12,
    MOST_SPLIT_BITS = 10,
    /* The most that all buckets' lines take of a core's cache. */
    LINES_BYTES = 256 * 1024,
    CACHE_LINE_BYTES = 64,
};

void sort_plan_cpu(struct job *job, struct sort *sort)
{
    struct shape shape = job_shape(job, ALGORITHM_sort);
    size_t item_bytes = sort->input->item_bytes + sort->payload_bytes;
    size_t range_bytes = size_max(shape.tile_kib, 1) * 1024;
    size_t line_items = size_max(
        power_of_two_at_most((LINES_BYTES >> MOST_SPLIT_BITS) / item_bytes), LEAST_LINE_ITEMS);
    size_t digit_bits = size_min(size_max(shape.digit_bits, LEAST_SPLIT_BITS), MOST_DIGIT_BITS);
    size_t split_bits = MOST_SPLIT_BITS;
    while (split_bits > LEAST_SPLIT_BITS && (line_items * item_bytes << split_bits) > LINES_BYTES)
        split_bits--;
    job_define(job, "GROUP", 1);
    job_define(job, "RANGE_BYTES", range_bytes);
    job_define(job, "LINE_ITEMS", line_items);
    job_define(job, "DIGIT_BITS", digit_bits);
    job_define(job, "SPLIT_BITS", split_bits);

    sort->small_items =
        sort->counts_suffice ? 0 : size_min(sort->small_items, 2 * range_bytes / item_bytes);
    bool small = !sort->counts_suffice && job->count <= sort->small_items;
    sort->small_needs_scratch = true;
    sort->moves_values = small;
    size_t groups = size_min(job->device->units * shape.per_unit,
                             job->count * item_bytes / (2 * range_bytes) + 1);
    job_argument(job, "groups", small ? 1 : groups);
    job_region(job, "counts", small ? 0 : (groups + 1) * SORT_SHARE_BYTES(split_bits));
    /* As many as split_from in kernels/algorithms/sort/cpu/buckets.cl may choose. */
    size_t buckets =
        size_min(size_max(2 * power_of_two_at_most(job->count * item_bytes / range_bytes),
                          1 << LEAST_SPLIT_BITS),
                 (size_t)1 << split_bits);
    size_t line_bytes = ROUND_UP(line_items * item_bytes, CACHE_LINE_BYTES);
    job_region(job, "lines", small || sort->counts_suffice ? 0 : groups * buckets * line_bytes);
    if (small) {
        job_step(job, (struct job_step){"sort", "sort", 1, 1, .pass = 1});
    } else if (sort->counts_suffice) {
        /* A lone group counts for itself. */
        if (groups > 1)
            job_step(job, (struct job_step){"count", "count", groups, 1, 0});
        job_step(job, (struct job_step){"fill", "fill", groups, 1, 0});
    } else {
        job->status_bytes = STATUS_HEADER_BYTES;
        job_step(job, (struct job_step){"survey", "extent", groups, 1, 0});
        job_step(job, (struct job_step){"count", "count", groups, 1, 0});
        job_step(job, (struct job_step){"split", "split", groups, 1, 0});
        job_step(job, (struct job_step){"buckets", "sort", groups, 1, 0});
    }
}
