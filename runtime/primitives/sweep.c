#include "runtime/primitives/sweep.h"

enum {
    LOAD_BYTES = 16,
    /* Strided items are loaded one by one, and long packs would spread a warp over many lines. */
    MOST_STRIDED_PACK = 2,
    /* Tiles begin on a cache line of the array that matters most. */
    LINE_BYTES = 128,
    /* Selections count a tile's items in 16 bits. */
    MAX_TILE_ITEMS = 65535,
    /* The CPU class works in blocks of this many items. */
    CPU_BLOCK = 512,
    /* A tile's status has a 32-byte sector to itself, since its neighbours are being polled. */
    SECTOR_WORDS = 4,
    WARP = 32,
    SHORT_TILE_PACKS = 256,
    /* The table's register caps are for sums and items up to this size. */
    CAPPED_BYTES = 8,
    /* llvmpipe ends a kernel's loops after 65,535 iterations in all. */
    MAX_TILES_PER_GROUP = 128,
};

static size_t bytes_of(const struct view *view)
{
    return view ? view->item_bytes : 0;
}

static size_t bytes_read(const struct sweep *sweep)
{
    return bytes_of(sweep->read[0]) + bytes_of(sweep->read[1]);
}

static bool reads_strided(const struct sweep *sweep)
{
    return (bytes_of(sweep->read[0]) && !sweep->read[0]->packed) ||
           (bytes_of(sweep->read[1]) && !sweep->read[1]->packed);
}

static size_t widest_item(const struct sweep *sweep)
{
    return size_max(size_max(bytes_of(sweep->read[0]), bytes_of(sweep->read[1])),
                    size_max(bytes_of(sweep->written), 1));
}

static size_t local_bytes_needed(const struct job *job, const struct sweep *sweep,
                                 const struct tiling *tiling)
{
    size_t group = tiling->shape.group;
    size_t carries = job->device->profile == PROFILE_NVIDIA ? group / WARP + 3 : group + 20;
    return tiling->shape.rows * group * (sweep->sum_bytes + tiling->pack * sweep->stage_bytes) +
           carries * sweep->carry_bytes + 64;
}

static void shape_group_tiles(struct job *job, const struct sweep *sweep, struct tiling *tiling)
{
    struct shape *shape = &tiling->shape;
    size_t pack = power_of_two_at_most(LOAD_BYTES / widest_item(sweep));
    if (reads_strided(sweep))
        pack = size_min(pack, MOST_STRIDED_PACK);
    tiling->pack = size_max(pack, sweep->least_pack);
    size_t row_bytes = tiling->pack * bytes_read(sweep);
    /* Rows narrower than a load cost as many instructions, so they do not buy more rows. */
    size_t rows = shape->rows * LOAD_BYTES / size_max(row_bytes, LOAD_BYTES);
    shape->rows = size_max(size_min(rows, MAX_TILE_ITEMS / (shape->group * tiling->pack)), 1);

    size_t least_group = job->device->profile == PROFILE_NVIDIA ? WARP : 1;
    shape->group = size_max(shape->group, least_group);
    while (local_bytes_needed(job, sweep, tiling) > job->local_bytes && !job->status) {
        if (shape->rows > 1)
            shape->rows--;
        else if (shape->group > least_group)
            shape->group /= 2;
        else
            job_fail(job, CL_OUT_OF_RESOURCES,
                     "%s: items this wide need %zu bytes of local memory, but the device has %zu",
                     job->label, local_bytes_needed(job, sweep, tiling), job->local_bytes);
    }
    tiling->items = shape->rows * shape->group * tiling->pack;
    job_define(job, "ROWS", shape->rows);
    job_define(job, "PACK", tiling->pack);
    if ((sweep->mode == SWEEP_FOLD || sweep->sum_bytes <= CAPPED_BYTES) &&
        widest_item(sweep) <= CAPPED_BYTES)
        job_registers(job, shape->registers);
}

static void shape_core_tiles(struct job *job, const struct sweep *sweep, struct tiling *tiling)
{
    size_t item_bytes = size_max(bytes_read(sweep), 1);
    tiling->pack = 1;
    tiling->items =
        size_max(power_of_two_at_most(tiling->shape.rows * 1024 / item_bytes), CPU_BLOCK);
    job_define(job, "TILE", tiling->items);
    /* Past the cache, writing around it saves reading each line first. */
    job_word(job, "streaming", job->count * widest_item(sweep) > job->device->cache_bytes / 2);
}

static size_t aligning_shift(const struct view *view, size_t pack)
{
    if (!view || !view_present(view) || !view->packed)
        return 0;
    if (!view->item_bytes)
        return view->start % 8;
    if (view->item_bytes > LOAD_BYTES || view->item_bytes & (view->item_bytes - 1))
        return 0;
    return view->start / view->item_bytes % size_max(LINE_BYTES / view->item_bytes, pack);
}

struct tiling sweep_tile(struct job *job, const struct sweep *sweep)
{
    struct tiling tiling = {.shape = job_shape(job, sweep->algorithm)};
    if (job->device->kernel_class == CLASS_CPU)
        shape_core_tiles(job, sweep, &tiling);
    else
        shape_group_tiles(job, sweep, &tiling);

    const struct view *widest =
        bytes_of(sweep->read[1]) > bytes_of(sweep->read[0]) ? sweep->read[1] : sweep->read[0];
    tiling.shift = aligning_shift(sweep->written ? sweep->written : widest, tiling.pack);
    /* Item 0 must lie in the first row, which tiny shapes could miss. */
    if (job->device->kernel_class != CLASS_CPU)
        tiling.shift &= tiling.shape.group * tiling.pack - 1;
    job_define(job, "GROUP", tiling.shape.group);
    job_word(job, "shift", tiling.shift);
    return tiling;
}

size_t sweep_looping_groups(const struct job *job, const struct tiling *tiling, size_t tiles)
{
    size_t groups = job->device->units * tiling->shape.per_unit;
    if (job->device->profile == PROFILE_EMULATED)
        groups = size_max(groups, divide_up(tiles, MAX_TILES_PER_GROUP));
    return size_min(groups, tiles);
}

size_t sweep_tile_count(const struct job *job, const struct tiling *tiling, size_t tile_items)
{
    return size_max(divide_up(job->count + tiling->shift, tile_items), 1);
}

/* Each word of a status carries a tag and 32 bits of the value. */
static size_t status_words(const struct sweep *sweep)
{
    return divide_up(sweep->carry_bytes, 8) * 2;
}

void sweep_partials(struct job *job, const struct sweep *sweep, size_t count)
{
    job_define(job, "STATUS_WORDS", status_words(sweep));
    if (count)
        job->status_bytes = JOB_COUNTER_BYTES + count * status_words(sweep) * sizeof(cl_ulong);
}

/* Groups fold their shares into partial results, which a later group or launch picks up. */
static void plan_partials(struct job *job, const struct sweep *sweep, const struct tiling *tiling)
{
    size_t groups = sweep_looping_groups(job, tiling, sweep_tile_count(job, tiling, tiling->items));
    bool totals = groups > 1 || sweep->mode == SWEEP_FOLD_FIRST;
    sweep_partials(job, sweep, totals ? groups : 0);
    job_word(job, "groups", groups);

    size_t group = tiling->shape.group;
    if (sweep->mode == SWEEP_FOLD) {
        job_step(job, (struct job_step){sweep->label, "fold", groups, group, 0});
        if (groups > 1 && job->device->kernel_class == CLASS_PORTABLE)
            job_step(job, (struct job_step){"conclude", "conclude", 1, group, 0});
        return;
    }
    if (totals)
        job_step(job, (struct job_step){"totals", "fold", groups, group, 0});

    job_step(job, (struct job_step){sweep->label, "sweep", groups, group, 0});
}

/* One launch, in which each tile gets its prefix from the tiles before it. */
static void plan_chain(struct job *job, const struct sweep *sweep, const struct tiling *tiling)
{
    const struct device *device = job->device;
    bool ptx = device->profile == PROFILE_NVIDIA;
    size_t block = ptx ? WARP : device->kernel_class == CLASS_GPU ? 4 : 1;
    size_t slot_words = divide_up(status_words(sweep), SECTOR_WORDS) * SECTOR_WORDS;
    /* Only NVIDIA is known to start groups in order, and a device count would leave most idle. */
    bool tickets = !ptx || job->has_device_count;
    job_define(job, "CHAIN_BLOCK", block);
    job_define(job, "CHAIN_SLOT_WORDS", slot_words);
    job_define(job, "TICKETS", tickets);
    job_define(job, "STATUS_WORDS", status_words(sweep));

    /* Small tiles spread a short input over the device. */
    size_t short_rows =
        size_min(divide_up(SHORT_TILE_PACKS, tiling->shape.group), tiling->shape.rows);
    job_define(job, "SHORT_ROWS", short_rows);
    size_t most_short_tiles = ptx ? size_max(device->units * (tiling->shape.per_unit / 2), 1) : 0;
    job_define(job, "MOST_SHORT_TILES", most_short_tiles);
    size_t short_tiles =
        sweep_tile_count(job, tiling, short_rows * tiling->shape.group * tiling->pack);
    /* NVIDIA's long tiles are whole, with short ones before and behind them. */
    size_t end_tiles = ptx ? divide_up(tiling->shape.rows, short_rows) : 0;
    size_t tiles = short_tiles <= most_short_tiles
                       ? short_tiles
                       : sweep_tile_count(job, tiling, tiling->items) + end_tiles;
    if (tiles > CL_INT_MAX)
        job_fail(job, CL_INVALID_VALUE, "count: %zu is too large for this device", job->count);

    /* A shorter call must fit the scratch that this one reserves. */
    size_t most_tiles = size_max(tiles, size_min(short_tiles, most_short_tiles));
    size_t slots = divide_up(most_tiles, block) * (block + 1);
    if (most_tiles > 1)
        job->status_bytes = JOB_COUNTER_BYTES + slots * slot_words * sizeof(cl_ulong);
    size_t groups = tickets ? size_min(most_tiles, device->units * tiling->shape.per_unit) : tiles;
    job_step(job, (struct job_step){sweep->label, "sweep", groups, tiling->shape.group, 0});
}

size_t sweep_plan(struct job *job, const struct sweep *sweep)
{
    if (job->status)
        return 0;
    struct tiling tiling = sweep_tile(job, sweep);
    bool chained = sweep->mode == SWEEP_EMIT && job->device->kernel_class != CLASS_PORTABLE;
    job_define(job, "EMITS", sweep->mode != SWEEP_FOLD);
    job_define(job, "NEEDS_TOTAL", sweep->mode == SWEEP_FOLD_FIRST);
    job_define(job, "CHAINED", chained);
    if (chained && job->device->profile == PROFILE_NVIDIA && job->device->has_bulk_fetch &&
        tiling.shape.extra) {
        size_t bytes = job->device->units * tiling.shape.extra * 1024;
        job_define(job, "FETCHES_AHEAD", 1);
        job_word(job, "ahead", size_max(bytes / size_max(bytes_read(sweep), 1), tiling.items));
    }
    if (chained)
        plan_chain(job, sweep, &tiling);
    else
        plan_partials(job, sweep, &tiling);
    return tiling.items;
}
