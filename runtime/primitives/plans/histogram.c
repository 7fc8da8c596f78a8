#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/primitives/plans/tile_scan.h"

#include <float.h>
#include <math.h>

enum {
    MAX_BINS = 1 << 30,
    /* The most counters that a group keeps in local memory. */
    MAX_SLOTS = 8192,
    /* Groups and cores count in 32 bits. */
    MAX_SHARE_BITS = 31,
    /* The most bins for which each core adds weights up in a table. */
    MAX_WEIGHED_BINS = 1 << 18,
};

/* A whole number within 2^64 of zero, modulo 2^64. */
static cl_ulong wrap(double whole)
{
    cl_ulong magnitude = fabs(whole) < 0x1p64 ? (cl_ulong)fabs(whole) : 0;
    return whole < 0 ? 0 - magnitude : magnitude;
}

static void require_bound(struct job *job, const char *name, double bound, cltick_type type)
{
    bool is_float = type_in(type, TYPES_FLOAT);
    double largest = !is_float ? 0x1p64 : type == CLTICK_F64 ? DBL_MAX : FLT_MAX;
    if (!(fabs(bound) <= largest))
        job_fail(job, CL_INVALID_VALUE, "%s: must be a number within %g of zero, not %g", name,
                 largest, bound);
    else if (!is_float && fabs(bound) < 0x1p53 && bound != (double)(cl_long)bound)
        job_fail(job, CL_INVALID_VALUE, "%s: must be whole for an integer input, not %g", name,
                 bound);
}

/* Long division: gives the next 32 or 64 binary places of *rest / (last + 1), which is below 1, and
 * leaves the remainder in *rest. The divisor may be 2^64. */
static cl_ulong next_places(cl_ulong *rest, cl_ulong last, unsigned places)
{
    cl_ulong quotient = 0;
    if (last <= CL_UINT_MAX) {
        for (; places; places -= 32) {
            quotient = quotient << 32 | (*rest << 32) / (last + 1);
            *rest = (*rest << 32) % (last + 1);
        }
    }
    for (; places; places--) {
        bool is_one = *rest > last - *rest;
        quotient = quotient << 1 | is_one;
        *rest = 2 * *rest - (is_one ? last + 1 : 0);
    }
    return quotient;
}

/* kernels/algorithms/histogram/bins.cl explains the words of this function and the next. The bounds
 * are whole. Their difference may need 65 bits, so it is taken modulo 2^64. */
static void describe_integer_bins(struct job *job, cltick_type type, size_t bins, double lower,
                                  double upper)
{
    cl_ulong last = wrap(upper) - wrap(lower) - 1;
    /* The doubles' own difference is rounded, but near enough to show whether `last` wrapped. */
    if (upper - lower > (double)last + 0x1p63) {
        job_fail(job, CL_INVALID_VALUE, "upper: must be at most 2^64 above lower");
        return;
    }
    unsigned type_bits = 8 * type_info[type].bytes;
    bool is_signed = type_is_signed_integer(type);
    double half_range = (double)((cl_ulong)1 << (type_bits - 1));
    double least = is_signed ? -half_range : 0;
    double first = lower > least ? lower : least;
    double end = least + 2 * half_range;
    end = upper < end ? upper : end;

    unsigned bits = type_bits > 32 || last > CL_UINT_MAX ? 64 : 32;
    cl_ulong whole = last < bins ? bins / (last + 1) : 0;
    cl_ulong rest = bins - whole * (last + 1);
    cl_ulong fraction_high = next_places(&rest, last, bits);
    cl_ulong fraction_low = next_places(&rest, last, bits);
    job_define(job, "BIN_MATH_BYTES", bits / 8);
    job_argument(job, "has_top", upper >= least && upper < least + 2 * half_range);
    job_argument(job, "top", wrap(upper));
    job_argument(job, "reachable", first < end);
    job_argument(job, "first", wrap(first));
    job_argument(job, "extent", wrap(end) - 1 - wrap(first));
    job_argument(job, "lower", wrap(lower));
    job_argument(job, "whole", whole);
    /* If the width of a bin is a power of two, which one; or else 64. */
    cl_ulong width = last / bins + 1;
    bool is_power = last % bins == bins - 1 && width && !(width & (width - 1));
    if (job->target.cpu_engine)
        job_argument(job, "width_bits", is_power ? (cl_ulong)__builtin_ctzll(width) : 64);
    job_argument(job, "fraction_high", fraction_high);
    job_argument(job, "fraction_low", fraction_low + (rest != 0));
}

static void pass_real(struct job *job, const char *name, bool doubles, double value)
{
    float narrow = (float)value;
    job_argument_bytes(job, name, doubles ? (const void *)&value : &narrow,
                       doubles ? sizeof value : sizeof narrow);
}

/* The least value of the kernels' arithmetic that is not below `value`. */
static double round_up(double value, bool doubles)
{
    union {
        float real;
        cl_int bits;
    } narrow = {(float)value};
    if (narrow.real < value)
        narrow.bits += value > 0 ? 1 : -1;
    return doubles ? value : narrow.real;
}

static void describe_float_bins(struct job *job, bool doubles, size_t bins, double lower,
                                double upper)
{
    double magnitude = fabs(lower) > fabs(upper) ? fabs(lower) : fabs(upper);
    double far = doubles ? 0x1p600 : 0x1p64;
    double unit = magnitude > far ? 1 / far : magnitude < 0x1p32 / far ? far : 1;
    double origin = doubles ? lower * unit : (float)(lower * unit);
    double span = upper * unit - lower * unit;
    pass_real(job, "first", doubles, round_up(lower, doubles));
    pass_real(job, "end", doubles, round_up(upper, doubles));
    job_argument(job, "has_top", round_up(upper, doubles) == upper);
    pass_real(job, "unit", doubles, unit);
    pass_real(job, "origin", doubles, origin);
    pass_real(job, "residue", doubles, lower * unit - origin);
    pass_real(job, "width", doubles, span / (double)bins);
    pass_real(job, "density", doubles, (double)bins / span);
}

static void describe_bins(struct job *job, const cltick_histogram_desc *desc, cltick_type type)
{
    double lower = desc->lower;
    double upper = lower == 0 && desc->upper == 0 ? (double)desc->bin_count : desc->upper;
    require_bound(job, "lower", lower, type);
    require_bound(job, "upper", upper, type);
    if (upper <= lower)
        job_fail(job, CL_INVALID_VALUE, "upper: must be above lower, which is %g, not %g", lower,
                 upper);
    if (job->status)
        return;
    if (type_in(type, TYPES_FLOAT))
        describe_float_bins(job, type == CLTICK_F64, desc->bin_count, lower, upper);
    else
        describe_integer_bins(job, type, desc->bin_count, lower, upper);
}

/* Each core counts in a table of its own, and a second launch adds the tables up. */
static void plan_cores(struct job *job, size_t bins, cltick_type type, size_t groups,
                       size_t least_groups, bool weighs)
{
    enum { LINE_COUNTERS = 16, MERGED_BINS = 1 << 14, MOST_PAIRED_BINS = 256, ITEMS_PER_PAIR = 4 };
    /* A table is worth its memory only to a core that has more items than bins. */
    groups = size_max(size_min(groups, job->count / bins), least_groups);
    /* The triangle of pairs follows the table. Bytes are counted by value. */
    size_t side = (type_info[type].bytes == 1 ? MOST_PAIRED_BINS : bins) + 1;
    size_t pairs = side * (side + 1) / 2;
    if (weighs || side > MOST_PAIRED_BINS + 1 || job->count < ITEMS_PER_PAIR * pairs)
        side = pairs = 0;
    job_argument(job, "side", side);
    job_argument(job, "least_paired", ITEMS_PER_PAIR * pairs);
    size_t table =
        divide_up(bins + weighs + divide_up(pairs, sizeof(cl_uint)), LINE_COUNTERS) * LINE_COUNTERS;
    job_region(job, "tables",
               size_product(groups * table, weighs ? sizeof(cl_ulong) : sizeof(cl_uint)));
    job_argument(job, "table", table);
    job_argument(job, "groups", groups);
    job_step(job, (struct job_step){"histogram", "count", groups, 1, 0});
    if (groups > 1)
        job_step(job, (struct job_step){"merge", "merge",
                                        size_min(divide_up(bins, MERGED_BINS), groups), 1, 0});
}

static void plan_groups(struct job *job, const struct tiling *tiling, size_t bins, size_t groups)
{
    size_t group = tiling->shape.group;
    size_t slots =
        size_min(power_of_two_at_most(job->local_bytes * 3 / 4 / sizeof(cl_uint)), MAX_SLOTS);
    size_t fewer = power_of_two_at_most(tiling->shape.counters_kib * (1024 / sizeof(cl_uint)));
    if (tiling->shape.counters_kib && bins <= fewer)
        slots = size_min(slots, fewer);
    bool fits = bins <= slots;
    job_define(job, "SLOTS", slots);
    job_define(job, "MAX_COPIES", size_max(tiling->shape.copies, 1));
    if (job->target.forward_progress && groups > 1)
        job->status_bytes = STATUS_HEADER_BYTES;
    if (!fits || (!job->target.forward_progress && groups > 1))
        job_step(job, (struct job_step){"clear", "clear",
                                        looping_groups(job, tiling, divide_up(bins, 4 * group)),
                                        group, 0});
    job_step(job, (struct job_step){"histogram", fits ? "count" : "count_many", groups, group, 0});
}

/* Floats must be added in a fixed order, which atomics do not have. So the weights are sorted by
 * their bins, and each run is reduced. */
static void plan_weights(struct job *job, const cltick_histogram_desc *desc,
                         const struct tiling *tiling, size_t groups, cltick_type sum_type)
{
    size_t bins = desc->bin_count, most_runs = size_min(bins + 1, desc->count);
    cltick_type label_type = bins <= CL_UCHAR_MAX   ? CLTICK_U8
                             : bins <= CL_USHRT_MAX ? CLTICK_U16
                                                    : CLTICK_U32;
    cltick_array labels = job_temporary(job, label_type, 1, desc->count),
                 weights = job_temporary(
                     job, desc->weights->type ? desc->weights->type : CLTICK_U32, 1, desc->count),
                 filled_bins = job_temporary(job, label_type, 1, most_runs),
                 runs = job_temporary(job, CLTICK_U32, 1, 1);
    cltick_column sums = {job_temporary(job, sum_type, 1, most_runs), desc->output};
    sums.output.type = sum_type;

    job_array(job, &labels,
              &(struct array_rule){.name = "labels", .items = desc->count, .written = true});
    job_define(job, "LABEL_TILE", tiling->items);
    job_step(job, (struct job_step){"bins", "label", groups, tiling->shape.group, 0});
    call_Sort(job, &(cltick_sort_desc){.count = desc->count,
                                       .device_count = desc->device_count,
                                       .input = labels,
                                       .output = labels,
                                       .values_input = *desc->weights,
                                       .values_output = weights});
    call_ReduceByKey(job, &(cltick_reduce_by_key_desc){.count = desc->count,
                                                       .device_count = desc->device_count,
                                                       .keys = labels,
                                                       .input = weights,
                                                       .output = sums.input,
                                                       .output_keys = filled_bins,
                                                       .output_count = runs,
                                                       .output_limit = CLTICK_LIMIT(most_runs)});
    call_Transform(job, &(cltick_transform_desc){.count = bins, .output = sums.output, .map = "0"});
    call_Scatter(job, &(cltick_scatter_desc){.count = most_runs,
                                             .device_count = runs,
                                             .indices = filled_bins,
                                             .indexed_limit = CLTICK_LIMIT(bins),
                                             .columns = &sums,
                                             .column_count = 1});
}

static const struct view *take_output(struct job *job, const cltick_histogram_desc *desc)
{
    struct array_rule rule = {.name = "output",
                              .items = desc->bin_count,
                              .written = true,
                              .filled = true,
                              .max_width = 1};
    if (desc->weights) {
        rule.like = job_array(
            job, desc->weights,
            &(struct array_rule){.name = "weights", .items = desc->count, .max_width = 1});
        const struct view *sums = job_array(job, &desc->output, &rule);
        if (!job->status)
            arithmetic_check_conversion(job, rule.like, sums);
        return sums;
    }
    rule.read_back = true;
    rule.types = TYPES_INDEX;
    rule.default_type = CLTICK_U32;
    const struct view *output = job_array(job, &desc->output, &rule);
    view_must_hold(job, output, desc->count);
    return output;
}

/* Gives the type of what is counted. */
static cltick_type take_map(struct job *job, const cltick_histogram_desc *desc,
                            const struct view *input)
{
    cltick_type type = desc->map_type ? desc->map_type : input->type;
    if (desc->map_type && !desc->map)
        job_fail(job, CL_INVALID_VALUE, "map_type: must be left zero when there is no map");
    else if (!type_in(type, TYPES_NUMBER))
        job_fail(job, CL_INVALID_VALUE, "map_type: must be %s", types_describe(TYPES_NUMBER));
    else if (type == CLTICK_F64 && !job->device->has_fp64)
        job_fail(job, CL_INVALID_OPERATION,
                 "map_type: CLTICK_F64 needs cl_khr_fp64, which the device lacks");
    job_snippets(job, &(struct snippets){
                          .text = {[SNIPPET_PREAMBLE] = desc->preamble, [SNIPPET_MAP] = desc->map},
                          .operands = desc->operands,
                          .operand_count = desc->operand_count,
                          .item = {input->type, input->width},
                          .result = {type, 1},
                          .build = desc->build});
    return type;
}

static void take_edges(struct job *job, const cltick_histogram_desc *desc, cltick_type type)
{
    if (desc->lower != 0 || desc->upper != 0)
        job_fail(job, CL_INVALID_VALUE, "lower, upper: must be left zero when edges are given");
    struct view samples = {.field = desc->map ? "map_type" : "input", .type = type, .width = 1};
    job_array(
        job, desc->edges,
        &(struct array_rule){
            .name = "edges", .items = desc->bin_count + 1, .like = &samples, .must_match = true});
}

void plan_Histogram(struct job *job, const cltick_histogram_desc *desc)
{
    job_begin(job, desc, "histogram");
    if (!desc->bin_count || desc->bin_count > MAX_BINS)
        job_fail(job, CL_INVALID_VALUE, "bin_count: must be from 1 to 2^30, not %zu",
                 desc->bin_count);
    const struct view *input = job_array(
        job, &desc->input,
        &(struct array_rule){
            .name = "input", .items = desc->count, .optional = desc->map, .max_width = !desc->map});
    const struct view *output = take_output(job, desc);
    cltick_type type = take_map(job, desc, input);
    job_define(job, "SAMPLE_TYPE", type);
    job_define(job, "CLOSED", desc->closed != CL_FALSE);
    job_argument(job, "bins", desc->bin_count);
    if (!job->status)
        (desc->edges ? take_edges : describe_bins)(job, desc, type);
    if (job->status)
        return;

    struct tiling tiling =
        tiling_choose(job, &(struct fold){.algorithm = ALGORITHM_histogram, .read = {input}});
    size_t tiles = tiling_count(job, &tiling, tiling.items);
    size_t least_groups = (desc->count >> MAX_SHARE_BITS) + 1;
    size_t groups = size_max(looping_groups(job, &tiling, tiles), least_groups);
    job_source(job, "algorithms/histogram/histogram.cl");
    /* A core's table holds sums of floats as doubles. */
    bool weighs_in_tables = job->target.cpu_engine && desc->bin_count <= MAX_WEIGHED_BINS &&
                            (job->device->has_fp64 || !type_in(output->type, TYPES_FLOAT));
    if (desc->weights && !weighs_in_tables)
        plan_weights(job, desc, &tiling, groups, output->type);
    else if (job->target.cpu_engine)
        plan_cores(job, desc->bin_count, type, groups, least_groups, desc->weights);
    else
        plan_groups(job, &tiling, desc->bin_count, groups);
}
