#include "bench/job.h"

#include <math.h>
#include <stdlib.h>

enum { CACHE_LINE = 64, WIDE_BIN = 16 };

/* Normal floats to sort have a deviation of 1: a sixteenth of a range of 2^60, over 2^56. */
enum { NORMAL_RANGE_BITS = 60, NORMAL_FRACTION_BITS = 56 };

static bool has_fractions(const struct workload *w, cltick_type type)
{
    return w->primitive == SORT && w->pattern == NORMAL && !w->key_bits &&
           (type == CLTICK_F32 || type == CLTICK_F64);
}

static struct view view_of(cltick_type type, size_t count, size_t width)
{
    struct view view = {.count = count, .width = width, .stride = (int64_t)width, .bits = 1};
    if (type <= CLTICK_I64) {
        view.kind = (type - CLTICK_U8) % 2 ? SIGNED : UNSIGNED;
        view.bits = 8U << (type - CLTICK_U8) / 2;
    } else if (type <= CLTICK_F64) {
        view.kind = FLOATING;
        view.bits = 16U << (type - CLTICK_F16);
    }
    return view;
}

static size_t bytes_through(const struct view *view, size_t items)
{
    return (element_of(view, items, 0) * view->bits + 7) / 8;
}

/* An array of `count` items with room for `capacity`. */
static struct array *add_array(struct job *job, enum role role, cltick_type type, size_t count,
                               size_t capacity, size_t width)
{
    struct array *array = &job->arrays[role];
    *array = (struct array){.type = type, .view = view_of(type, count, width)};
    if (has_fractions(&job->workload, type))
        array->view.fraction_bits = NORMAL_FRACTION_BITS;
    if (role == INPUT)
        array->view.stride *= (int64_t)job->workload.stride;
    if (capacity == job->size)
        array->view.first = job->workload.offset * (uint64_t)array->view.stride;
    array->bytes = bytes_through(&array->view, capacity);
    return array;
}

static struct array *add_column(struct job *job, enum role role, cltick_type type, size_t width)
{
    return add_array(job, role, type, job->count, job->size, width);
}

static struct source input_source(const struct job *job)
{
    const struct workload *w = &job->workload;
    const struct view *view = &job->arrays[INPUT].view;
    struct source source = {.pattern = w->pattern, .count = job->count * w->width, .run = w->run};
    uint64_t bits = view->bits;
    if (view->kind == FLOATING)
        bits = bits == 16 ? 11 : bits == 32 ? 24 : 53;
    if (view->fraction_bits) {
        source.precision = bits;
        bits = NORMAL_RANGE_BITS;
    }
    source.range = bits < 64 ? 1UL << bits : 0;
    source.low = view->kind == UNSIGNED ? 0 : 0 - (1UL << (bits - 1));

    if (w->primitive == HISTOGRAM) {
        source.low = 0;
        source.range = w->bins * job->bin_width;
    } else if (w->key_bits && w->key_bits < bits) {
        source.low = 0;
        source.range = 1UL << w->key_bits;
    } else if (view->kind == FLOATING && workload_folds(w) &&
               (w->op == OP_SUM || w->op == OP_CUSTOM)) {
        /* From -8 to 8: every partial sum stays exact. */
        source.low = 0 - 8UL;
        source.range = 17;
    }
    double range = source.range ? (double)source.range : 0x1p64;
    source.cut = (uint64_t)fmin(round(w->kept * range), floor(nextafter(range, 0)));
    return source;
}

static void plan_sort(struct job *job)
{
    const struct workload *w = &job->workload;
    struct digest_rule rule = {DIGEST_SORTED, w->descending, job->arrays[INPUT].source,
                               .rows = {.pattern = SEGMENT_OFFSETS,
                                        .count = job->count,
                                        .run = w->row_length,
                                        .lengths = w->uneven ? LENGTHS_HALVING : LENGTHS_EQUAL}};
    if (w->power_law)
        rule.rows.lengths = LENGTHS_POWER_LAW;
    if (w->top_k) {
        size_t k = w->top_k < job->count ? w->top_k : job->count;
        job->arrays[INPUT].source = (struct source){.pattern = SHUFFLED, .count = job->count};
        add_array(job, OUTPUT, w->type, k, k, 1);
        return;
    }
    if (w->by_offsets) {
        size_t offsets = segment_of(&rule.rows, job->count - 1) + 2;
        add_array(job, COMPANION, CLTICK_U32, offsets, offsets, 1)->source = rule.rows;
    }
    job->arrays[OUTPUT].rule = rule;
    rule.mode = DIGEST_PERMUTATION;
    if (w->to_indices) {
        add_column(job, SECOND, CLTICK_U32, 1)->rule = rule;
    } else if (w->value_type) {
        add_column(job, COMPANION, w->value_type, w->value_width)->source.pattern = INDEX;
        add_column(job, SECOND, w->value_type, w->value_width)->rule = rule;
    }
}

static void plan_segments(struct job *job)
{
    const struct workload *w = &job->workload;
    struct source offsets = {.pattern = SEGMENT_OFFSETS, .count = job->count, .run = w->run};
    offsets.first_segment = w->uneven ? job->count / 2 : 0;
    offsets.lengths = w->power_law ? LENGTHS_POWER_LAW : LENGTHS_RANDOM;
    size_t segments = segment_of(&offsets, job->count - 1) + 1;
    add_array(job, COMPANION, CLTICK_U32, segments + 1, segments + 1, 1)->source = offsets;
    add_array(job, OUTPUT, w->output_type, segments, segments, w->width);
    /* The primitive's own count is of segments. */
    job->arrays[DEVICE_COUNT].source.low = segments;
}

/* Whole rows leave out the rest of the items. */
static void plan_rows(struct job *job)
{
    const struct workload *w = &job->workload;
    if (w->inner) {
        job->length = w->run < job->size ? w->run : job->size;
        job->inner = w->inner < job->size / job->length ? w->inner : job->size / job->length;
        job->count -= job->size % (job->length * job->inner);
        job->arrays[INPUT].view.count = job->count;
        size_t rows = job->count / job->length;
        add_array(job, OUTPUT, w->output_type, rows, rows, w->width);
    } else {
        plan_segments(job);
    }
    if (w->primitive == SCAN_ROWS)
        add_column(job, OUTPUT, w->output_type, w->width);
}

/* The keys of a search are as many as the needles. Each half of a merge has half of the items. */
static void plan_sorted_keys(struct job *job)
{
    struct array *input = &job->arrays[INPUT], *keys = add_column(job, COMPANION, input->type, 1);
    if (job->workload.primitive == MERGE) {
        keys->view.count = job->count / 2;
        input->source.count = input->view.count = job->count - keys->view.count;
    }
    keys->source = input->source;
    keys->source.pattern = WANDERING;
    keys->source.seed = 1UL << 40;
}

static void plan_particulars(struct job *job)
{
    const struct workload *w = &job->workload;
    struct source keys = {.pattern = RUNS, .seed = 1UL << 40, .range = 1UL << 32, .run = w->run};
    struct source *input = &job->arrays[INPUT].source;
    switch (w->primitive) {
    case REDUCE:
        add_array(job, OUTPUT, w->output_type, 1, 1, w->width);
        if (w->op == OP_ARGMIN)
            add_array(job, SECOND, CLTICK_U32, 1, 1, 1);
        break;
    case PARTITION:
        add_column(job, SECOND, w->type, w->width);
        break;
    case RUN_LENGTH:
        add_column(job, SECOND, CLTICK_U32, 1);
        break;
    case REDUCE_BY_KEY:
        add_column(job, SECOND, CLTICK_U32, 1);
        __attribute__((fallthrough));
    case SCAN_BY_KEY:
        add_column(job, COMPANION, CLTICK_U32, 1)->source = keys;
        break;
    case SEGMENTED_REDUCE:
        plan_segments(job);
        break;
    case REDUCE_ROWS:
    case SCAN_ROWS:
        plan_rows(job);
        break;
    case SEARCH:
    case MERGE:
        plan_sorted_keys(job);
        break;
    case FIND:
        add_array(job, OUTPUT, CLTICK_U32, 1, 1, 1);
        break;
    case SORT:
        plan_sort(job);
        break;
    case GATHER:
    case SCATTER:
        add_column(job, COMPANION, CLTICK_U32, 1)->source = (struct source){
            .pattern = w->pattern == SORTED ? INDEX : SHUFFLED, .count = job->count};
        input->pattern = RANDOM;
        break;
    case HISTOGRAM:
        add_array(job, OUTPUT, w->output_type, w->bins, w->bins, 1);
        break;
    default:
        break;
    }
    if (w->mask_type) {
        struct array *mask = add_column(job, COMPANION, w->mask_type, 1);
        mask->source = *input;
        mask->source.mask_of_width = w->width;
    }
    if (w->primitive == COMPACT || (w->primitive >= PARTITION && w->primitive <= REDUCE_BY_KEY))
        add_array(job, OUTPUT_COUNT, CLTICK_U32, 1, 1, 1);
}

struct job job_plan(const struct workload *workload, size_t size, const struct device *device)
{
    struct job job = {.workload = *workload, .device = device, .size = size, .count = size};
    /* Rows of one length leave out the rest; fewer items than that are one row. */
    if (workload->row_length && !workload->by_offsets && size > workload->row_length)
        job.count -= size % workload->row_length;
    if (workload->filled > 0) {
        job.count = (size_t)ceil((double)size * workload->filled);
        add_array(&job, DEVICE_COUNT, CLTICK_U32, 1, 1, 1)->source =
            (struct source){.pattern = INDEX, .low = job.count};
    }
    struct array *input = add_column(&job, INPUT, workload->type, workload->width);
    job.bin_width = input->view.bits > 16 ? WIDE_BIN : 1;
    input->source = input_source(&job);
    job.limit = encode(&input->view, input->source.low + input->source.cut);
    add_column(&job, OUTPUT, workload->output_type, workload->width);
    plan_particulars(&job);
    return job;
}

bool job_fits(const struct job *job)
{
    size_t total = 0;
    for (enum role role = INPUT; role < ROLE_COUNT; role++) {
        if (job->arrays[role].bytes > job->device->largest_buffer)
            return false;
        total += job->arrays[role].bytes;
    }
    return total <= job->device->memory / 2;
}

void job_allocate(struct job *job, bool with_host_copies)
{
    for (struct array *array = job->arrays; array < job->arrays + ROLE_COUNT; array++) {
        if (array->type)
            array->buffer = rig_buffer(array->bytes);
        if (array->type && with_host_copies)
            array->host = allocate(array->bytes);
    }
}

void job_release(struct job *job)
{
    for (struct array *array = job->arrays; array < job->arrays + ROLE_COUNT; array++) {
        if (array->buffer)
            must(clReleaseMemObject(array->buffer));
        free(array->host);
    }
}

void job_download(const struct job *job, enum role first, enum role last)
{
    for (const struct array *array = job->arrays + first; array <= job->arrays + last; array++)
        if (array->type)
            must(clEnqueueReadBuffer(job->device->queue, array->buffer, CL_TRUE, 0, array->bytes,
                                     array->host, 0, NULL, NULL));
}

void job_download_results(const struct job *job)
{
    struct job results = *job;
    for (struct array *array = results.arrays + OUTPUT; array < results.arrays + ROLE_COUNT;
         array++) {
        array->bytes = bytes_through(&array->view, array->view.count);
        array->type = array->bytes ? array->type : 0;
    }
    job_download(&results, OUTPUT, OUTPUT_COUNT);
}

void job_upload(const struct job *job, enum role first, enum role last)
{
    for (const struct array *array = job->arrays + first; array <= job->arrays + last; array++)
        if (array->type)
            must(clEnqueueWriteBuffer(job->device->queue, array->buffer, CL_TRUE, 0, array->bytes,
                                      array->host, 0, NULL, NULL));
}

/* A strided array costs the cache lines that it touches. */
static double traffic(const struct job *job, enum role role)
{
    const struct view *view = &job->arrays[role].view;
    double item = (double)(view->width * view->bits) / 8;
    double step = (double)view->stride * (double)view->bits / 8;
    return (double)view->count * fmin(step, fmax(item, CACHE_LINE));
}

static double sort_passes(const struct job *job)
{
    const struct array *keys = &job->arrays[INPUT];
    size_t bits = job->workload.key_bits ? job->workload.key_bits : keys->view.bits;
    if (keys->source.pattern == TILE_DEPTH)
        bits = TILE_DEPTH_BITS;
    return keys->source.pattern == CONSTANT || workload_is_special_sort(&job->workload)
               ? 1
               : ceil((double)bits / 8);
}

double job_bytes_written(const struct job *job)
{
    double bytes = traffic(job, OUTPUT) + traffic(job, SECOND);
    return job->workload.primitive == SORT ? bytes * sort_passes(job) : bytes;
}

double job_bytes_read(const struct job *job)
{
    if (job->workload.primitive == SORT && !workload_is_special_sort(&job->workload))
        return traffic(job, INPUT) + job_bytes_written(job);
    if (job->workload.primitive == FIND)
        return traffic(job, INPUT) * (1 - job->workload.kept);
    return traffic(job, INPUT) + traffic(job, COMPANION);
}
