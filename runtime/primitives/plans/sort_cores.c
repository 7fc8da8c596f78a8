/* The sort on the CPU class: kernels/sort/cores.cl. */
#include "runtime/primitives/plans/sort.h"

enum {
    LEAST_LINE_ITEMS = 32,
    LEAST_BITS = 8,
    MOST_DIGIT_BITS = 12,
    MOST_SPLIT_BITS = 10,
    /* The most that all buckets' lines take of a core's cache. */
    LINES_BYTES = 256 * 1024,
    SHARE_HEADER_BYTES = 128,
    CACHE_LINE_BYTES = 64,
};

void sort_plan_cores(struct job *job, struct sort *sort)
{
    struct shape shape = job_shape(job, ALGORITHM_sort);
    size_t item_bytes = sort->input->item_bytes + sort->load_bytes;
    size_t range_bytes = shape.rows * 1024;
    size_t line_items = size_max(
        power_of_two_at_most((LINES_BYTES >> MOST_SPLIT_BITS) / item_bytes), LEAST_LINE_ITEMS);
    size_t digit_bits = size_min(size_max(shape.extra, LEAST_BITS), MOST_DIGIT_BITS);
    size_t split_bits = MOST_SPLIT_BITS;
    while (split_bits > LEAST_BITS && (line_items * item_bytes << split_bits) > LINES_BYTES)
        split_bits--;
    job_define(job, "GROUP", 1);
    job_define(job, "RANGE_BYTES", range_bytes);
    job_define(job, "LINE_ITEMS", line_items);
    job_define(job, "DIGIT_BITS", digit_bits);
    job_define(job, "SPLIT_BITS", split_bits);

    sort->small_items =
        sort->counts_suffice ? 0 : size_min(sort->small_items, 2 * range_bytes / item_bytes);
    bool small = !sort->counts_suffice && job->count <= sort->small_items;
    size_t groups = size_min(job->device->units * shape.per_unit,
                             job->count * item_bytes / (2 * range_bytes) + 1);
    job_word(job, "groups", small ? 1 : groups);
    sort_region(job, sort, "counts",
                small ? 0 : (groups + 1) * (SHARE_HEADER_BYTES + (sizeof(cl_uint) << split_bits)));
    /* As many as split_from in kernels/sort/cores.cl may choose. */
    size_t buckets = size_min(
        size_max(2 * power_of_two_at_most(job->count * item_bytes / range_bytes), 1 << LEAST_BITS),
        (size_t)1 << split_bits);
    size_t line_bytes = divide_up(line_items * item_bytes, CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    sort_region(job, sort, "lines",
                small || sort->counts_suffice ? 0 : groups * buckets * line_bytes);
    if (small) {
        job_step(job, (struct job_step){"sort", "sort", 1, 1, .pass = 1});
    } else if (sort->counts_suffice) {
        /* A lone group counts for itself. */
        if (groups > 1)
            job_step(job, (struct job_step){"count", "count", groups, 1, 0});
        job_step(job, (struct job_step){"fill", "fill", groups, 1, 0});
    } else {
        job->status_bytes = JOB_COUNTER_BYTES;
        job_step(job, (struct job_step){"survey", "survey", groups, 1, 0});
        job_step(job, (struct job_step){"count", "count", groups, 1, 0});
        job_step(job, (struct job_step){"split", "split", groups, 1, 0});
        job_step(job, (struct job_step){"buckets", "sort", groups, 1, 0});
    }
}
