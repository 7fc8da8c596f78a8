/* cltick as a contender: a job as a descriptor, through the interface that the case names. */
#include "bench/contender.h"

#include <err.h>
#include <stdlib.h>

typedef cl_int (*enqueue_fn)(cl_command_queue, const void *, cl_uint, const cl_event *, cl_event *);
typedef cl_int (*blocking_fn)(cl_command_queue, const void *);
typedef cl_int (*reserve_fn)(cl_command_queue, const void *, size_t *);

#define FUNCTIONS_OF(Name, desc_type)                                                              \
    {"cltickEnqueue" #Name, (enqueue_fn)cltickEnqueue##Name, (blocking_fn)cltick##Name,            \
     (reserve_fn)cltickReserve##Name},
static const struct functions {
    const char *enqueue_name;
    enqueue_fn enqueue;
    blocking_fn blocking;
    reserve_fn reserve;
} linked[] = {CLTICK_FOR_EACH_PRIMITIVE(FUNCTIONS_OF)};

#define MEMBER_OF(Name, desc_type) desc_type Name;
union descriptor {
    CLTICK_FOR_EACH_PRIMITIVE(MEMBER_OF)
};

struct own {
    const struct job *job;
    struct functions functions;
    union descriptor desc;
    cltick_operand limit;
    cltick_column column;
};

static cltick_array array_of(const struct job *job, enum role role)
{
    const struct array *array = &job->arrays[role];
    const struct view *view = &array->view;
    if (!array->type)
        return (cltick_array){0};
    size_t stride = (size_t)view->stride;
    bool on_host = job->workload.interface == CALL_HOST;
    return (cltick_array){.buffer = on_host ? NULL : array->buffer,
                          .host = on_host ? array->host : NULL,
                          .type = array->type,
                          .width = (cl_uint)view->width,
                          .offset = view->first / stride,
                          .stride = stride == view->width ? 0 : stride * view->bits / 8};
}

static const char *predicate_of(const struct workload *w)
{
    if (w->mask_type)
        return NULL;
    if (w->width == 1)
        return "x < limit";
    bool is_vector = w->width <= 4 || w->width == 8 || w->width == 16;
    return is_vector ? "x.s0 < limit" : "x.s[0] < limit";
}

static cltick_rows rows_of(const struct job *job)
{
    if (job->length)
        return (cltick_rows){.length = job->length, .inner = job->inner};
    return (cltick_rows){.offsets = array_of(job, COMPANION),
                         .item_limit = CLTICK_LIMIT(job->size)};
}

/* Fields that many descriptors have, under the same names. */
#define COUNTED .count = job->size, .device_count = array_of(job, DEVICE_COUNT)
#define MAPPED COUNTED, .input = input, .output = output
#define COMBINED .op = operators[w->op], .custom_op = w->op == OP_CUSTOM ? custom : built_in
#define PICKED                                                                                     \
    .predicate = predicate_of(w), .operands = w->mask_type ? NULL : &own->limit,                   \
    .operand_count = !w->mask_type

static void describe(struct own *own)
{
    static const cltick_op operators[] = {CLTICK_SUM, CLTICK_MIN, CLTICK_MAX,
                                          CLTICK_XOR, CLTICK_MIN, CLTICK_SUM};
    const cltick_custom_op custom = {.combine = "a + b", .identity = "0"}, built_in = {0};
    const struct job *job = own->job;
    const struct workload *w = &job->workload;
    const cltick_array none = {0}, output = array_of(job, OUTPUT), second = array_of(job, SECOND);
    const cltick_array input = w->in_place ? output : array_of(job, INPUT);
    const cltick_array companion = array_of(job, COMPANION), count = array_of(job, OUTPUT_COUNT);
    own->limit = (cltick_operand){.name = "limit", .value = &job->limit, .type = w->type};
    own->column = (cltick_column){input, output};

    size_t companions = job->arrays[COMPANION].view.count;
    size_t rows = job->length ? job->count / job->length : companions - 1;

    union descriptor *d = &own->desc;
    switch (w->primitive) {
    case SCAN:
        d->Scan = (cltick_scan_desc){MAPPED, COMBINED, .exclusive = w->exclusive};
        break;
    case REDUCE:
        d->Reduce = (cltick_reduce_desc){MAPPED, COMBINED, .output_index = second};
        break;
    case COMPACT:
        d->Compact = (cltick_compact_desc){COUNTED, PICKED, .input = input, .mask = companion,
                                           .output_count = count};
        *(w->to_indices ? &d->Compact.output_indices : &d->Compact.output) = output;
        break;
    case MASK:
        d->Mask = (cltick_mask_desc){MAPPED, PICKED};
        break;
    case PARTITION:
        d->Partition = (cltick_partition_desc){MAPPED, PICKED, .mask = companion,
                                               .output_rejected = w->joined ? none : second,
                                               .output_count = count};
        break;
    case UNIQUE:
        d->Unique = (cltick_unique_desc){MAPPED, .output_count = count};
        break;
    case RUN_LENGTH:
        d->RunLength =
            (cltick_run_length_desc){MAPPED, .output_lengths = second, .output_count = count};
        break;
    case REDUCE_BY_KEY:
        d->ReduceByKey = (cltick_reduce_by_key_desc){MAPPED, COMBINED, .keys = companion,
                                                     .output_keys = second, .output_count = count};
        break;
    case SCAN_BY_KEY:
        d->ScanByKey = (cltick_scan_by_key_desc){MAPPED, COMBINED, .keys = companion,
                                                 .exclusive = w->exclusive};
        break;
    case SEGMENTED_REDUCE:
        d->SegmentedReduce = (cltick_segmented_reduce_desc){MAPPED, COMBINED, .offsets = companion,
                                                            .input_limit = CLTICK_LIMIT(job->size)};
        d->SegmentedReduce.count = job->arrays[OUTPUT].view.count;
        break;
    case SORT:
        d->Sort = (cltick_sort_desc){MAPPED, .descending = w->descending};
        *(w->to_indices ? &d->Sort.output_indices : &d->Sort.values_output) = second;
        d->Sort.values_input = w->in_place && !w->to_indices ? second : companion;
        break;
    case GATHER:
    case SCATTER:
        d->Gather = (cltick_gather_desc){COUNTED, .indices = companion,
                                         .indexed_limit = CLTICK_LIMIT(job->size),
                                         .columns = &own->column, .column_count = 1};
        break;
    case TRANSFORM:
        d->Transform = (cltick_transform_desc){MAPPED, .map = "x == 0 ? 1 : x"};
        break;
    case REDUCE_ROWS:
        d->ReduceRows = (cltick_reduce_rows_desc){MAPPED, COMBINED, .rows = rows_of(job)};
        d->ReduceRows.count = rows;
        break;
    case SCAN_ROWS:
        d->ScanRows = (cltick_scan_rows_desc){MAPPED, COMBINED, .rows = rows_of(job),
                                              .exclusive = w->exclusive};
        d->ScanRows.count = rows;
        break;
    case SEARCH:
        d->Search = (cltick_search_desc){COUNTED, .input = input, .keys = companion,
                                         .key_count = companions, .output_lower = output};
        break;
    case MERGE:
        d->Merge = (cltick_merge_desc){MAPPED, .other_input = companion, .other_count = companions};
        d->Merge.count -= companions;
        break;
    case FIND:
        d->Find = (cltick_find_desc){COUNTED, PICKED, .input = input, .output_index = output};
        break;
    case HISTOGRAM:
        d->Histogram = (cltick_histogram_desc){MAPPED, .bin_count = w->bins,
                                               .upper = (double)(w->bins * job->bin_width)};
        break;
    }
}

/* The kinds of sort that have functions of their own. */
static void describe_special_sort(struct own *own)
{
    static const struct functions sorts[] = {FUNCTIONS_OF(SortRows, ) FUNCTIONS_OF(SortBy, )
                                                 FUNCTIONS_OF(TopK, )};
    const struct job *job = own->job;
    const struct workload *w = &job->workload;
    const cltick_sort_desc sort = own->desc.Sort;
    const cltick_array none = {0}, values = w->by_offsets ? none : sort.values_input;
#define SORT_ARRAYS                                                                                \
    .input = sort.input, .output = sort.output, .values_input = values,                            \
    .values_output = sort.values_output
    own->functions = sorts[w->row_length ? 0 : w->by_less ? 1 : 2];
    if (w->by_offsets) {
        own->desc.SortRows = (cltick_sort_rows_desc){
            job->arrays[COMPANION].view.count - 1, SORT_ARRAYS,
            .rows = {array_of(job, COMPANION), .item_limit = CLTICK_LIMIT(job->count)}};
    } else if (w->row_length) {
        size_t length = w->row_length < job->count ? w->row_length : job->count;
        own->desc.SortRows =
            (cltick_sort_rows_desc){job->count / length, SORT_ARRAYS, .rows = {.length = length}};
    } else if (w->by_less) {
        own->desc.SortBy = (cltick_sort_by_desc){job->count, SORT_ARRAYS, .less = "a < b"};
    } else {
        own->desc.TopK = (cltick_top_k_desc){job->count, SORT_ARRAYS, .k = w->top_k};
    }
}

static void *own_open(struct job *job)
{
    struct own *own = allocate(sizeof *own);
    own->job = job;
    own->functions = linked[job->workload.primitive];
    describe(own);
    if (workload_is_special_sort(&job->workload))
        describe_special_sort(own);
    if (job->workload.interface == CALL_LOOKUP)
        own->functions.enqueue = (enqueue_fn)clGetExtensionFunctionAddressForPlatform(
            job->device->platform, own->functions.enqueue_name);
    if (!own->functions.enqueue)
        errx(1, "the platform does not give %s", own->functions.enqueue_name);
    job->in_place = job->workload.in_place;
    if (job->workload.joined)
        job_join_outputs(job);
    return own;
}

static const char *own_run(void *state, double *device_ns)
{
    const struct own *own = state;
    cl_command_queue queue = own->job->queue;
    if (own->job->workload.interface == CALL_HOST)
        return own->functions.blocking(queue, &own->desc) ? cltickGetLastError() : NULL;
    cl_event event = NULL;
    cl_event *wanted = own->job->device_clock ? &event : NULL;
    if (own->functions.enqueue(queue, &own->desc, 0, NULL, wanted) != CL_SUCCESS)
        return cltickGetLastError();
    return device_wait(queue, event, device_ns) ? "its kernels failed on the device" : NULL;
}

size_t own_scratch_bytes(void *state)
{
    const struct own *own = state;
    size_t bytes = 0;
    if (own->job->workload.interface != CALL_HOST)
        must(own->functions.reserve(own->job->queue, &own->desc, &bytes));
    return bytes;
}

const struct contender own_contender = {"cltick", OWN, own_open, own_run, free, NULL, NULL};
