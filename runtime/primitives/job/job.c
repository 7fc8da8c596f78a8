#include "runtime/primitives/job/job.h"

#include "runtime/driver.h"
#include "runtime/primitives/compile/tokens.h"

#include <string.h>

static bool job_has_room(struct job *job, size_t needed, size_t capacity)
{
    if (needed > capacity)
        job_fail(job, CL_OUT_OF_RESOURCES, "desc: the call needs too many arguments or launches");
    return needed <= capacity;
}

void job_key(struct job *job, enum key_kind kind, const char *name, size_t value)
{
    if (job_has_room(job, job->key_count + 1, JOB_MAX_KEYS))
        job->keys[job->key_count++] = (struct build_key){name, kind, (cl_uint)value};
}

void job_reserved(struct job *job, const char *field, const void *words, size_t bytes)
{
    static const cltick_scan_desc zeros;
    if (memcmp(words, &zeros, bytes) != 0)
        job_fail(job, CL_INVALID_VALUE,
                 "%s%sreserved: must be zero; was the struct initialised, and is this library as "
                 "new as the header?",
                 field ? field : "", field ? "." : "");
}

void job_source(struct job *job, const char *path)
{
    job->has_source = true;
    job_key(job, KEY_SOURCE, path, 0);
}

void job_define(struct job *job, const char *name, size_t value)
{
    job_key(job, KEY_DEFINE, name, value);
}

const struct view *job_find_view(const struct job *job, const char *field)
{
    for (const struct view *view = job->views; view < job->views + job->view_count; view++)
        if (strcmp(view->field, field) == 0)
            return view;
    return NULL;
}

size_t job_find_define(const struct job *job, const char *name)
{
    for (const struct build_key *key = job->keys; key < job->keys + job->key_count; key++)
        if (key->kind == KEY_DEFINE && strcmp(key->name, name) == 0)
            return key->value;
    return 0;
}

void job_push_argument(struct job *job, cl_ulong value)
{
    if (job_has_room(job, job->argument_count + 1, JOB_MAX_ARGUMENTS))
        job->arguments[job->argument_count++] = value;
}

void job_argument(struct job *job, const char *name, cl_ulong value)
{
    job_key(job, KEY_ARGUMENT, name, 0);
    job_push_argument(job, value);
}

void job_argument_bytes(struct job *job, const char *name, const void *bytes, size_t size)
{
    size_t words = divide_up(size, sizeof(cl_ulong));
    if (!job_has_room(job, job->argument_count + words, JOB_MAX_ARGUMENTS))
        return;
    job_key(job, KEY_ARGUMENT, name, words);
    memset(job->arguments + job->argument_count, 0, words * sizeof(cl_ulong));
    if (bytes)
        memcpy(job->arguments + job->argument_count, bytes, size);
    job->argument_count += words;
}

struct shape job_shape(struct job *job, enum algorithm algorithm)
{
    const struct device *device = job->device;
    if (job->target.cpu_engine && shape_is_absent(&device->cpu_tuning.shapes[algorithm]))
        job->target = device->tile_target;
    struct shape shape = device_tuning(device, &job->target)->shapes[algorithm];
    size_t subgroup = job->target.subgroup_size;
    size_t group = size_min(power_of_two_at_most(shape.group), job->max_group);
    /* One subgroup scans the totals of all. */
    if (subgroup > 1)
        group = size_min(size_max(group, subgroup), subgroup * subgroup);
    shape.group = (unsigned short)(job->target.cpu_engine ? 1 : group);
    return shape;
}

void job_registers(struct job *job, size_t registers)
{
    job->registers =
        job->device->traits & DRIVER_IS_NVIDIA && !job->target.rolls_loops ? registers : 0;
}

void job_prefetch(struct job *job, size_t kib, size_t item_bytes, size_t least)
{
    bool prefetches = job->target.uses_ptx && job->device->has_bulk_prefetch && kib;
    job_define(job, "PREFETCHES", prefetches);
    if (prefetches)
        job_argument(job, "ahead",
                     size_max(job->device->units * kib * 1024 / size_max(item_bytes, 1), least));
}

void job_lookback(struct job *job)
{
    struct shape shape = job_shape(job, ALGORITHM_lookback);
    job_define(job, "PATIENCE", shape.patience);
    job_define(job, "TICKETS", shape.tickets != 0);
    job_define(job, "WITHHELD", shape.withheld);
    job_define(job, "LEAN_LOOKBACK", shape.lean);
}

bool snippets_mention(const struct snippets *snippets, const char *word)
{
    for (size_t s = 0; s < SNIPPET_COUNT; s++) {
        for (const char *text = snippets->text[s]; text && *text;) {
            struct token name = {text, (int)name_length(text)};
            if (token_is(name, word) || token_is(name, "include"))
                return true;
            text += name.length ? name.length : 1;
        }
    }
    return false;
}

bool job_has_long_loops(const struct job *job)
{
    if (!(job->device->traits & DRIVER_LIMITS_LOOPS))
        return false;
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].item_bytes > 16)
            return true;
    return snippets_mention(&job->snippets, "for") || snippets_mention(&job->snippets, "while") ||
           snippets_mention(&job->snippets, "goto");
}

struct work_place job_take_work(struct job *job, size_t bytes)
{
    enum {
        ALIGNMENT = 128,
        /* Regions a large power of two apart would evict each other from a CPU's first cache. */
        LARGE_BYTES = 1 << 22,
        GAP_BYTES = 81 * ALIGNMENT,
    };
    size_t limit = job->device->max_buffer_bytes, *taken = job->work_taken.bytes, b = 0;
    while (b + 1 < JOB_WORK_BUFFERS && taken[b] && bytes > limit - size_min(taken[b], limit))
        b++;
    struct work_place place = {b, taken[b]};
    size_t end = size_sum(taken[b], bytes), gap = bytes >= LARGE_BYTES ? GAP_BYTES : 0;
    job->work.bytes[b] = size_max(job->work.bytes[b], bytes ? end : 0);
    taken[b] = size_sum(end, gap + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return place;
}

void job_region(struct job *job, const char *name, size_t bytes)
{
    struct work_place place = job_take_work(job, bytes);
    job_argument(job, name, (cl_ulong)place.buffer << WORK_BUFFER_SHIFT | place.offset);
    job->work_buffers = place.buffer ? JOB_WORK_BUFFERS : size_max(job->work_buffers, 1);
}

size_t job_scratch_bytes(const struct job *job)
{
    size_t bytes = 0, status_bytes[STATUS_FORMS] = {0};
    for (size_t b = 0; b < JOB_WORK_BUFFERS; b++)
        bytes += job->work.bytes[b];
    for (; job; job = job->next) {
        size_t *most = &status_bytes[target_status_form(&job->target)];
        *most = size_max(*most, job->status_bytes);
    }
    return bytes + status_bytes[STATUS_WHOLE_TAGS] + status_bytes[STATUS_SPLIT_TAGS];
}

void job_add_launch(struct job *job, struct job_launch launch)
{
    if (job_has_room(job, job->launch_count + 1, CALL_MAX_STEPS))
        job->launches[job->launch_count++] = launch;
}

void job_check_groups(struct job *job, size_t groups, size_t group_size)
{
    if (groups > CL_INT_MAX || size_product(groups, group_size) == SIZE_MAX)
        job_fail(job, CL_INVALID_VALUE, "count: %zu is too large for this device", job->count);
}

void job_step(struct job *job, struct job_step step)
{
    job_check_groups(job, step.groups, step.group_size);
    job_add_launch(job, (struct job_launch){step, job, NULL});
}

size_t job_prelude(struct job *job, struct job_step prelude, bool may_join)
{
    bool joins = may_join && job->target.forward_progress && !job->target.cpu_engine;
    job_define(job, "JOINS_PRELUDE", joins);
    if (!joins) {
        if (prelude.groups)
            job_step(job, prelude);
        return 0;
    }
    job_argument(job, "prelude_groups", prelude.groups);
    job->status_bytes = size_max(job->status_bytes, prelude.groups ? STATUS_HEADER_BYTES : 0);
    return prelude.groups;
}

void job_move_view(struct job *job, struct view *view, struct memory bound, size_t offset)
{
    view->bound = bound;
    job->arguments[view->start_argument] =
        view->item_bytes ? offset : (cl_ulong)offset * 8 + view->start % 8;
}

static cl_int bind_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    return driver.clSetKernelArg(kernel, index, sizeof buffer, &buffer);
}

/* The order is that of KERNEL in kernels/core/call.cl. */
cl_int job_bind(const struct job *job, cl_kernel kernel, cl_mem status_buffer,
                const cl_mem work_buffers[JOB_WORK_BUFFERS])
{
    cl_int status = driver.clSetKernelArg(kernel, 0, job->argument_count * sizeof *job->arguments,
                                          job->arguments);
    cl_uint index = 1;
    for (size_t b = 0; b <= job->work_buffers && !status; b++)
        status = bind_buffer(kernel, index++, b ? work_buffers[b - 1] : status_buffer);
    for (size_t v = 0; v < job->view_count && !status; v++, index++) {
        const struct memory *bound = &job->views[v].bound;
        if (bound->kind == MEMORY_POINTER)
            status = bound->set_pointer(kernel, index, bound->pointer);
        else
            status = bind_buffer(kernel, index,
                                 bound->kind == MEMORY_WORK     ? work_buffers[bound->work]
                                 : bound->kind == MEMORY_BUFFER ? bound->buffer
                                                                : NULL);
    }
    return status;
}
