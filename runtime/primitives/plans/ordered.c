/* The primitives that take keys in Sort's order: search and merge. */
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/sort.h"

enum {
    /* The table takes at most this share of the keys' bytes. */
    KEY_BYTES_PER_TABLE_BYTE = 128,
    /* Finding a bucket costs more than it saves unless so many needles use it. */
    NEEDLES_PER_BUCKET = 8,
    /* Fewer buckets do not repay a launch. More would not stay in a cache. */
    LEAST_BUCKETS = 128,
    MOST_BUCKETS = 1 << 21,
    LEAST_LOOK_BYTES = 16,
    MOST_LOOK_KEYS = 16,
    SEARCH_GROUPS_PER_UNIT = 4,
    CORE_SEARCH_ROUNDS = 64,
    MERGE_SPLITTERS = 32,
};

/* A second count, and the optional device count that lowers it, which kernels know as `name`. */
static size_t take_count(struct job *job, size_t count, const char *name,
                         const cltick_array *device_count, const char *device_field)
{
    if (count > JOB_MAX_COUNT)
        job_fail(job, CL_INVALID_VALUE, "%s: %zu is over the limit of 2^%d", name, count,
                 JOB_COUNT_BITS);
    job_array(
        job, device_count,
        &(struct array_rule){
            .name = name, .field = device_field, .items = 1, .optional = true, RULE_OF_INDICES});
    return size_min(count, JOB_MAX_COUNT);
}

/* An input that has memory says its type, even where another implies it. */
static const struct view *take_typed(struct job *job, const cltick_array *array,
                                     struct array_rule rule)
{
    if (!rule.written && array_given(array) && !array->type && rule.items)
        job_fail(job, CL_INVALID_VALUE, "%s.type: must be given",
                 rule.field ? rule.field : rule.name);
    return job_array(job, array, &rule);
}

/* Keys are compared by their bits, so F64 needs no doubles. */
static const struct view *take_keys(struct job *job, const cltick_array *array,
                                    struct array_rule rule)
{
    rule.moved = rule.must_match = true;
    rule.max_width = 1;
    return take_typed(job, array, rule);
}

static void add_step(struct job *job, const char *name, size_t groups, size_t group, size_t pass)
{
    job_step(job, (struct job_step){name, name, size_max(groups, 1), group, pass});
}

/* How many of so many quests a work-item of a search takes at once. */
static size_t quests_each(const struct job *job, struct shape shape, size_t quests)
{
    size_t lanes = job->device->units * SEARCH_GROUPS_PER_UNIT * shape.group;
    return job->target.cpu_engine ? shape.rows
                                  : size_min(quests / size_max(lanes, 1) + 1, shape.rows);
}

void plan_Search(struct job *job, const cltick_search_desc *desc)
{
    job_begin(job, desc, "search");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    size_t key_count =
        take_count(job, desc->key_count, "key_count", &desc->device_key_count, "device_key_count");
    const struct view *keys =
        take_keys(job, &desc->keys,
                  (struct array_rule){.name = "input",
                                      .field = "keys",
                                      .items = key_count,
                                      .default_type = key_count ? 0 : desc->input.type});
    const struct view *needles = take_keys(job, &desc->input,
                                           (struct array_rule){.name = "needles",
                                                               .field = "input",
                                                               .items = job->count,
                                                               .optional = true,
                                                               .like = keys});
    if (!view_present(needles) && type_in(keys->type, TYPES_FLOAT) && job->count)
        job_fail(job, CL_INVALID_MEM_OBJECT,
                 "input.buffer: is NULL, but only integer keys can do without needles");
    bool lower = view_present(
        job_index_output(job, &desc->output_lower, "output_lower", job->count, key_count));
    bool upper = view_present(
        job_index_output(job, &desc->output_upper, "output_upper", job->count, key_count));
    if (!lower && !upper && job->count)
        job_fail(job, CL_INVALID_VALUE, "output_lower, output_upper: give at least one of them");
    if (job->status)
        return;

    size_t place_bytes = key_count < CL_INT_MAX ? sizeof(cl_uint) : sizeof(cl_ulong);
    size_t buckets = power_of_two_at_most(
        size_min(key_count / (KEY_BYTES_PER_TABLE_BYTE * place_bytes / keys->item_bytes),
                 size_min(job->count / NEEDLES_PER_BUCKET, MOST_BUCKETS)));
    struct shape shape = job_shape(job, ALGORITHM_search);
    size_t rounds = job->target.cpu_engine ? CORE_SEARCH_ROUNDS : 1;
    size_t row = size_max(rounds * shape.group, 1), tile = row * shape.rows;
    size_t each = quests_each(job, shape, job->count);
    /* Where all needles are bisected at once, a table would take as long as they do. */
    buckets = buckets < LEAST_BUCKETS || (each == 1 && shape.rows > 1) ? 0 : buckets;
    sort_describe_order(job, keys, desc->descending);
    job_define(job, "GROUP", shape.group);
    job_define(job, "AT_ONCE", shape.rows);
    job_define(job, "PACK",
               size_min(size_max(power_of_two_at_most(shape.sector_bytes), LEAST_LOOK_BYTES) /
                            keys->item_bytes,
                        MOST_LOOK_KEYS));
    /* Twice the needles, where they fit. */
    size_t staged = size_max(
        size_min(2 * tile, job->local_bytes / size_max(keys->item_bytes, sizeof(cl_uint)) / 2),
        shape.group);
    job_define(job, "STAGED_BITS",
               job->target.cpu_engine ? 0 : (size_t)__builtin_ctzll(power_of_two_at_most(staged)));
    job_define(job, "ROUNDS", rounds);
    job_define(job, "WIDE_PLACE", place_bytes > sizeof(cl_uint));
    job_argument(job, "most_keys", key_count);
    job_argument(job, "bucket_bits", buckets ? (cl_ulong)__builtin_ctzll(buckets) : 0);
    job_region(job, "table", buckets ? (buckets + 2) * place_bytes : 0);
    /* Where keys far outnumber needles, buckets narrow a search more than its neighbours do. */
    job_argument(job, "may_follow_needles",
                 key_count / 2 <= job->count && 2 * divide_up(job->count, row * each) <= buckets &&
                     buckets);
    job_argument(job, "group_needles", row * each);
    job_prefetch(job, shape.prefetch_kib, 2 * keys->item_bytes, tile);
    job_source(job, "algorithms/search/search.cl");
    job_registers(job, shape.registers);
    size_t table_each = quests_each(job, shape, buckets);
    if (buckets)
        add_step(job, "table", divide_up(buckets + 1, row * table_each), shape.group, table_each);
    add_step(job, "search", divide_up(job->count, row * each), shape.group, each);
}

/* An empty first array may leave its type to the second. */
static cltick_array typed_like(const struct job *job, cltick_array first, const cltick_array *other)
{
    if (!job->count && !first.type)
        first.type = other->type, first.width = other->width;
    return first;
}

static bool take_merged_values(struct job *job, const cltick_merge_desc *desc, size_t others)
{
    const cltick_array *output = &desc->values_output;
    bool wanted = array_given(output) || (output->type && !(job->count + others));
    cltick_array first = typed_like(job, desc->values_input, &desc->other_values_input);
    struct array_rule rule = {
        .name = "values_input", .items = job->count, .optional = !wanted, .moved = true};
    rule.like = job_array(job, &first, &rule);
    rule.must_match = true;
    rule.name = "other_values_input";
    rule.items = others;
    take_typed(job, &desc->other_values_input, rule);
    rule.name = "values_output";
    rule.items += job->count;
    rule.written = rule.filled = true;
    return view_present(job_array(job, output, &rule));
}

static size_t merge_tile(struct job *job, struct shape shape, size_t key_bytes)
{
    if (job->target.cpu_engine)
        return size_max(shape.tile_kib, 1) * 1024 / key_bytes;
    /* The table's rows are for keys of 4 bytes. Odd ones keep local memory free of bank conflicts.
     */
    size_t each = job_has_long_loops(job) ? 1 : shape.rows / divide_up(key_bytes, 4) | 1;
    size_t most = size_min(job->local_bytes / (key_bytes + sizeof(cl_ushort)), CL_USHRT_MAX) /
                  (shape.group + 2U);
    return size_max(size_min(each, most), 1) * shape.group;
}

void plan_Merge(struct job *job, const cltick_merge_desc *desc)
{
    job_begin(job, desc, "merge");
    job_reserved(job, NULL, &desc->reserved_word, sizeof desc->reserved_word);
    size_t others = take_count(job, desc->other_count, "other_count", &desc->other_device_count,
                               "other_device_count");
    size_t total = size_min(job->count, JOB_MAX_COUNT) + others;
    /* Either device count leaves the outputs' ends unwritten. */
    job->has_device_count |= array_given(&desc->other_device_count);
    cltick_array first = typed_like(job, desc->input, &desc->other_input);
    const struct view *keys =
        take_keys(job, &first, (struct array_rule){.name = "input", .items = job->count});
    take_keys(job, &desc->other_input,
              (struct array_rule){.name = "other_input", .items = others, .like = keys});
    bool has_output = view_present(take_keys(job, &desc->output,
                                             (struct array_rule){.name = "output",
                                                                 .items = total,
                                                                 .optional = true,
                                                                 .written = true,
                                                                 .filled = true,
                                                                 .like = keys}));
    has_output |= take_merged_values(job, desc, others);
    has_output |= view_present(job_index_output(job, &desc->output_indices, "output_indices", total,
                                                total - (total != 0)));
    job_index_output(job, &desc->output_count, "output_count", 1, total);
    if (total && !has_output)
        job_fail(job, CL_INVALID_VALUE,
                 "output, values_output, output_indices: give at least one of them");
    if (job->status)
        return;

    struct shape shape = job_shape(job, ALGORITHM_merge);
    size_t tile = merge_tile(job, shape, keys->item_bytes), tiles = divide_up(total, tile);
    sort_describe_order(job, keys, desc->descending);
    job_define(job, "GROUP", shape.group);
    job_define(job, "TILE", tile);
    job_argument(job, "most_others", others);
    job_source(job, "algorithms/merge/merge.cl");
    job_registers(job, shape.registers);
    if (!job->target.cpu_engine) {
        size_t splits = tiles > 1 ? tiles + 1 : 0,
               splitters = size_min(shape.group, MERGE_SPLITTERS);
        job_define(job, "SPLITTERS", splitters);
        job_prefetch(job, shape.prefetch_kib, keys->item_bytes, tile);
        job_region(job, "splits", splits * sizeof(cl_ulong));
        tiles += job_prelude(
            job,
            (struct job_step){"splits", "splits", divide_up(splits, splitters), shape.group, 0},
            true);
    }
    add_step(job, "merge", tiles, shape.group, 0);
}
