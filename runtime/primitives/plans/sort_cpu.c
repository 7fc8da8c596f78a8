/* The sort on the CPU engine: kernels/algorithms/sort/cpu/buckets.cl. */
#include "kernels/algorithms/sort/cpu/sizes.h"
#include "runtime/primitives/plans/sort.h"

enum {
    /* Items go to the scratch in blocks of about this size. */
    BLOCK_BYTES = 512,
    /* So many fill whole vectors, whatever their size. */
    LEAST_BLOCK_ITEMS = 32,
    LEAST_DIGIT_BITS = 8,
    MOST_DIGIT_BITS = 12,
    /* The cores' rooms hold one in so many of the items, but each at least so many mean buckets. */
    ROOMS_SHARE = 32,
    ROOM_BUCKETS = 3,
    /* Each zone's sample has one key for so many of the input's, within limits. */
    ITEMS_PER_SAMPLE = 1 << 16,
    LEAST_SAMPLES = 8,
    MOST_SAMPLES = 64,
};

static size_t size_clamp(size_t size, size_t least, size_t most)
{
    return size_min(size_max(size, least), most);
}

static void plan_bytes(struct job *job, size_t groups)
{
    job_region(job, "counts", groups * (size_t)DIGIT_TABLE_BYTES);
    /* A lone group counts for itself. */
    if (groups > 1)
        job_step(job, (struct job_step){"count", "count", groups, 1, 0});
    job_step(job, (struct job_step){"fill", "fill", groups, 1, 0});
}

void sort_plan_cpu(struct job *job, struct sort *sort)
{
    struct shape shape = job_shape(job, ALGORITHM_sort);
    size_t item_bytes = sort->input->item_bytes + sort->payload_bytes;
    size_t range_bytes = size_max(shape.tile_kib, 1) * 1024;
    size_t range_items = 2 * range_bytes / item_bytes;
    sort->small_items = sort->counts_suffice ? 0 : size_min(sort->small_items, range_items);
    bool small = !sort->counts_suffice && job->count <= sort->small_items;
    sort->small_needs_scratch = true;
    sort->moves_values = small;
    size_t groups =
        small ? 1 : size_min(job->device->units * shape.per_unit, job->count / range_items + 1);
    job_define(job, "GROUP", 1);
    job_argument(job, "groups", groups);
    if (sort->counts_suffice) {
        plan_bytes(job, groups);
        return;
    }

    size_t block_items =
        size_max(power_of_two_at_most(BLOCK_BYTES / item_bytes), LEAST_BLOCK_ITEMS);
    size_t buckets = size_clamp(power_of_two_at_most(job->count / range_items + 1),
                                SORT_LEAST_BUCKETS, SORT_MOST_BUCKETS);
    size_t room_items =
        size_max(job->count / ROOMS_SHARE / groups, job->count / buckets * ROOM_BUCKETS);
    room_items = size_max(divide_up(room_items, block_items), buckets) * block_items;
    size_t blocks = small ? 0 : job->count / block_items + 1;
    job_define(job, "RANGE_BYTES", range_bytes);
    job_define(job, "BLOCK_ITEMS", block_items);
    job_define(job, "DIGIT_BITS", size_clamp(shape.digit_bits, LEAST_DIGIT_BITS, MOST_DIGIT_BITS));
    job_argument(job, "buckets", buckets);
    job_argument(job, "room_items", room_items);
    job_argument(job, "zone_samples",
                 size_clamp(job->count / ITEMS_PER_SAMPLE, LEAST_SAMPLES, MOST_SAMPLES));
    job_region(job, "bucket_map",
               small ? 0 : SORT_MAP_BYTES + (size_t)MOST_SAMPLES * SORT_ZONES * sizeof(cl_ulong));
    job_region(job, "counts", small ? 0 : groups * SORT_SHARE_BYTES);
    job_region(job, "rooms", small ? 0 : groups * room_items * item_bytes);
    job_region(job, "block_owners", blocks * sizeof(cl_ushort));
    job_region(job, "block_list", blocks * sizeof(cl_uint));
    if (small) {
        job_step(job, (struct job_step){"sort", "sort", 1, 1, SORT_PASS_ONLY});
        return;
    }
    job->status_bytes = STATUS_HEADER_BYTES;
    job_step(job, (struct job_step){"survey", "survey", groups, 1, 0});
    job_step(job, (struct job_step){"split", "split", groups, 1, 0});
    job_step(job, (struct job_step){"buckets", "sort", groups, 1, SORT_PASS_BUCKETS});
    job_step(job, (struct job_step){"crowded", "sort", groups, 1, SORT_PASS_CROWDED});
}
