/* The sort on the GPU and portable classes: kernels/sort/groups.cl. */
#include "runtime/primitives/plans/sort.h"

enum {
    DIGITS = 256,
    /* One counter for each digit. */
    TABLE_BYTES = DIGITS * sizeof(cl_uint),
    SURVEY_HEADER_BYTES = 256,
    /* Tiles that share one status word for each digit. */
    CHAIN_BLOCK = 12,
    WARP = 32,
    /* Under PTX a tile that is not whole has code of its own, for at most so many rows. */
    SHORT_ROWS = 16,
    FEWEST_ROWS = 4,
    /* Items that one group ranks in a short sort. */
    RANKED_EACH = 16,
    SECTOR_BYTES = 32,
    PACK_BYTES = 16,
    LINE_BYTES = 128,
    /* A tile's counts have 15 bits, and the survey's 16. */
    MAX_TILE_ITEMS = 0x7fff,
    MAX_SURVEY_COUNT = 0xffff,
    /* The counters of a tile, and of a portable share, stay a small part of its items. */
    LEAST_TILE_BYTES = 16 * TABLE_BYTES,
    LEAST_SHARE_BYTES = 32 * TABLE_BYTES,
    /* llvmpipe ends a kernel's loops after 65,535 iterations in all. */
    MAX_ROWS_PER_GROUP = 2048,
};

static bool runs_ptx(const struct job *job)
{
    return job->device->profile == PROFILE_NVIDIA;
}

static size_t staged_bytes(const struct sort *sort)
{
    return size_max(size_max(sort->input->item_bytes, 1), sort->load_bytes);
}

/* The table's shape, with as many rows as fit a shared_t in local memory. */
static struct shape tile_shape(struct job *job, const struct sort *sort)
{
    struct shape shape = job_shape(job, staged_bytes(sort) > 4 ? ALGORITHM_sort_wide
                                        : sort->load_bytes     ? ALGORITHM_sort_pairs
                                                               : ALGORITHM_sort);
    size_t fixed = (divide_up(shape.group, WARP) + 3) * TABLE_BYTES + 5 * shape.group + 128;
    size_t row = shape.group * sizeof(cl_ushort);
    if (runs_ptx(job)) {
        shape.group = size_max(shape.group, DIGITS);
        fixed = (shape.group / WARP / 2 + 2) * TABLE_BYTES + 128;
        row = (shape.group + shape.group / WARP) * staged_bytes(sort);
    }
    if (fixed + row > job->local_bytes)
        job_fail(job, CL_OUT_OF_RESOURCES,
                 "%s: needs %zu bytes of local memory, but the device has %zu", job->label,
                 fixed + row, job->local_bytes);
    else
        shape.rows = size_min(
            shape.rows, size_min((job->local_bytes - fixed) / row, MAX_TILE_ITEMS / shape.group));
    return shape;
}

/* How many items NVIDIA keeps within one store. For narrow ones, idle lanes would cost more. */
static size_t sector_items(const struct sort *sort)
{
    if (staged_bytes(sort) < 4)
        return 1;
    bool wide = sort->input->item_bytes == 8 && sort->load_bytes % 8 == 0;
    return SECTOR_BYTES / (wide ? sizeof(cl_ulong) : sizeof(cl_uint));
}

/* Gives an upper bound, which grows with the count, of the tiles in tiling_of. */
static size_t describe_tiles(struct job *job, const struct sort *sort, const struct shape *shape)
{
    size_t resident = job->device->units * shape->per_unit;
    size_t row_bytes = shape->group * (sort->input->item_bytes + sort->load_bytes);
    size_t least_rows = size_min(divide_up(LEAST_TILE_BYTES, row_bytes), shape->rows);
    size_t fewest_rows = size_min(FEWEST_ROWS, least_rows);
    size_t short_rows =
        runs_ptx(job) ? size_min(size_max(SHORT_ROWS, least_rows), shape->rows) : shape->rows;
    job_define(job, "GROUP", shape->group);
    job_define(job, "SORT_ROWS", shape->rows);
    job_define(job, "SHORT_ROWS", short_rows);
    job_define(job, "LEAST_ROWS", least_rows);
    job_define(job, "FEWEST_ROWS", fewest_rows);
    job_define(job, "SECTOR_ITEMS", sector_items(sort));
    job_define(job, "CHAIN_BLOCK", CHAIN_BLOCK);
    job_registers(job, shape->registers);
    job_word(job, "resident", resident);
    job_word(job, "units", job->device->units);

    size_t rows = divide_up(job->count, shape->group);
    size_t spread = size_min(divide_up(rows, fewest_rows), job->device->units);
    return size_min(rows / shape->rows + resident, size_max(divide_up(rows, least_rows), spread));
}

/* At least `groups`, and enough for llvmpipe if each work-item has one item of a row. */
static size_t enough_groups(const struct job *job, size_t groups, size_t group)
{
    if (job->device->profile != PROFILE_EMULATED)
        return groups;
    return size_max(groups, divide_up(job->count, group * MAX_ROWS_PER_GROUP));
}

/* Gives how many groups the survey takes. */
static size_t describe_survey(struct job *job, const struct view *keys, size_t group)
{
    struct shape shape = job_shape(job, ALGORITHM_sort_survey);
    size_t pack = PACK_BYTES / keys->item_bytes;
    size_t copy_bytes = divide_up(keys->item_bytes, 2) * TABLE_BYTES;
    size_t copies = power_of_two_at_most(
        size_min(size_min(shape.extra, group), job->local_bytes * 7 / 8 / copy_bytes));
    size_t rows = size_min(shape.rows, MAX_SURVEY_COUNT * copies / (group * pack));
    size_t shift = keys->packed ? keys->start % LINE_BYTES / keys->item_bytes : 0;
    job_define(job, "SURVEY_COPIES", copies);
    job_define(job, "ROWS", rows);
    job_define(job, "PACK", pack);
    job_word(job, "shift", shift);

    size_t tile = rows * group * pack, tiles = divide_up(job->count + shift, tile);
    size_t groups = enough_groups(job, job->device->units * shape.per_unit, group);
    return size_max(size_min(groups, tiles), divide_up(tiles, MAX_SURVEY_COUNT * copies / tile));
}

/* Lowers sort->small_items to what kernels/sort/ranks.cl takes, and gives its groups. */
static size_t describe_ranks(struct job *job, struct sort *sort, const struct shape *shape)
{
    size_t bytes = size_min(size_max(shape->extra, 1) * 1024, job->local_bytes * 7 / 8);
    size_t items = bytes / size_max(sort->input->item_bytes, sizeof(cl_uint));
    size_t each = size_min(RANKED_EACH, shape->group);
    job_define(job, "RANKED_ITEMS", items);
    job_define(job, "RANKED_EACH", each);
    sort->small_items = size_min(sort->small_items, items);
    sort->small_needs_scratch = sort->in_place || sort->has_wide_values;
    return size_max(divide_up(job->count, each), 1);
}

void sort_plan_groups(struct job *job, struct sort *sort)
{
    struct shape shape = tile_shape(job, sort);
    if (job->status)
        return;
    size_t places = sort->input->item_bytes, group = shape.group;
    size_t tiles = describe_tiles(job, sort, &shape);
    bool chained = job->device->kernel_class == CLASS_GPU;
    size_t groups = job->device->units * shape.per_unit;
    if (!chained) {
        size_t shares = job->count * (places + sort->load_bytes) / LEAST_SHARE_BYTES + 1;
        groups = enough_groups(job, size_min(groups, shares), group);
    }
    groups = size_min(groups, tiles);
    job_word(job, "groups", groups);
    size_t survey_groups = describe_survey(job, sort->input, group);

    size_t small_groups = 1;
    if (chained)
        small_groups = describe_ranks(job, sort, &shape);
    else
        sort->small_items = size_min(sort->small_items, group * shape.rows);
    bool small = job->count <= sort->small_items, has_passes = !small && !sort->counts_suffice;
    sort->work_bytes = small ? 0 : SURVEY_HEADER_BYTES + places * TABLE_BYTES;
    sort_region(job, sort, "counts",
                !has_passes ? 0
                : chained   ? tiles * DIGITS * sizeof(cl_ushort)
                            : groups * TABLE_BYTES);
    sort_region(job, sort, "blocks",
                has_passes && chained ? tiles / CHAIN_BLOCK * DIGITS * sizeof(cl_ulong) : 0);
    if (small) {
        job->status_bytes = chained && sort->small_needs_scratch ? JOB_COUNTER_BYTES : 0;
        job_step(job, (struct job_step){"sort", "small", small_groups, group, 0});
        return;
    }

    if (chained)
        job->status_bytes = JOB_COUNTER_BYTES + sizeof(cl_ulong);
    else
        job_step(job, (struct job_step){"clear", "clear", 1, group, 0});
    job_step(job, (struct job_step){"survey", "survey", survey_groups, group, 0});
    if (sort->counts_suffice) {
        /* A group fills one digit's stretch after another, so each should get few. */
        job_step(job, (struct job_step){"fill", "fill", size_max(survey_groups, DIGITS), group, 0});
        return;
    }
    if (chained) {
        job_step(job, (struct job_step){"passes", "passes", groups, group, 0});
        return;
    }
    /* In place there is an even number of passes. */
    for (size_t pass = 0; pass < places + (sort->in_place && places % 2); pass++) {
        if (pass < places) {
            job_step(job, (struct job_step){"count", "count", groups, group, pass});
            job_step(job, (struct job_step){"prefixes", "prefixes", DIGITS, group, pass});
        }
        job_step(job, (struct job_step){"pass", "pass", groups, group, pass});
    }
}
