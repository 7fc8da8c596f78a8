#include "runtime/primitives/check/trial.h"

#include "runtime/driver.h"
#include "runtime/primitives/check/side_queue.h"
#include "runtime/primitives/dispatch.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_COUNT = 301, LONG_COUNT = 41003, LEAST_COUNT = 3, MOST_ARRAY_BYTES = 2 << 20 };

static size_t array_stride(const cltick_array *array)
{
    return array->stride ? array->stride : (size_t)type_info[array->type].bytes * array->width;
}

static size_t array_bytes(const struct trial_array *array)
{
    return array->slot->type == CLTICK_BIT
               ? array->items / 8 + 1
               : array->slot->field_offset + (array->items + 1) * array_stride(array->slot);
}

/* These are the only properties of an array that a program depends on. */
static cltick_array layout_of(const struct view *view)
{
    cltick_array array = {.type = view->type, .width = (cl_uint)view->width};
    if (view->item_bytes)
        array.field_offset = view->alignment;
    if (!view->packed)
        array.stride = view->item_bytes + view->alignment;
    return array;
}

struct trial_array *trial_array(struct trial *trial, cltick_array *slot, const char *field,
                                size_t items, unsigned flags)
{
    const struct view *view = job_find_view(trial->job, field);
    bool may_be_absent = flags & TRIAL_OPTIONAL || (flags & TRIAL_USUAL && trial->job->view_count);
    *slot = view            ? layout_of(view)
            : may_be_absent ? (cltick_array){0}
                            : (cltick_array){.type = CLTICK_U32, .width = 1};
    static const cl_long bounds[] = {2, 100, 2000, 0, 1 << 22, [8] = 1 << 22};
    struct trial_array *array = &trial->arrays[trial->array_count];
    *array = (struct trial_array){slot->type ? slot : NULL, flags & TRIAL_OUTPUT, items,
                                  bounds[type_info[slot->type].bytes],
                                  trial->memory + trial->array_count++ * (trial->count + 1)};
    for (size_t i = 0; i < items; i++) {
        cl_ulong noise = (i * TRIAL_MAX_ARRAYS + trial->array_count) * 0x9e3779b97f4a7c15U;
        noise = (noise ^ noise >> 29) * 0xbf58476d1ce4e5b9U >> 33;
        array->values[i] = array->is_output ? TRIAL_ANY : (cl_long)noise % array->bound;
    }
    return array;
}

struct trial_rows trial_offsets(struct trial *trial, cltick_array *slot, const char *field)
{
    size_t count = trial->count / 50 + 1;
    cl_long *offsets = trial_array(trial, slot, field, count + 1, 0)->values;
    for (size_t r = 0; r < count; r++)
        offsets[r] = (cl_long)(r * r / count * 25);
    offsets[count] = (cl_long)trial->count;
    return (struct trial_rows){.count = count, .inner = 1, .offsets = offsets};
}

struct trial_rows trial_rows(struct trial *trial, cltick_rows *slot, size_t length, size_t inner)
{
    if (job_find_view(trial->job, "rows.offsets")) {
        slot->item_limit = CLTICK_LIMIT(trial->count);
        return trial_offsets(trial, &slot->offsets, "rows.offsets");
    }
    *slot = (cltick_rows){.length = length, .inner = inner};
    return (struct trial_rows){trial->count / length / inner * inner, length, inner, NULL};
}

size_t trial_row_length(struct trial_rows rows, size_t r)
{
    return rows.offsets ? (size_t)(rows.offsets[r + 1] - rows.offsets[r]) : rows.length;
}

size_t trial_row_place(struct trial_rows rows, size_t r, size_t k)
{
    return rows.offsets ? (size_t)rows.offsets[r] + k
                        : (r / rows.inner * rows.length + k) * rows.inner + r % rows.inner;
}

/* Halves are exact up to 2048, and no trial goes further. */
static cl_ulong encode(cl_long value, cltick_type type)
{
    union {
        float single;
        double real;
        cl_ulong bits;
    } number = {.bits = 0};
    if (type == CLTICK_F64)
        number.real = (double)value;
    else
        number.single = (float)value;
    if (type == CLTICK_F16 && value)
        return (number.bits >> 13) - ((127 - 15) << 10);
    return type_in(type, TYPES_FLOAT) ? number.bits : (cl_ulong)value;
}

/* Writes the known values over the array's bytes. */
static void array_encode(const struct trial_array *array, cl_uchar *bytes)
{
    const cltick_array *slot = array->slot;
    size_t size = type_info[slot->type].bytes, stride = array_stride(slot);
    for (size_t i = 0; i < array->items; i++) {
        if (array->values[i] == TRIAL_ANY)
            continue;
        cl_ulong bits = encode(array->values[i], slot->type);
        if (slot->type == CLTICK_BIT)
            bytes[i / 8] = (cl_uchar)((bytes[i / 8] & ~(1U << i % 8)) | bits << i % 8);
        for (size_t w = 0; size && w < slot->width; w++)
            memcpy(bytes + slot->field_offset + i * stride + w * size, &bits, size);
    }
}

static bool array_upload(const struct trial_array *array, cl_context context)
{
    size_t size = array_bytes(array);
    cl_uchar *bytes = malloc(size);
    if (!bytes)
        return false;
    memset(bytes, 0xa5, size);
    if (!array->is_output)
        array_encode(array, bytes);
    array->slot->buffer = driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
    free(bytes);
    return array->slot->buffer;
}

static enum verdict array_judge(const struct trial_array *array, cl_command_queue queue)
{
    size_t size = array_bytes(array);
    cl_uchar *bytes = malloc(2 * size);
    enum verdict verdict = VERDICT_NONE;
    if (bytes && !driver.clEnqueueReadBuffer(queue, array->slot->buffer, CL_TRUE, 0, size, bytes, 0,
                                             NULL, NULL)) {
        array_encode(array, memcpy(bytes + size, bytes, size));
        verdict = memcmp(bytes, bytes + size, size) ? VERDICT_WRONG : VERDICT_RIGHT;
    }
    free(bytes);
    return verdict;
}

static enum verdict call_judge(const struct trial *trial, const void *desc, cl_command_queue queue)
{
    cl_event event = NULL;
    cl_int status = dispatch_enqueue(
        &(struct request){.queue = queue,
                          .plan = trial->job->plan,
                          .desc = desc,
                          .event = &event,
                          .checked = trial->job->has_source ? trial->job : NULL,
                          .mode = trial->job->target.rolls_loops ? JOB_PLAIN_TRIAL : JOB_TRIAL});
    if (status)
        return status == CL_BUILD_PROGRAM_FAILURE ? VERDICT_WRONG : VERDICT_NONE;
    enum verdict verdict = side_queue_await(trial->job, event);
    for (size_t a = 0; a < trial->array_count && verdict == VERDICT_RIGHT; a++)
        if (trial->arrays[a].slot && trial->arrays[a].is_output)
            verdict = array_judge(&trial->arrays[a], queue);
    return verdict;
}

enum verdict trial_judge(struct trial *trial, const void *desc, size_t *count,
                         cltick_array *device_count)
{
    *count = *count ? *count : trial->count;
    trial_array(trial, device_count, "device_count", 1, TRIAL_OPTIONAL)->values[0] =
        (cl_long)*count;
    cl_command_queue queue = NULL;
    enum verdict verdict = side_queue_open(trial->job, &queue);
    const struct trial_array *end = trial->arrays + trial->array_count;
    for (const struct trial_array *array = trial->arrays; array < end; array++)
        if (verdict == VERDICT_RIGHT && array->slot && !array_upload(array, trial->job->context))
            verdict = VERDICT_NONE;
    if (verdict == VERDICT_RIGHT)
        verdict = call_judge(trial, desc, queue);
    for (const struct trial_array *array = trial->arrays; array < end; array++)
        if (array->slot && array->slot->buffer)
            driver.clReleaseMemObject(array->slot->buffer);
    return verdict;
}

enum verdict trials_run(const struct job *job, enum verdict (*describe)(struct trial *))
{
    size_t widest = 1;
    for (size_t v = 0; v < job->view_count; v++)
        widest = size_max(widest, job->views[v].item_bytes);
    size_t most = size_min(size_max(MOST_ARRAY_BYTES / widest, LEAST_COUNT), LONG_COUNT);
    cl_long *memory = calloc(TRIAL_MAX_ARRAYS * (most + 1), sizeof *memory);
    enum verdict verdict = memory ? VERDICT_RIGHT : VERDICT_NONE;
    for (int is_long = 0; is_long < 2 && verdict == VERDICT_RIGHT; is_long++)
        verdict = describe(&(struct trial){.job = job,
                                           .is_long = is_long,
                                           .count = is_long ? most : size_min(SHORT_COUNT, most),
                                           .memory = memory});
    side_queue_close(job);
    free(memory);
    return verdict;
}
