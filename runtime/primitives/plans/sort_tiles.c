/* The sort on groups: kernels/algorithms/sort/tile/onesweep.cl. */
#include "runtime/primitives/plans/sort.h"

enum {
    /* A tile that is not whole has code of its own, for at most so many rows. */
    SHORT_ROWS = 16,
    FEWEST_ROWS = 4,
    /* Items that one group ranks in a short sort. */
    RANKED_EACH = 16,
    PACK_BYTES = 16,
    LINE_BYTES = 128,
    /* Tiles that share a status word. A look-back takes a register for each. */
    BLOCK_TILES = 12,
    LEAN_BLOCK_TILES = 4,
    LEAST_BATCH = 64,
    /* A work-item has a bit for each of its rows. */
    MAX_BATCH_ROWS = 32,
    MAX_SAMPLES = 4096,
    /* A tile's counts have 15 bits, and those of the first reading 16. */
    MAX_TILE_ITEMS = 0x7fff,
    MAX_HISTOGRAM_COUNT = 0xffff,
    /* The counters of a tile stay a small part of its items. */
    LEAST_TILE_BYTES = 16 * DIGIT_TABLE_BYTES,
    /* llvmpipe ends a kernel's loops after 65,535 iterations in all. */
    MAX_PASS_ROWS = 256,
    MAX_READING_ROWS = 2048,
};

static bool limits_loops(const struct job *job)
{
    return job->device->traits & DRIVER_LIMITS_LOOPS;
}

static size_t staged_bytes(const struct sort *sort)
{
    return size_max(sort->input->item_bytes, sort->payload_bytes);
}

static size_t local_bytes_staging(const struct job *job, const struct shape *shape,
                                  size_t item_bytes)
{
    size_t group = shape->group, subgroup = job->target.subgroup_size;
    size_t stage = STAGE_INDEX(group * shape->rows) * item_bytes;
    return SORT_TABLES_BYTES(group, subgroup) +
           size_max(ROUND_UP(stage, PACK_BYTES), SORT_COUNTS_BYTES(group, subgroup));
}

/* With a payload as well, three turns on the stage would cost what the longer tile gains. */
static bool stages_halves(const struct job *job, const struct sort *sort, const struct shape *shape)
{
    return sort->input->item_bytes == sizeof(cl_ulong) && !sort->payload_bytes &&
           local_bytes_staging(job, shape, sizeof(cl_ulong)) > job->local_bytes;
}

static size_t pass_local_bytes(const struct job *job, const struct sort *sort,
                               const struct shape *shape)
{
    return local_bytes_staging(
        job, shape, stages_halves(job, sort, shape) ? sizeof(cl_uint) : staged_bytes(sort));
}

static enum algorithm algorithm_of(const struct sort *sort)
{
    bool has_narrow_payload = sort->payload_bytes && sort->payload_bytes <= sizeof(cl_uint);
    if (staged_bytes(sort) > sizeof(cl_uint))
        return has_narrow_payload ? ALGORITHM_sort_wide_keys : ALGORITHM_sort_wide;
    return has_narrow_payload ? ALGORITHM_sort_pairs : ALGORITHM_sort;
}

/* The table's shape, cut to fit the local memory. */
static struct shape tile_shape(struct job *job, const struct sort *sort)
{
    struct shape shape = job_shape(job, algorithm_of(sort));
    for (struct shape fitted = shape;; fitted.group /= 2) {
        fitted.rows = (unsigned short)size_min(shape.rows, MAX_TILE_ITEMS / fitted.group);
        while (fitted.rows > 1 && pass_local_bytes(job, sort, &fitted) > job->local_bytes)
            fitted.rows--;
        size_t bytes = pass_local_bytes(job, sort, &fitted);
        if (bytes <= job->local_bytes)
            return fitted;
        if (fitted.group <= job->target.subgroup_size) {
            job_fail(job, CL_OUT_OF_RESOURCES,
                     "%s: needs %zu bytes of local memory, but the device has %zu", job->label,
                     bytes, job->local_bytes);
            return fitted;
        }
    }
}

/* How many items are kept within one store. For narrow ones, idle lanes would cost more. */
static size_t sector_items(const struct job *job, const struct sort *sort,
                           const struct shape *shape)
{
    bool wide = sort->input->item_bytes == 8 && sort->payload_bytes % 8 == 0;
    size_t items =
        power_of_two_at_most(shape->sector_bytes / (wide ? sizeof(cl_ulong) : sizeof(cl_uint)));
    size_t window = WINDOW_OF((size_t)shape->group, job->target.subgroup_size);
    return staged_bytes(sort) < 4 || items > window / 2 ? 1 : items;
}

/* See tile/seams.cl. Passes over narrow items wait for the cores more than for memory. */
static size_t seam_bytes_of(const struct job *job, const struct sort *sort,
                            const struct shape *shape)
{
    bool blanks = job->target.forward_progress && shape->sector_bytes >= PACK_BYTES &&
                  staged_bytes(sort) >= sizeof(cl_uint);
    return blanks ? power_of_two_at_most(shape->sector_bytes) : 0;
}

/* Gives an upper bound, which grows with the count, of the tiles in tiling_of. */
static size_t describe_tiles(struct job *job, const struct sort *sort, const struct shape *shape)
{
    size_t resident = job->device->units * shape->per_unit;
    size_t row_bytes = size_max(shape->group * (sort->input->item_bytes + sort->payload_bytes), 1);
    size_t least_rows = size_min(divide_up(LEAST_TILE_BYTES, row_bytes), shape->rows);
    size_t fewest_rows = size_min(FEWEST_ROWS, least_rows);
    bool whole_apart = !job->target.emulates_groups && !shape->lean;
    size_t short_rows =
        whole_apart ? size_min(size_max(SHORT_ROWS, least_rows), shape->rows) : shape->rows;
    job_define(job, "WHOLE_TILES_APART", whole_apart);
    job_define(job, "STAGES_HALVES", stages_halves(job, sort, shape));
    job_define(job, "GROUP", shape->group);
    job_define(job, "SORT_ROWS", shape->rows);
    job_define(job, "SHORT_ROWS", short_rows);
    job_define(job, "LEAST_ROWS", least_rows);
    job_define(job, "FEWEST_ROWS", fewest_rows);
    job_define(job, "SECTOR_ITEMS", sector_items(job, sort, shape));
    job_define(job, "CARRY_BYTES", sizeof(cl_uint));
    job_define(job, "PREFETCHES", job->target.uses_ptx && job->device->has_bulk_prefetch);
    job_lookback(job);
    job_registers(job, shape->registers);
    job_argument(job, "resident", resident);
    job_argument(job, "units", job->device->units);

    size_t rows = divide_up(job->count, shape->group);
    size_t spread = size_min(divide_up(rows, fewest_rows), job->device->units);
    return size_min(rows / shape->rows + resident, size_max(divide_up(rows, least_rows), spread));
}

/* Gives how many groups the first reading takes. */
static size_t describe_histogram(struct job *job, const struct view *keys, size_t group)
{
    struct shape shape = job_shape(job, ALGORITHM_sort_histogram);
    size_t pack = PACK_BYTES / keys->item_bytes;
    size_t copy_bytes = divide_up(keys->item_bytes, 2) * DIGIT_TABLE_BYTES;
    size_t copies = power_of_two_at_most(
        size_min(size_min(shape.copies, group), job->local_bytes * 7 / 8 / copy_bytes));
    size_t rows = size_min(shape.rows, MAX_HISTOGRAM_COUNT * copies / (group * pack));
    size_t shift = keys->packed ? keys->start % LINE_BYTES / keys->item_bytes : 0;
    job_define(job, "HISTOGRAM_COPIES", copies);
    job_define(job, "ROWS", rows);
    job_define(job, "PACK", pack);
    job_argument(job, "shift", shift);

    size_t tile = rows * group * pack, tiles = divide_up(job->count + shift, tile);
    size_t groups = job->device->units * shape.per_unit;
    if (limits_loops(job))
        groups = size_max(groups, divide_up(job->count, group * MAX_READING_ROWS));
    return size_max(size_min(groups, tiles), divide_up(tiles, MAX_HISTOGRAM_COUNT * copies / tile));
}

/* Lowers sort->small_items to what tile/small.cl takes, and gives its groups. */
static size_t describe_small(struct job *job, struct sort *sort, const struct shape *shape)
{
    size_t bytes = size_min(size_max(shape->ranked_kib, 1) * 1024, job->local_bytes * 7 / 8);
    size_t items = bytes / size_max(sort->input->item_bytes, sizeof(cl_uint));
    size_t each = size_min(RANKED_EACH, shape->group);
    job_define(job, "RANKED_ITEMS", items);
    job_define(job, "RANKED_EACH", each);
    sort->small_items = size_min(sort->small_items, items);
    sort->small_needs_scratch = sort->in_place;
    return size_max(divide_up(job->count, each), 1);
}

/* The table's rows of a batch, cut to fit the local memory. */
static size_t batch_rows(const struct job *job, const struct sort *sort, size_t rows, size_t group)
{
    size_t tables = SORT_GROUP_BYTES(group, job->target.subgroup_size);
    rows = size_min(size_min(rows, MAX_BATCH_ROWS), ((size_t)1 << BATCH_BITS) / group);
    while (rows && rows * group * staged_bytes(sort) + SORT_PIECES_BYTES(rows * group) + tables >
                       job->local_bytes)
        rows--;
    return rows;
}

/* A group reads keys that another is moving, so each must be written whole. */
static bool writes_whole_keys(struct job *job, const struct sort *sort)
{
    return !job_find_define(job, "KEYS_IN_VALUES") ||
           job_find_define(job, "PAYLOAD_UNIT_BYTES") >= sort->input->item_bytes;
}

/* Gives how many groups finish the pieces, or 0 if this call is not split. Finishing costs more
 * than a pass, so narrow keys have nothing to gain. */
static size_t describe_split(struct job *job, const struct sort *sort, const struct shape *shape)
{
    size_t key_bytes = sort->input->item_bytes, group = shape->group;
    size_t rows = batch_rows(job, sort, shape->batch_rows, group), batch = rows * group;
    bool splits = shape->split_from && batch >= LEAST_BATCH && key_bytes >= sizeof(cl_uint) &&
                  SORT_VALUES_BYTES(group) <= job->local_bytes * 7 / 8 &&
                  writes_whole_keys(job, sort);
    size_t least =
        size_max(size_max(shape->split_from * (size_t)1024, batch), sort->small_items + 1);
    job_define(job, "SPLITS", splits);
    job_define(job, "BATCH_ROWS", rows);
    job_define(job, "SAMPLES",
               size_min(shape->samples ? size_min(shape->samples, MAX_SAMPLES) : MAX_SAMPLES,
                        power_of_two_at_most(job->local_bytes / 9)));
    job_argument(job, "least_split", least);

    size_t batches = splits && job->count >= least ? job->count / batch : 0;
    size_t groups =
        limits_loops(job) ? batches : size_min(job->device->units * shape->per_unit, batches);
    /* Any two leftovers in a group's share span a batch, but for the few items before its first. */
    job_region(job, "leftovers", (4 * batches + 6 * groups) * sizeof(cl_uint2));
    return groups;
}

static void launch_small(struct job *job, struct sort *sort, size_t groups, size_t group)
{
    job_step(job, (struct job_step){"sort", "small", groups, group, 0});
    sort->moves_values = job->target.forward_progress;
    if (job->target.forward_progress && (sort->in_place || sort->has_wide_values))
        job->status_bytes = STATUS_HEADER_BYTES;
    else if (sort->in_place && job->count)
        job_step(job,
                 (struct job_step){"copy", "small_return", divide_up(job->count, group), group, 0});
}

static void launch_passes(struct job *job, const struct sort *sort, size_t places, size_t groups,
                          size_t group)
{
    if (job->target.forward_progress) {
        job_step(job, (struct job_step){"passes", "passes", groups, group, 0});
        return;
    }
    /* In place there is an even number of passes. */
    for (size_t pass = 0; pass < places + (sort->in_place && places % 2); pass++)
        job_step(job, (struct job_step){"pass", "pass", groups, group, pass});
}

void sort_plan_tiles(struct job *job, struct sort *sort)
{
    struct shape shape = tile_shape(job, sort);
    if (job->status)
        return;
    size_t group = shape.group, tiles = describe_tiles(job, sort, &shape);
    size_t reading_groups = describe_histogram(job, sort->input, group);
    size_t small_groups = describe_small(job, sort, &shape);
    size_t finishing_groups = describe_split(job, sort, &shape);
    size_t places = sort->input->item_bytes;
    size_t turns = limits_loops(job) ? size_max(MAX_PASS_ROWS / shape.rows, 1) : tiles;
    bool small = job->count <= sort->small_items;
    size_t passed_tiles = small || sort->counts_suffice ? 0 : tiles;
    size_t block_tiles = shape.lean ? LEAN_BLOCK_TILES : BLOCK_TILES;
    job_define(job, "SORT_LOOKBACK_TILES", block_tiles);
    job_argument(job, "turns", turns);
    job_region(job, "histogram",
               small ? 0 : DIGIT_HISTOGRAM_BYTES(places + job_find_define(job, "SPLITS")));
    job_region(job, "counts", ROUND_UP(passed_tiles, block_tiles) * DIGITS * sizeof(cl_ushort));
    job_region(job, "blocks", passed_tiles / block_tiles * DIGITS * sizeof(cl_ulong));
    size_t seam_bytes = seam_bytes_of(job, sort, &shape);
    job_define(job, "SEAM_BYTES", seam_bytes);
    job_region(job, "blanked", seam_bytes ? passed_tiles * sizeof(cl_uint) : 0);
    if (small) {
        launch_small(job, sort, small_groups, group);
        return;
    }

    if (job->target.forward_progress)
        job->status_bytes = STATUS_HEADER_BYTES;
    else
        job_step(job, (struct job_step){"clear", "clear", 1, group, 0});
    job_step(job, (struct job_step){"survey", "digit_histogram", reading_groups, group, 0});
    size_t resident = size_min(job->device->units * shape.per_unit, tiles);
    /* A group fills one digit's stretch after another, so each should get few. */
    if (sort->counts_suffice)
        job_step(job,
                 (struct job_step){"fill", "fill", size_max(reading_groups, DIGITS), group, 0});
    else
        launch_passes(job, sort, places + (finishing_groups > 0),
                      size_max(resident, divide_up(tiles, turns)), group);
    if (finishing_groups) {
        job_step(job, (struct job_step){"finish", "finish", finishing_groups, group, 0});
        job_step(job, (struct job_step){"leftovers", "leftovers", finishing_groups, group, 0});
    }
}
