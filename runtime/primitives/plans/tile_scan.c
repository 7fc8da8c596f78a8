#include "runtime/primitives/plans/tile_scan.h"

enum {
    LOAD_BYTES = 16,
    /* Strided items are loaded one by one, and long packs would spread a subgroup over many lines.
     */
    MOST_STRIDED_PACK = 2,
    /* Tiles begin on a cache line of the array that matters most. */
    LINE_BYTES = 128,
    /* Selections count a tile's items in 16 bits. */
    MAX_TILE_ITEMS = 65535,
    /* The CPU engine works in blocks of this many items. */
    CPU_BLOCK = 512,
    SHORT_TILE_PACKS = 256,
    /* The table's register caps are for sums and items up to this size. */
    CAPPED_BYTES = 8,
    /* llvmpipe ends a kernel's loops after 65,535 iterations in all. */
    MAX_TILES_PER_GROUP = 32,
    /* One group must still be able to fold their results. */
    MAX_LOOPING_GROUPS = 1 << 19,
};

static size_t bytes_of(const struct view *view)
{
    return view ? view->item_bytes : 0;
}

static size_t bytes_read(const struct fold *fold)
{
    return bytes_of(fold->read[0]) + bytes_of(fold->read[1]);
}

static bool reads_strided(const struct fold *fold)
{
    return (bytes_of(fold->read[0]) && !fold->read[0]->packed) ||
           (bytes_of(fold->read[1]) && !fold->read[1]->packed);
}

static size_t widest_item(const struct fold *fold)
{
    return size_max(size_max(bytes_of(fold->read[0]), bytes_of(fold->read[1])),
                    size_max(bytes_of(fold->written), 1));
}

static size_t pack_local_bytes(const struct fold *fold, const struct tiling *tiling)
{
    return fold->sum_bytes + tiling->pack * fold->stage_bytes +
           (fold->takes_notes ? divide_up(tiling->pack, 8) : 0);
}

static size_t local_bytes_needed(const struct job *job, const struct fold *fold,
                                 const struct tiling *tiling)
{
    size_t group = tiling->shape.group, subgroup = job->target.subgroup_size;
    return TILE_SCAN_LOCAL_BYTES(tiling->shape.rows * group, pack_local_bytes(fold, tiling), group,
                                 subgroup, fold->carry_bytes);
}

static void shape_group_tiles(struct job *job, const struct fold *fold, struct tiling *tiling)
{
    struct shape *shape = &tiling->shape;
    size_t pack = power_of_two_at_most(LOAD_BYTES / widest_item(fold));
    if (shape->pack)
        pack = size_min(pack, power_of_two_at_most(shape->pack));
    if (reads_strided(fold))
        pack = size_min(pack, MOST_STRIDED_PACK);
    if (job_has_long_loops(job))
        pack = shape->rows = 1;
    tiling->pack = size_max(pack, fold->least_pack);
    size_t row_bytes = tiling->pack * bytes_read(fold);
    /* Rows narrower than a load cost as many instructions, so they do not buy more rows. */
    size_t rows = (size_t)shape->rows * LOAD_BYTES / size_max(row_bytes, LOAD_BYTES);
    shape->rows =
        (unsigned short)size_max(size_min(rows, MAX_TILE_ITEMS / (shape->group * tiling->pack)), 1);

    while (local_bytes_needed(job, fold, tiling) > job->local_bytes && !job->status) {
        if (shape->rows > 1)
            shape->rows--;
        else if (shape->group > job->target.subgroup_size)
            shape->group /= 2;
        else
            job_fail(job, CL_OUT_OF_RESOURCES,
                     "%s: items this wide need %zu bytes of local memory, but the device has %zu",
                     job->label, local_bytes_needed(job, fold, tiling), job->local_bytes);
    }
    tiling->items = tiling->pack * shape->rows * shape->group;
    job_define(job, "ROWS", shape->rows);
    job_define(job, "PACK", tiling->pack);
    if ((fold->mode == FOLD_TOTAL || fold->sum_bytes <= CAPPED_BYTES) &&
        widest_item(fold) <= CAPPED_BYTES)
        job_registers(job, shape->registers);
}

static void shape_core_tiles(struct job *job, const struct fold *fold, struct tiling *tiling)
{
    /* Longer tiles of narrow items gain nothing, and leave cores idle. */
    enum { MOST_CORE_ITEMS = 1 << 17 };
    size_t item_bytes = size_max(size_max(bytes_read(fold), fold->buffered_bytes), 1);
    tiling->pack = 1;
    size_t items = size_min((size_t)tiling->shape.tile_kib * 1024 / item_bytes, MOST_CORE_ITEMS);
    tiling->items = size_max(power_of_two_at_most(items), CPU_BLOCK);
    job_define(job, "TILE", tiling->items);
    /* Past the cache, writing around it saves reading each line first. */
    job_argument(job, "streaming", job->count * widest_item(fold) > job->device->cache_bytes / 2);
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

struct tiling tiling_choose(struct job *job, const struct fold *fold)
{
    struct tiling tiling = {.shape = job_shape(job, fold->algorithm)};
    if (job->target.cpu_engine)
        shape_core_tiles(job, fold, &tiling);
    else
        shape_group_tiles(job, fold, &tiling);

    const struct view *widest =
        bytes_of(fold->read[1]) > bytes_of(fold->read[0]) ? fold->read[1] : fold->read[0];
    tiling.shift = aligning_shift(fold->written ? fold->written : widest, tiling.pack);
    /* Item 0 must lie in the first row, which tiny shapes could miss. */
    if (!job->target.cpu_engine)
        tiling.shift &= tiling.shape.group * tiling.pack - 1;
    job_define(job, "GROUP", tiling.shape.group);
    job_argument(job, "shift", tiling.shift);
    return tiling;
}

size_t looping_groups(const struct job *job, const struct tiling *tiling, size_t tiles)
{
    size_t groups = job->device->units * tiling->shape.per_unit;
    if (job->device->traits & DRIVER_LIMITS_LOOPS)
        groups = size_max(
            groups, size_min(divide_up(tiles, job_has_long_loops(job) ? 1 : MAX_TILES_PER_GROUP),
                             MAX_LOOPING_GROUPS));
    return size_min(groups, tiles);
}

size_t tiling_count(const struct job *job, const struct tiling *tiling, size_t tile_items)
{
    return size_max(divide_up(job->count + tiling->shift, tile_items), 1);
}

static void status_require(struct job *job, size_t slots, size_t slot_bytes)
{
    size_t bytes = size_min(size_product(slots, slot_bytes), SIZE_MAX / 2);
    job->status_bytes = size_max(job->status_bytes, STATUS_HEADER_BYTES + bytes);
}

void fold_partials(struct job *job, const struct fold *fold, size_t count)
{
    job_define(job, "CARRY_BYTES", fold->carry_bytes);
    job_define(job, "EMITS", fold->mode != FOLD_TOTAL);
    job_define(job, "NEEDS_TOTAL", fold->mode == FOLD_THEN_SCAN);
    if (count)
        status_require(job, count, CARRY_STATUS_BYTES(fold->carry_bytes));
}

/* Groups fold their shares into partial results, which the last group picks up. */
static void plan_total(struct job *job, const struct fold *fold, const struct tiling *tiling)
{
    size_t groups = looping_groups(job, tiling, tiling_count(job, tiling, tiling->items));
    bool is_first = fold->mode == FOLD_THEN_SCAN;
    fold_partials(job, fold, groups > 1 || is_first ? groups : 0);
    job_argument(job, "groups", groups);
    job_step(job, (struct job_step){is_first ? "totals" : fold->label, "fold", groups,
                                    tiling->shape.group, 0});
}

/* A scan's tiles, and the most that a shorter input could have. */
struct tile_counts {
    size_t tiles, most;
};

/* Short tiles spread a short input over the device. */
static struct tile_counts count_long_and_short_tiles(struct job *job, const struct tiling *tiling)
{
    size_t short_rows =
        size_min(divide_up(SHORT_TILE_PACKS, tiling->shape.group), tiling->shape.rows);
    size_t most_short = size_max(job->device->units * (tiling->shape.per_unit / 2), 1);
    job_define(job, "SHORT_ROWS", short_rows);
    job_define(job, "MOST_SHORT_TILES", most_short);

    size_t places = job->count + tiling->shift,
           short_items = size_max(tiling->items / tiling->shape.rows * short_rows, 1);
    size_t long_tiles = LONG_TILES(places, tiling->shift, tiling->items, short_items, most_short);
    size_t tiles =
        size_max(LONG_AND_SHORT_TILES(places, long_tiles, tiling->items, short_items), 1);
    size_t ends = divide_up(tiling->shape.rows, short_rows) + 1;
    return (struct tile_counts){
        tiles, places > most_short * short_items ? size_max(long_tiles + ends, most_short) : tiles};
}

static bool works_in_place(const struct fold *fold)
{
    return fold->written && ((fold->read[0] && view_equals(fold->read[0], fold->written)) ||
                             (fold->read[1] && view_equals(fold->read[1], fold->written)));
}

/* Each buffer has three parts: see kernels/engine/cpu/write_buffer.cl. */
static void plan_write_buffers(struct job *job, const struct fold *fold,
                               const struct tiling *tiling, size_t cores)
{
    if (!fold->write_buffers)
        return;
    size_t bytes = size_min(job->count, tiling->items) * fold->buffered_bytes;
    /* One more line takes what compressing writes too many. */
    bytes = (divide_up(bytes, LINE_BYTES) + 1) * LINE_BYTES;
    job_define(job, "WRITE_BUFFERS", fold->write_buffers);
    job_argument(job, "part_bytes", bytes);
    job_region(job, "write_buffers", cores * fold->write_buffers * 3 * bytes);
}

/* One launch, in which each tile gets its prefix from the tiles before it. */
static void plan_scan(struct job *job, const struct fold *fold, const struct tiling *tiling)
{
    const struct target *target = &job->target;
    size_t tiles = tiling_count(job, tiling, tiling->items), group = tiling->shape.group;
    struct tile_counts counts = {tiles, tiles};
    if (target->forward_progress)
        counts = count_long_and_short_tiles(job, tiling);
    job_check_groups(job, counts.most, group);
    job_lookback(job);
    size_t window = WINDOW_OF(group, (size_t)target->subgroup_size);
    if (counts.most > 1 || target->emulates_groups)
        status_require(job, LOOKBACK_SLOTS(counts.most, window),
                       LOOKBACK_SLOT_BYTES(fold->carry_bytes));

    struct job_step step = {fold->label, "scan_tiles",
                            fold->count_is_read ? counts.most : counts.tiles, group, 0};
    if (target->cpu_engine || (target->forward_progress && job->has_device_count))
        step.groups = size_min(counts.most, job->device->units * tiling->shape.per_unit);
    if (target->cpu_engine) {
        job_argument(job, "in_place", works_in_place(fold));
        plan_write_buffers(job, fold, tiling, step.groups);
    } else {
        job_define(job, "PACK_LOCAL_BYTES", pack_local_bytes(fold, tiling));
        job_prefetch(job, tiling->shape.prefetch_kib, bytes_read(fold), tiling->items);
    }
    if (!target->cpu_engine && fold->prelude_items)
        step.groups +=
            job_prelude(job,
                        (struct job_step){"prelude", "prelude",
                                          divide_up(fold->prelude_items, group), group, 0},
                        !job->has_device_count);
    if (!target->cpu_engine && !target->forward_progress) {
        /* On llvmpipe, folding other groups' tiles could use up a work-item's loops. */
        bool limits_loops = job->device->traits & DRIVER_LIMITS_LOOPS;
        job_define(job, "MAY_ANNOUNCE_FIRST", fold->written || limits_loops);
        if (tiles > 1 && (works_in_place(fold) || limits_loops)) {
            job_step(job, (struct job_step){"totals", "tile_totals", tiles, group, 0});
            step.pass = SCAN_AFTER_TOTALS;
        }
    }
    job_step(job, step);
}

void fold_plan(struct job *job, const struct fold *fold)
{
    if (job->status)
        return;
    struct tiling tiling = tiling_choose(job, fold);
    if (fold->mode == FOLD_SCAN)
        fold_partials(job, fold, 0);
    else
        plan_total(job, fold, &tiling);
    if (fold->mode != FOLD_TOTAL)
        plan_scan(job, fold, &tiling);
}
