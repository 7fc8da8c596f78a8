/* Top-k, of a whole array and of rows: kernels/algorithms/top_k/top_k.cl. */
#include "kernels/algorithms/top_k/sizes.h"
#include "kernels/core/sizes.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/sort.h"
#include "runtime/primitives/plans/sort_arrays.h"

enum {
    /* A sort of fewer items is no quicker. */
    FEWEST_CANDIDATES = 1024,
    /* In block_firsts a work-item reads at least 2^2 keys, and at most 2^5 share a block. */
    LOAD_BITS = 2,
    MOST_LANE_BITS = 5,
    /* The least work, in items, that is worth another core. */
    CORE_ITEMS = 1 << 14,
    /* Longer rows are cut into blocks, which all cores can share. */
    LONGEST_CORE_ROW = 1 << 16,
    /* llvmpipe ends a kernel's loops after 65,535 iterations in all. */
    MAX_TURNS = 16,
    /* A threshold is worth its launches for more items than this. */
    LEAST_CAPACITY = 4096,
    /* A sample has one in at least so many items, and about so many of the first k at most. */
    LEAST_SPACING = 64,
    MOST_DRAWN_FIRSTS = 192,
};

struct top_k {
    const cltick_top_k_rows_desc *desc;
    bool is_whole;
    struct rows rows;
    size_t row_count;
    struct shape shape;
    /* Each row is one core's job, and nothing is sorted: see cpu_rows.cl. */
    bool by_cores;
};

/* A launch with a work-item for each of `count` things, which have `items` items in all. */
static void launch(struct job *job, const struct top_k *top, struct job_step step, size_t count,
                   size_t items)
{
    size_t turns = divide_up(count, top->shape.group);
    size_t groups = job->device->units * top->shape.per_unit;
    if (job->target.cpu_engine)
        groups = size_min(groups, items / CORE_ITEMS);
    else if (job->device->traits & DRIVER_LIMITS_LOOPS)
        groups = job_has_long_loops(job) ? turns : size_max(groups, turns / MAX_TURNS);
    step.groups = size_max(size_min(groups, turns), 1);
    step.group_size = top->shape.group;
    job_step(job, step);
}

static cltick_array take_temporary(struct job *job, const char *name, cltick_type type,
                                   size_t items)
{
    cltick_array array = job_temporary(job, type, 1, items);
    job_array(job, &array, &(struct array_rule){.name = name, .items = items, .written = true});
    return array;
}

/* Sorts the first `length` of each row's `step` items in `desc`. */
static void sort_temporary(struct job *job, const struct top_k *top, cltick_sort_rows_desc desc,
                           size_t length, size_t step)
{
    desc.count = top->row_count;
    desc.device_count = top->desc->device_count;
    desc.rows = (cltick_rows){.length = length, .outer_step = step};
    if (top->is_whole)
        call_Sort(job, &(cltick_sort_desc){length, .input = desc.input, .output = desc.output,
                                           .output_indices = desc.output_indices});
    else
        call_SortRows(job, &desc);
}

static void rank_blocks(struct job *job, const struct top_k *top, const struct view *keys)
{
    size_t k = size_max(size_min(top->desc->k, top->rows.length), 1), length = top->rows.length;
    /* There are then no more blocks than candidates. */
    size_t bits = LOAD_BITS, lane_bits = 0;
    size_t fewest = job->target.cpu_engine && !top->is_whole ? 0 : FEWEST_CANDIDATES;
    while ((cl_ulong)k << bits < fewest || (cl_ulong)k << 2 * bits < length)
        bits++;
    while (lane_bits < size_min(bits - LOAD_BITS, MOST_LANE_BITS) &&
           (size_t)2 << lane_bits <= top->shape.group)
        lane_bits++;
    size_t each = size_min(size_product(k, (size_t)1 << bits), length);
    size_t blocks = each < length ? divide_up(length, (size_t)1 << bits) : 0;
    size_t items = top->by_cores ? 0 : top->row_count * each;
    job_argument(job, "block_bits", bits);
    job_argument(job, "lane_bits", lane_bits);
    job_argument(job, "blocks", blocks);
    job_argument(job, "row_candidates", each);

    cltick_type order = keys->item_bytes == sizeof(cl_ulong) ? CLTICK_U64 : CLTICK_U32;
    cltick_array orders = take_temporary(job, "orders", order, items);
    cltick_array ranking = take_temporary(job, "ranking", CLTICK_U32, items);
    cltick_array chosen = take_temporary(job, "chosen", CLTICK_U32, blocks ? items : 0);
    if (!items)
        return;
    if (blocks) {
        launch(job, top, (struct job_step){.label = "survey", .kernel = "block_firsts"},
               top->row_count * blocks << lane_bits, top->row_count * length);
        sort_temporary(job, top, (cltick_sort_rows_desc){.input = orders, .output_indices = chosen},
                       blocks, blocks);
        sort_temporary(job, top, (cltick_sort_rows_desc){.input = chosen, .output = chosen}, k,
                       blocks);
    }
    launch(job, top, (struct job_step){.label = "gather", .kernel = "gather"}, items, items);
    sort_temporary(job, top, (cltick_sort_rows_desc){.input = orders, .output_indices = ranking},
                   each, each);
}

static size_t square_root(cl_ulong number)
{
    cl_ulong root = 0;
    for (cl_ulong bit = (cl_ulong)1 << 31; bit; bit /= 2)
        root += (root + bit) * (root + bit) <= number ? bit : 0;
    return (size_t)root;
}

/* Keeps the items that reach the threshold. The macros are key_order of sort/order.cl. */
static void compact_candidates(struct job *job, const struct top_k *top, const struct view *keys,
                               cltick_compact_desc compact, size_t draws)
{
    static const char integer_order[] = "#define ORDER (x ^ flip)";
    static const char float_order[] = "#define SIZE (x & (sign - 1))\n"
                                      "#define ORDER ((SIZE > infinity ? sign - 1 + sign : x & "
                                      "sign ? sign - SIZE : sign + SIZE) ^ flip)";
    size_t bits = 8 * keys->item_bytes;
    cltick_type type = bits == 64 ? CLTICK_U64 : CLTICK_U32;
    /* Kernels are little-endian, so a narrower operand is the start of these. */
    cl_ulong flip = sort_order_flip(keys, !top->desc->smallest), sign = (cl_ulong)1 << (bits - 1);
    cl_ulong infinity = bits == 16 ? 0x7c00 : bits == 32 ? 0x7f800000 : 0x7ff0000000000000;
    const cltick_operand operands[] = {
        {"limit", .array = take_temporary(job, "limit", type, 1), .array_limit = CLTICK_LIMIT(1)},
        {"last", .array = take_temporary(job, "last", CLTICK_U64, 1),
         .array_limit = CLTICK_LIMIT(1)},
        {"flip", &flip, .type = type},
        {"sign", &sign, .type = type},
        {"infinity", &infinity, .type = type}};
    compact.input = top->desc->input;
    compact.input.type = compact.output.type;
    compact.preamble = type_in(keys->type, TYPES_FLOAT) ? float_order : integer_order;
    compact.predicate = "ORDER <= *limit && (ORDER < *limit || i <= *last)";
    compact.operands = operands;
    compact.operand_count = sizeof operands / sizeof *operands;
    size_t group = top->shape.group, lane_bits = 0;
    while ((size_t)TOP_K_DRAWS_AT_ONCE << lane_bits < draws && (size_t)2 << lane_bits <= group)
        lane_bits++;
    job_argument(job, "lane_bits", lane_bits);
    size_t samplers = compact.count ? ((size_t)TOP_K_BINS << lane_bits) / group : 0;
    size_t joined =
        job_prelude(job, (struct job_step){"sample", "sample", samplers, group, 0}, true);
    if (!compact.count) {
        launch(job, top, (struct job_step){.label = "gather", .kernel = "gather"}, job->count,
               job->count);
        return;
    }
    job_step(job,
             (struct job_step){"threshold", "threshold",
                               joined + TOP_K_BINS / size_min(TOP_K_RANKED_EACH, group), group, 0});
    call_Compact(job, &compact);
    job_step(job, (struct job_step){"mend", "mend", 1, group, 0});
}

static void rank_by_threshold(struct job *job, const struct top_k *top, const struct view *keys)
{
    static const cltick_type bit_types[] = {
        [1] = CLTICK_U8, [2] = CLTICK_U16, [4] = CLTICK_U32, [8] = CLTICK_U64};
    size_t count = job->count, k = size_min(top->desc->k, count);
    size_t spacing = size_max(size_max(divide_up(k, MOST_DRAWN_FIRSTS), LEAST_SPACING),
                              divide_up(count, (size_t)TOP_K_BINS * TOP_K_MOST_DRAWS));
    /* The threshold lies five deviations beyond k items, and this five beyond that. The fifth of k
     * is for bins that have drawn several of the first items. */
    size_t capacity =
        size_sum(size_sum(k, k / 5), 11 * square_root((cl_ulong)k * spacing) + 21 * spacing);
    capacity = size_min(size_max(capacity, LEAST_CAPACITY), count);
    /* Only a job with a status buffer has a new epoch for each launch, which seeds the sample. */
    job->status_bytes = STATUS_HEADER_BYTES;
    job_argument(job, "capacity", capacity);
    job_argument(job, "spacing", spacing);
    job_argument(job, "forced_rank", top->shape.withheld);
    job_region(job, "bins", capacity < count ? TOP_K_BINS * sizeof(cl_ulong2) : 0);

    cltick_compact_desc compact = {
        capacity < count ? count : 0,
        top->desc->device_count,
        .output_limit = CLTICK_LIMIT(capacity),
        .output = take_temporary(job, "candidates", bit_types[keys->item_bytes], capacity),
        .output_indices = take_temporary(job, "ranking", CLTICK_U32, capacity),
        .output_count = take_temporary(job, "found", CLTICK_U32, 1)};
    compact_candidates(job, top, keys, compact, divide_up(count, TOP_K_BINS * spacing));
    /* Empty temporaries share an address, for which a sort would need another program. */
    if (!capacity)
        return;
    compact.output.type = keys->type;
    call_Sort(job,
              &(cltick_sort_desc){capacity, compact.output_count, .input = compact.output,
                                  .output = compact.output, .values_input = compact.output_indices,
                                  .values_output = compact.output_indices,
                                  .descending = !top->desc->smallest});
}

/* The host does not know these rows' lengths, so they are sorted whole. */
static void rank_rows(struct job *job, const struct top_k *top)
{
    const cltick_top_k_rows_desc *desc = top->desc;
    cltick_sort_rows_desc sort = {desc->count, desc->device_count, .rows = desc->rows,
                                  .input = desc->input, .descending = !desc->smallest};
    sort.rows.item_limit = CLTICK_LIMIT(top->rows.span);
    sort.output_indices =
        take_temporary(job, "ranking", CLTICK_U32, top->by_cores ? 0 : top->rows.span);
    if (!top->by_cores)
        call_SortRows(job, &sort);
}

static void plan_top_k(struct job *job, struct top_k *top, struct rows *results)
{
    const cltick_top_k_rows_desc *desc = top->desc;
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    results->dense &= !top->rows.by_offsets && results->length <= top->rows.length;
    struct sort_arrays arrays =
        sort_take_arrays(job, &(struct sort_fields){SORT_FIELDS_OF(desc)}, &top->rows, results);
    rows_pass(job, &top->rows);
    if (job->status)
        return;

    top->shape = job_shape(job, ALGORITHM_top_k);
    /* The number of rows has no say, or fewer might need scratch that was not reserved. */
    top->by_cores = job->target.cpu_engine && !top->is_whole && results->length &&
                    results->length <= TOP_K_MOST_KEPT && top->rows.span <= SORT_MAX_ITEMS &&
                    (top->rows.by_offsets || top->rows.length <= LONGEST_CORE_ROW);
    sort_describe_order(job, arrays.input, !desc->smallest);
    job_define(job, "GROUP", top->shape.group);
    job_define(job, "WHOLE_ARRAY", top->is_whole);
    job_define(job, "MOVES_VALUES", arrays.has_values);
    job_argument(job, "k", results->length);
    job_argument(job, "output_inner", results->inner);
    job_argument(job, "output_items", results->needed);
    job_source(job, "algorithms/top_k/top_k.cl");
    /* If a threshold misses, one group reads everything, for which llvmpipe has too few loops. */
    bool by_threshold = top->is_whole && !job->target.cpu_engine && job->count <= SORT_MAX_ITEMS &&
                        !(job->device->traits & DRIVER_LIMITS_LOOPS);
    job_define(job, "BY_THRESHOLD", by_threshold);
    if (by_threshold)
        rank_by_threshold(job, top, arrays.input);
    else if (top->rows.by_offsets)
        rank_rows(job, top);
    else
        rank_blocks(job, top, arrays.input);
    if (top->by_cores)
        launch(job, top, (struct job_step){.label = "rows", .kernel = "rows"}, top->row_count,
               top->rows.span);
    else
        launch(job, top, (struct job_step){.label = "take", .kernel = "take"}, results->needed,
               results->needed);
}

void plan_TopK(struct job *job, const cltick_top_k_desc *desc)
{
    job_begin(job, desc, "top-k");
    cltick_top_k_rows_desc one_row = {.device_count = desc->device_count,
                                      .input = desc->input,
                                      .output = desc->output,
                                      .values_input = desc->values_input,
                                      .values_output = desc->values_output,
                                      .output_indices = desc->output_indices,
                                      .k = desc->k,
                                      .smallest = desc->smallest,
                                      .reserved_word = desc->reserved_word};
    struct rows results = sort_whole_array(size_min(desc->k, desc->count));
    plan_top_k(job, &(struct top_k){&one_row, true, sort_whole_array(desc->count), .row_count = 1},
               &results);
}

void plan_TopKRows(struct job *job, const cltick_top_k_rows_desc *desc)
{
    job_begin(job, desc, "top-k rows");
    if (size_product(desc->count, desc->k) > JOB_MAX_COUNT)
        job_fail(job, CL_INVALID_VALUE, "k: %zu for each of %zu rows is over the limit of 2^%d",
                 desc->k, desc->count, JOB_COUNT_BITS);
    struct top_k top = {desc, false, rows_take(job, &desc->rows, false), .row_count = desc->count};
    struct rows results =
        rows_take(job, &(cltick_rows){.length = desc->k, .inner = desc->rows.inner}, true);
    plan_top_k(job, &top, &results);
}
