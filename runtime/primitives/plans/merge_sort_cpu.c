/* How cores share the merge sort: kernels/algorithms/merge_sort/cpu.cl. */
#include "kernels/algorithms/merge_sort/sizes.h"
#include "runtime/primitives/plans/merge_sort.h"

enum {
    /* Where rows differ in length, a core gets at least so many tiles. */
    UNEVEN_TASKS = 8,
    MAX_CORE_TILE = 1 << 24,
    CORE_LINE_BYTES = 64,
    /* Shorter rows of bare keys are ranked, as those with a payload are. */
    LEAST_BARE_LENGTH = 6,
    /* Merging rows along an axis is over so many times slower than sorting each whole. */
    MERGING_ACROSS_COST = 4,
};

/* A core gathers rows as wide as a cache line, and needs room for one more. Where rows are long,
 * all cores together may have only one copy of the keys. */
static size_t rows_abreast(const struct job *job, const struct merge_sort *sort)
{
    size_t length = sort->rows.length, inner = sort->rows.inner;
    size_t most =
        size_min(size_min(inner, size_max(sort->row_count, 1)), CORE_LINE_BYTES / sort->held_bytes);
    size_t room = size_max(inner / job->device->units, 2 * sort->short_tile / length);
    room = job->checked ? size_max(room, 2) : room;
    return room < 2 || length > MAX_CORE_TILE ? 0 : size_min(most, room - 1);
}

/* Every pass that merges long rows along an axis uses a sliver of each cache line. Gives how many
 * cores can each hold a whole row in the scratch that merging would take; 0 if too few. */
static size_t cores_for_whole_rows(const struct merge_sort *sort)
{
    const struct sort_arrays *arrays = &sort->arrays;
    size_t length = sort->rows.length;
    if (length <= sort->short_tile || length > MAX_CORE_TILE)
        return 0;
    size_t merged_bytes = arrays->input->item_bytes * (arrays->has_output ? 1 : 2) +
                          (arrays->has_values ? arrays->values_input->item_bytes : 0) +
                          arrays->indices->item_bytes;
    size_t cores = size_product(size_product(sort->rows.inner, length), merged_bytes) /
                   MERGE_SORT_CORE_BYTES(length, sort->held_bytes, MERGE_SORT_ORIGIN_BYTES(false));
    return cores >= divide_up(sort->cores, MERGING_ACROSS_COST) ? size_min(cores, sort->cores) : 0;
}

/* Bare keys that lie side by side need no room in a core's own memory, and sorting them beats
 * merging. So their tiles are as long as still gives every core work. */
void merge_sort_fit_cores(struct job *job, struct merge_sort *sort, bool has_bare_keys)
{
    size_t units = job->device->units;
    size_t share =
        sort->rows.by_offsets ? sort->items / units / UNEVEN_TASKS : divide_up(sort->items, units);
    sort->tile = sort->short_tile = size_min(
        size_max(sort->shape.tile_kib * 1024UL / sort->held_bytes, MERGE_SORT_LONGEST_RANKED),
        MERGE_SORT_MAX_TILE);
    sort->cores = units * sort->shape.per_unit;
    bool lie_together = rows_lie_together(&sort->rows);
    sort->abreast = has_bare_keys && !lie_together ? rows_abreast(job, sort) : 0;
    size_t whole_cores = lie_together || sort->abreast ? 0 : cores_for_whole_rows(sort);
    sort->cores = whole_cores ? whole_cores : sort->cores;
    sort->keeps_rows_whole = sort->abreast || whole_cores;
    if (sort->keeps_rows_whole)
        sort->tile = sort->rows.length;
    else if (has_bare_keys && lie_together)
        sort->tile = size_max(sort->tile, size_min(share, MAX_CORE_TILE));
    sort->sorts_bare_keys = has_bare_keys && (lie_together || sort->abreast);
    job_define(job, "SORTS_BARE_KEYS", sort->sorts_bare_keys);
    job_argument(job, "tile", sort->tile);
    job_argument(job, "abreast", sort->abreast);
    job->status_bytes = STATUS_HEADER_BYTES;
}

/* A check must run the program that it is for, whatever its own rows would prefer. A part's rows
 * may follow from the count, which must not choose a program. */
static bool prefers_bare_keys(const struct job *job, const struct merge_sort *sort)
{
    if (job->checked)
        return job_find_define(job->checked, "SORTS_BARE_KEYS");
    return job->is_part || !sort->rows.consecutive || sort->rows.length >= LEAST_BARE_LENGTH;
}

bool merge_sort_suits_bare_keys(const struct job *job, const struct merge_sort *sort)
{
    const struct sort_arrays *arrays = &sort->arrays;
    return prefers_bare_keys(job, sort) && !sort->has_less &&
           arrays->input->item_bytes >= sizeof(cl_uint) && arrays->input->packed &&
           arrays->output->packed;
}

void merge_sort_take_core_memory(struct job *job, const struct merge_sort *sort)
{
    size_t items = sort->keeps_rows_whole ? sort->tile : size_min(sort->longest, sort->short_tile);
    items = size_max(items, size_min(sort->items, MERGE_SORT_RANKED_ITEMS));
    size_t bytes =
        sort->sorts_bare_keys
            ? (sort->abreast + 1) * MERGE_SORT_CORE_SLOTS(items) * sort->held_bytes
            : MERGE_SORT_CORE_BYTES(items, sort->held_bytes,
                                    MERGE_SORT_ORIGIN_BYTES(rows_lie_together(&sort->rows)));
    size_t cores = size_min(sort->cores,
                            size_max(sort->row_count, 1) +
                                (sort->keeps_rows_whole ? 0 : 2 * sort->items / sort->short_tile));
    job_argument(job, "core_items", items);
    job_argument(job, "core_bytes", bytes);
    job_region(job, "cores", size_product(cores, bytes));
}
