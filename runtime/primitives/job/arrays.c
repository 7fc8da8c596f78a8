#include "runtime/primitives/job/arrays.h"

#include "runtime/driver.h"
#include "runtime/primitives/job/pointers.h"

enum { GPU_ACCESS_BYTES = 16, CPU_ACCESS_BYTES = 8 };

/* Positions in bits must fit 64 bits, and a 32-bit host must be able to give 2 GiB. */
#define MAX_HOST_BYTES (SIZE_MAX > UINT32_MAX ? SIZE_MAX / 16 : SIZE_MAX / 2)

/* In a cltick_array, these addresses stand for the work buffers. */
static max_align_t work_handles[JOB_WORK_BUFFERS];

static void view_take_type(struct job *job, struct view *view, const cltick_array *array,
                           const struct array_rule *rule)
{
    const struct view *like = rule->like && view_present(rule->like) ? rule->like : NULL;
    cltick_type fallback = like                 ? like->type
                           : rule->default_type ? rule->default_type
                           : rule->items == 0   ? CLTICK_U32
                                                : 0;
    view->type = array->type ? array->type : fallback;
    view->width = array->width ? array->width : like && !array->type ? like->width : 1;

    cl_uint types = rule->types ? rule->types : TYPES_NUMBER;
    size_t max_width = rule->max_width ? rule->max_width
                       : rule->moved   ? VIEW_MAX_WIDTH
                                       : VIEW_MAX_HELD_WIDTH;
    if (!type_in(view->type, types))
        job_fail(job, CL_INVALID_VALUE, "%s.type: must be %s, not %s", view->field,
                 types_describe(types),
                 view->type <= CLTICK_BIT ? type_info[view->type].name : "an unknown type");
    else if (view->width > (view->type == CLTICK_BIT ? 1 : max_width))
        job_fail(job, CL_INVALID_VALUE, "%s.width: %zu is over the limit of %zu", view->field,
                 view->width, view->type == CLTICK_BIT ? 1 : max_width);
    else if (rule->must_match && like && view->type != like->type)
        job_fail(job, CL_INVALID_VALUE, "%s.type: must be %s, as %s is", view->field,
                 type_info[like->type].name, like->field);
    else if (rule->must_match && like && view->width != like->width)
        job_fail(job, CL_INVALID_VALUE, "%s.width: must be %zu, as that of %s is", view->field,
                 like->width, like->field);
    else if (view->type == CLTICK_F64 && !rule->moved && !job->device->has_fp64)
        job_fail(job, CL_INVALID_OPERATION,
                 "%s.type: CLTICK_F64 needs cl_khr_fp64, which the device lacks", view->field);
}

static void view_take_layout(struct job *job, struct view *view, const cltick_array *array)
{
    if (view->type == CLTICK_BIT) {
        if (array->stride || array->field_offset)
            job_fail(job, CL_INVALID_VALUE, "%s.%s: bits are always packed", view->field,
                     array->stride ? "stride" : "field_offset");
        view->start = array->offset;
        view->packed = true;
        view->alignment = 1;
        return;
    }
    uintptr_t address = (uintptr_t)array->host | (uintptr_t)array->pointer;
    size_t component = type_info[view->type].bytes;
    view->item_bytes = component * view->width;
    view->stride = array->stride ? array->stride : view->item_bytes;
    view->packed = view->stride == view->item_bytes;

    if (view->stride < view->item_bytes || view->stride & (component - 1))
        job_fail(job, CL_INVALID_VALUE,
                 "%s.stride: is in bytes, and must be a multiple of %zu and at least %zu, not %zu",
                 view->field, component, view->item_bytes, view->stride);
    else if (array->field_offset & (component - 1))
        job_fail(job, CL_INVALID_VALUE, "%s.field_offset: %zu is not a multiple of %zu bytes",
                 view->field, array->field_offset, component);
    else if (address & (component - 1))
        job_fail(job, CL_INVALID_VALUE, "%s.%s: is not aligned to %zu bytes", view->field,
                 array->host ? "host" : "pointer", component);
    else if (__builtin_mul_overflow(array->offset, view->stride, &view->start) ||
             __builtin_add_overflow(view->start, array->field_offset, &view->start))
        job_fail(job, CL_INVALID_VALUE, "%s.offset: %zu items overflow a size", view->field,
                 array->offset);

    /* A CPU works on the program's own pointers, and faults on a misaligned 16-byte access. */
    size_t bits = view->item_bytes | view->stride | array->field_offset | address |
                  (job->device->is_cpu ? CPU_ACCESS_BYTES : GPU_ACCESS_BYTES);
    view->alignment = bits & -bits;
}

/* Gives the buffer's size. */
static size_t view_take_buffer(struct job *job, struct view *view, bool read_back)
{
    cl_mem_object_type kind = 0;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    size_t size = 0;
    cl_int status = CL_SUCCESS;
#define QUERY(name, value)                                                                         \
    (status = status ? status                                                                      \
                     : driver.clGetMemObjectInfo(view->memory.buffer, name, sizeof(value),         \
                                                 &(value), NULL))
    QUERY(CL_MEM_TYPE, kind);
    QUERY(CL_MEM_CONTEXT, context);
    QUERY(CL_MEM_FLAGS, flags);
    QUERY(CL_MEM_SIZE, size);
    QUERY(CL_MEM_ASSOCIATED_MEMOBJECT, view->root);
    if (view->root)
        QUERY(CL_MEM_OFFSET, view->origin);
    else
        view->root = view->memory.buffer;
#undef QUERY

    if (status || kind != CL_MEM_OBJECT_BUFFER)
        job_fail(job, status ? status : CL_INVALID_MEM_OBJECT, "%s.buffer: is not a valid buffer",
                 view->field);
    else if (context != job->context)
        job_fail(job, CL_INVALID_CONTEXT, "%s.buffer: belongs to another context than the queue",
                 view->field);
    else if (flags & (view->written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
        job_fail(job, CL_INVALID_OPERATION, "%s.buffer: was created with %s", view->field,
                 view->written ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
    view->needs_copy = read_back && flags & CL_MEM_WRITE_ONLY;
    return size;
}

static void view_take_range(struct job *job, struct view *view, size_t size)
{
    size_t room = 0, bits = size_product(size, 8);
    bool starts_inside = view->start <= (view->item_bytes ? size : bits);
    if (starts_inside && !view->item_bytes)
        room = bits - view->start;
    else if (starts_inside && size - view->start >= view->item_bytes)
        room = (size - view->start - view->item_bytes) / view->stride + 1;

    bool is_host = view->memory.kind == MEMORY_HOST;
    if (view->items == ITEMS_TO_END && (is_host || view->memory.kind == MEMORY_POINTER))
        job_fail(job, CL_INVALID_VALUE,
                 "%s.%s: has no end, so give its length (rows.item_limit, array_limit, "
                 "input_limit or indexed_limit)",
                 view->field, is_host ? "host" : "pointer");
    else if (view->items == ITEMS_TO_END && starts_inside)
        view->items = room;
    else if (view->items > room || (!starts_inside && view->items))
        job_fail(job, CL_INVALID_VALUE,
                 "%s: %zu items are needed for this count, but from its offset the buffer of %zu "
                 "bytes holds %zu",
                 view->field, view->items == ITEMS_TO_END ? 1 : view->items, size, room);
}

static void view_take_memory(struct job *job, struct view *view, const cltick_array *array,
                             const struct array_rule *rule)
{
    size_t work = ((uintptr_t)array->buffer - (uintptr_t)work_handles) / sizeof *work_handles;
    if (array->host && job->mode != JOB_BLOCKING) {
        job_fail(job, CL_INVALID_VALUE,
                 "%s.host: only the blocking calls, such as cltickScan, take host memory",
                 view->field);
    } else if (array->host && array->buffer) {
        job_fail(job, CL_INVALID_VALUE, "%s: give buffer or host, not both", view->field);
    } else if (array->pointer && (array->host || array->buffer)) {
        job_fail(job, CL_INVALID_VALUE, "%s: give pointer or %s, not both", view->field,
                 array->host ? "host" : "buffer");
    } else if (array->pointer) {
        view_take_range(job, view,
                        size_min(view_take_pointer(job, view, array->pointer), MAX_HOST_BYTES));
    } else if (array->host) {
        view->memory = (struct memory){MEMORY_HOST, .host = (char *)array->host};
        view->origin = (uintptr_t)array->host;
        view_take_range(job, view, MAX_HOST_BYTES);
    } else if (work < JOB_WORK_BUFFERS) {
        view->memory = view->bound = (struct memory){MEMORY_WORK, .work = work};
        view->root = array->buffer;
        view_take_range(job, view, job->work.bytes[work]);
    } else if (array->buffer) {
        view->memory = view->bound = (struct memory){MEMORY_BUFFER, .buffer = array->buffer};
        size_t size = view_take_buffer(job, view, rule->read_back);
        if (!job->status)
            view_take_range(job, view, size);
    }
}

static void view_pass_to_kernels(struct job *job, struct view *view, const struct array_rule *rule)
{
    union array_key key = {0};
    key.type = view->type & 0xf;
    key.packed = view->packed;
    key.alignment = view->alignment & 0x1f;
    key.moved = rule->moved;
    key.width = view->width & 0x1fffff;
    job_key(job, KEY_ARRAY, rule->name, key.bits);
    /* NVIDIA's driver refuses a launch once a buffer has taken the place of a pointer, so such
     * calls have kernel objects of their own. The text is the same. */
    if (view->memory.kind == MEMORY_POINTER)
        job_key(job, KEY_POINTER, rule->name, 0);
    view->start_argument = job->argument_count;
    job_push_argument(job, view->start);
    if (!view->packed)
        job_push_argument(job, view->stride);
}

const struct view *job_array(struct job *job, const cltick_array *array,
                             const struct array_rule *rule)
{
    const char *field = rule->field ? rule->field : rule->name;
    if (array->reserved[0])
        job_reserved(job, field, array->reserved, sizeof array->reserved);
    if (!array_given(array)) {
        if (rule->optional && (rule->items || !array->type))
            return &view_absent;
        if (rule->items)
            job_fail(job, CL_INVALID_MEM_OBJECT, "%s.buffer: is NULL", field);
    }
    if (job->status)
        return &view_absent;

    struct view *view = &job->views[job->view_count];
    *view = (struct view){.field = field,
                          .items = rule->items,
                          .written = rule->written,
                          .may_equal = rule->may_equal,
                          .may_lie_within = rule->may_lie_within};
    view_take_type(job, view, array, rule);
    if (!job->status)
        view_take_layout(job, view, array);
    if (!job->status)
        view_take_memory(job, view, array, rule);
    if (job->status)
        return &view_absent;
    view->filled = rule->filled && view->packed && view->item_bytes && !job->has_device_count;
    view->counted = rule->counted && view->packed;
    job->view_count++;
    view_pass_to_kernels(job, view, rule);
    return view;
}

size_t job_limit(struct job *job, const char *field, cltick_limit limit, size_t fallback)
{
    /* A size that went below zero has its top bits set; on a 64-bit host the flag hides one. */
    const cl_ulong most = (SIZE_MAX & ~CLTICK_LIMIT_GIVEN) / 2;
    cl_ulong items = limit.bits & ~CLTICK_LIMIT_GIVEN;
    bool is_given = limit.bits & CLTICK_LIMIT_GIVEN;
    if (is_given && items <= most)
        return (size_t)items;
    if (is_given)
        job_fail(job, CL_INVALID_VALUE,
                 "%s: is negative, or a size that went below zero; for no limit, leave it out",
                 field);
    /* If bare numbers worked, one that came out as zero would be taken for no limit. */
    else if (limit.bits)
        job_fail(job, CL_INVALID_VALUE,
                 "%s: is a bare number; since cltick 0.2 a limit is given as CLTICK_LIMIT(%zu)",
                 field, (size_t)limit.bits);
    return fallback;
}

static const struct view *take_index_output(struct job *job, const cltick_array *array,
                                            const char *name, size_t items, size_t largest,
                                            bool counted)
{
    const struct view *view = job_array(job, array,
                                        &(struct array_rule){.name = name,
                                                             .items = items,
                                                             .optional = true,
                                                             .written = true,
                                                             .filled = !counted,
                                                             .counted = counted,
                                                             RULE_OF_INDICES});
    view_must_hold(job, view, largest);
    return view;
}

const struct view *job_index_output(struct job *job, const cltick_array *array, const char *name,
                                    size_t items, size_t largest)
{
    return take_index_output(job, array, name, items, largest, false);
}

const struct view *job_picked_indices(struct job *job, const cltick_array *array, size_t items)
{
    return take_index_output(job, array, "output_indices", items, job->count - (job->count != 0),
                             true);
}

const struct view *job_output_count(struct job *job, const cltick_array *array)
{
    job->output_count = job_index_output(job, array, "output_count", 1, job->count);
    return job->output_count;
}

void view_must_hold(struct job *job, const struct view *view, size_t largest)
{
    if ((view->type == CLTICK_U32 && largest > CL_UINT_MAX) ||
        (view->type == CLTICK_I32 && largest > CL_INT_MAX))
        job_fail(job, CL_INVALID_VALUE, "%s.type: %s is too small, since a result may be %zu",
                 view->field, type_info[view->type].name, largest);
}

void job_cover(struct job *job, size_t count, const cltick_array *device_count, const char *label)
{
    if (count > JOB_MAX_COUNT)
        job_fail(job, CL_INVALID_VALUE, "count: %zu is over the limit of 2^%d", count,
                 JOB_COUNT_BITS);
    job->label = label;
    job->count = count;
    job->arguments[ARGUMENT_COUNT] = count;
    job->has_device_count = view_present(
        job_array(job, device_count,
                  &(struct array_rule){
                      .name = "device_count", .items = 1, .optional = true, RULE_OF_INDICES}));
}

cltick_array job_temporary(struct job *job, cltick_type type, size_t width, size_t items)
{
    size_t bytes = type == CLTICK_BIT ? divide_up(items, 8)
                                      : size_product(items, type_info[type].bytes * width);
    struct work_place place = job_take_work(job, bytes);
    return (cltick_array){.buffer = (cl_mem)&work_handles[place.buffer],
                          .type = type,
                          .width = (cl_uint)width,
                          .offset = type == CLTICK_BIT ? 8 * place.offset : 0,
                          .field_offset = type == CLTICK_BIT ? 0 : place.offset};
}
