/* Transfers and waits go through the library's own door, so that recordings show them. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/memory/host_arrays.h"

#include "runtime/driver.h"

#include <stdlib.h>
#include <string.h>

void host_store_destroy(struct host_store *store)
{
    if (!store)
        return;
    for (size_t l = 0; l < JOB_MAX_VIEWS; l++)
        scratch_release(&store->copies[l]);
    staging_release(&store->staging);
    free(store);
}

static bool is_on_host(const struct view *view)
{
    return view->memory.kind == MEMORY_HOST && view->items;
}

static bool works_in_place(const struct job *job)
{
    return job->device->target.cpu_engine;
}

/* Whether the output's written items are known once the count has been copied back. */
static bool is_counted(const struct job *job, const struct view *view)
{
    return view->counted && job->output_count && is_on_host(job->output_count) &&
           !works_in_place(job);
}

static void arrays_cover(struct host_arrays *arrays, const struct view *view)
{
    bool overwritten = view->filled || is_counted(arrays->job, view);
    struct host_range range = {.first = view->origin + view_first_byte(view),
                               .end = view->origin + view_end_byte(view),
                               .alignment = view->alignment,
                               .read = !overwritten,
                               .written = view->written,
                               .has_gaps = view->written && !overwritten,
                               .unit_bytes = size_max(type_info[view->type].bytes, 1)};
    for (size_t l = 0; l < arrays->count;) {
        const struct host_range *other = &arrays->list[l];
        if (other->first >= range.end || range.first >= other->end) {
            l++;
            continue;
        }
        /* Each array must be as aligned within the buffer as it is in memory. */
        range.alignment = size_max(range.alignment, other->alignment);
        range.first = size_min(range.first, other->first) / range.alignment * range.alignment;
        range.end = size_max(range.end, other->end);
        range.read = true;
        range.written |= other->written;
        range.has_gaps |= other->has_gaps;
        range.unit_bytes = size_min(range.unit_bytes, other->unit_bytes);
        arrays->list[l] = arrays->list[--arrays->count];
        l = 0;
    }
    arrays->list[arrays->count++] = range;
}

static const struct host_range *range_of(const struct host_arrays *arrays, const struct view *view)
{
    uintptr_t first = view->origin + view_first_byte(view);
    const struct host_range *range = arrays->list;
    while (first < range->first || first >= range->end)
        range++;
    return range;
}

static void view_bind(const struct host_arrays *arrays, struct job *job, struct view *view)
{
    const struct host_range *range = range_of(arrays, view);
    job_move_view(job, view, (struct memory){MEMORY_BUFFER, .buffer = range->buffer},
                  view->origin + view_first_byte(view) - range->first);
}

/* Moves the range's bytes from the address `first` up to `end`. */
static cl_int range_transfer(const struct host_arrays *arrays, const struct host_range *range,
                             uintptr_t first, uintptr_t end, bool to_host)
{
    struct transfer transfer = {.queue = arrays->queue,
                                .context = arrays->job->context,
                                .device = arrays->job->device,
                                .buffer = range->buffer,
                                .offset = first - range->first,
                                .host = (char *)first,
                                .bytes = end - first,
                                .to_host = to_host,
                                .snapshot = range->snapshot,
                                .unit_bytes = range->unit_bytes};
    return range->is_copy ? transfer_run(&transfer, &arrays->store->staging)
                          : transfer_refresh(&transfer);
}

/* A driver may copy a CL_MEM_USE_HOST_PTR buffer, and is most likely to when it is misaligned. */
static bool probe_shares_memory(const struct job *job)
{
    _Alignas(2) cl_uchar bytes[3] = {0};
    cl_command_queue queue = driver.clCreateCommandQueue(job->context, job->device->id, 0, NULL);
    cl_mem buffer = driver.clCreateBuffer(job->context, CL_MEM_USE_HOST_PTR, 2, bytes + 1, NULL);
    bytes[1] = 1;
    if (queue && buffer &&
        !driver.clEnqueueCopyBuffer(queue, buffer, buffer, 0, 1, 1, 0, NULL, NULL) &&
        driver.clFinish(queue))
        (void)driver.clFinish(queue);
    bool shares = bytes[2] == 1;
    if (buffer)
        driver.clReleaseMemObject(buffer);
    if (queue)
        driver.clReleaseCommandQueue(queue);
    return shares;
}

/* A driver that brings back a copy of its own would also overwrite an output's gaps. */
static bool range_needs_copy(const struct host_arrays *arrays, const struct host_range *range)
{
    struct host_store *store = arrays->store;
    if (!works_in_place(arrays->job))
        return true;
    if (range->has_gaps && !store->is_probed) {
        store->shares_memory = probe_shares_memory(arrays->job);
        store->is_probed = true;
    }
    return range->has_gaps && !store->shares_memory;
}

static cl_int range_copy_in(struct host_arrays *arrays, size_t l)
{
    struct host_range *range = &arrays->list[l];
    size_t size = range->end - range->first;
    if (range->has_gaps && !(range->snapshot = malloc(size)))
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status = scratch_grow(&arrays->store->copies[l], arrays->job, size);
    range->buffer = arrays->store->copies[l].buffer;
    return status || !range->read ? status
                                  : range_transfer(arrays, range, range->first, range->end, false);
}

static cl_int range_stage(struct host_arrays *arrays, size_t l)
{
    struct host_range *range = &arrays->list[l];
    size_t size = range->end - range->first;
    cl_int status = CL_SUCCESS;
    if (!arrays->store && !(arrays->store = calloc(1, sizeof *arrays->store)))
        return error_set(CL_OUT_OF_HOST_MEMORY, "host: no memory to stage the arrays");
    range->is_copy = range_needs_copy(arrays, range);
    if (range->is_copy) {
        status = range_copy_in(arrays, l);
    } else {
        /* Intel's CPU runtime copies a read-only array that is not aligned to 128 bytes. */
        cl_mem_flags access =
            range->written || arrays->job->device->is_cpu ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        range->buffer = driver.clCreateBuffer(arrays->job->context, access | CL_MEM_USE_HOST_PTR,
                                              size, (void *)range->first, &status);
    }
    if (status)
        return error_set(status, "host: the device cannot take an array of %zu bytes (%d)", size,
                         status);
    return CL_SUCCESS;
}

/* Orders the commands of an out-of-order queue by a wait, since a barrier could be cancelled. */
static cl_int keep_order(const struct host_arrays *arrays)
{
    return arrays->out_of_order ? clFinish(arrays->queue) : CL_SUCCESS;
}

/* Where the queue's earlier commands could be cancelled, none of ours is enqueued behind them: a
 * driver may then cancel only some of ours, or hang. A marker meets their fate instead. */
static cl_int await_turn(const struct host_arrays *arrays)
{
    cl_event marker = NULL;
    cl_int status = call_outlook(arrays->queue).risk == CALL_RISK_PRESENT
                        ? clEnqueueMarkerWithWaitList(arrays->queue, 0, NULL, &marker)
                        : keep_order(arrays);
    if (status)
        return error_set(status, "queue: its earlier commands cannot be waited for (%d)", status);
    status = transfer_settle(marker);
    return status
               ? error_set(status, "queue: an earlier command failed or was cancelled (%d)", status)
               : status;
}

cl_int host_arrays_stage(struct host_arrays *arrays)
{
    struct job *job = arrays->job;
    arrays->count = 0;
    for (size_t v = 0; v < job->view_count; v++)
        if (is_on_host(&job->views[v]))
            arrays_cover(arrays, &job->views[v]);

    cl_int status = await_turn(arrays);
    arrays->has_turn = !status;
    for (size_t l = 0; l < arrays->count && !status; l++)
        status = range_stage(arrays, l);
    /* A plan takes all of the caller's arrays, so those of its parts lie within them. */
    for (struct job *part = job; part && !status; part = part->next)
        for (size_t v = 0; v < part->view_count; v++)
            if (is_on_host(&part->views[v]))
                view_bind(arrays, part, &part->views[v]);
    return status;
}

/* Brings back a packed output, unless it shares a range that has gaps. */
static cl_int view_collect(const struct host_arrays *arrays, const struct view *view)
{
    const struct host_range *range = range_of(arrays, view);
    cl_ulong items = view->items;
    if (!view->filled && !range->has_gaps) {
        const struct view *count = arrays->job->output_count;
        items = 0;
        memcpy(&items, count->memory.host + count->start, count->item_bytes);
    }
    if (range->has_gaps || !items)
        return CL_SUCCESS;
    uintptr_t first = view->origin + view->start;
    return range_transfer(
        arrays, range, first,
        first + (items < view->items ? (size_t)items : view->items) * view->item_bytes, true);
}

static cl_int arrays_collect(const struct host_arrays *arrays)
{
    const struct job *job = arrays->job;
    cl_int status = arrays->count ? keep_order(arrays) : CL_SUCCESS;
    for (const struct host_range *range = arrays->list; range < arrays->list + arrays->count;
         range++)
        if (!status && range->snapshot)
            status = range_transfer(arrays, range, range->first, range->end, true);
    /* The counted ones come last, when their count is back. */
    for (int filled = 1; filled >= 0; filled--)
        for (const struct view *view = job->views; view < job->views + job->view_count; view++)
            if (!status && is_on_host(view) && view->written && view->filled == filled)
                status = view_collect(arrays, view);
    return status;
}

cl_int host_arrays_finish(struct host_arrays *arrays, cl_int status)
{
    /* Intel's CPU runtime crashes if an out-of-order queue is finished after a cancelled marker. */
    if (!arrays->has_turn)
        return status;
    cl_int outcome = status ? status : arrays_collect(arrays);
    /* The caller's memory must be out of use on return, after a failure too, even of the wait. */
    cl_int finished = clFinish(arrays->queue);
    if (finished)
        (void)clFinish(arrays->queue);
    outcome = outcome ? outcome : finished;
    if (outcome && !status)
        error_describe("queue: the results could not be collected (%d)", outcome);

    for (const struct host_range *range = arrays->list; range < arrays->list + arrays->count;
         range++) {
        if (!range->is_copy && range->buffer)
            driver.clReleaseMemObject(range->buffer);
        free(range->snapshot);
    }
    return outcome;
}
