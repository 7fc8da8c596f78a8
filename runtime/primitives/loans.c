/* Transfers and waits go through the library's own door, so that recordings show them. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/loans.h"

#include "runtime/driver.h"

#include <stdlib.h>
#include <string.h>

void loan_store_destroy(struct loan_store *store)
{
    if (!store)
        return;
    for (size_t l = 0; l < JOB_MAX_VIEWS; l++)
        scratch_release(&store->copies[l]);
    staging_release(&store->staging);
    free(store);
}

static bool is_lent(const struct view *view)
{
    return view->host && view->items;
}

static bool works_in_place(const struct job *job)
{
    return job->device->kernel_class == CLASS_CPU;
}

/* Whether the output's written items are known once the count has been copied back. */
static bool is_counted(const struct job *job, const struct view *view)
{
    return view->counted && job->output_count && job->output_count->host && !works_in_place(job);
}

static void loans_cover(struct loans *loans, const struct view *view)
{
    bool overwritten = view->filled || is_counted(loans->job, view);
    struct loan loan = {.first = view->origin + view_first_byte(view),
                        .end = view->origin + view_end_byte(view),
                        .alignment = view->alignment,
                        .read = !overwritten,
                        .written = view->written,
                        .has_gaps = view->written && !overwritten,
                        .unit_bytes = size_max(type_info[view->type].bytes, 1)};
    for (size_t l = 0; l < loans->count;) {
        const struct loan *other = &loans->list[l];
        if (other->first >= loan.end || loan.first >= other->end) {
            l++;
            continue;
        }
        /* Each array must be as aligned within the buffer as it is in memory. */
        loan.alignment = size_max(loan.alignment, other->alignment);
        loan.first = size_min(loan.first, other->first) / loan.alignment * loan.alignment;
        loan.end = size_max(loan.end, other->end);
        loan.read = true;
        loan.written |= other->written;
        loan.has_gaps |= other->has_gaps;
        loan.unit_bytes = size_min(loan.unit_bytes, other->unit_bytes);
        loans->list[l] = loans->list[--loans->count];
        l = 0;
    }
    loans->list[loans->count++] = loan;
}

static const struct loan *loans_find(const struct loans *loans, const struct view *view)
{
    uintptr_t first = view->origin + view_first_byte(view);
    const struct loan *loan = loans->list;
    while (first < loan->first || first >= loan->end)
        loan++;
    return loan;
}

static void loans_assign(const struct loans *loans, struct view *view)
{
    const struct loan *loan = loans_find(loans, view);
    size_t offset = view->origin + view_first_byte(view) - loan->first;
    view->buffer = loan->buffer;
    loans->job->words[view->start_word] = view->item_bytes ? offset : offset * 8 + view->start % 8;
}

/* Moves the loan's bytes from the address `first` up to `end`. */
static cl_int loan_transfer(const struct loans *loans, const struct loan *loan, uintptr_t first,
                            uintptr_t end, bool to_host)
{
    struct transfer transfer = {.queue = loans->queue,
                                .context = loans->job->context,
                                .device = loans->job->device,
                                .buffer = loan->buffer,
                                .offset = first - loan->first,
                                .host = (char *)first,
                                .bytes = end - first,
                                .to_host = to_host,
                                .snapshot = loan->snapshot,
                                .unit_bytes = loan->unit_bytes};
    return loan->is_copy ? transfer_run(&transfer, &loans->store->staging)
                         : transfer_refresh(&transfer);
}

/* A driver may keep a copy of such a buffer, and is most likely to when it is misaligned. */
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

/* Gaps cannot be spared by a driver that has its own copy to bring back. */
static bool loan_needs_copy(const struct loans *loans, const struct loan *loan)
{
    struct loan_store *store = loans->store;
    if (!works_in_place(loans->job))
        return true;
    if (loan->has_gaps && !store->is_probed) {
        store->shares_memory = probe_shares_memory(loans->job);
        store->is_probed = true;
    }
    return loan->has_gaps && !store->shares_memory;
}

static cl_int loan_copy_in(struct loans *loans, size_t l)
{
    struct loan *loan = &loans->list[l];
    size_t size = loan->end - loan->first;
    if (loan->has_gaps && !(loan->snapshot = malloc(size)))
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status = scratch_grow(&loans->store->copies[l], loans->job, size);
    loan->buffer = loans->store->copies[l].buffer;
    return status || !loan->read ? status
                                 : loan_transfer(loans, loan, loan->first, loan->end, false);
}

static cl_int loan_open(struct loans *loans, size_t l)
{
    struct loan *loan = &loans->list[l];
    size_t size = loan->end - loan->first;
    cl_int status = CL_SUCCESS;
    if (!loans->store && !(loans->store = calloc(1, sizeof *loans->store)))
        return error_set(CL_OUT_OF_HOST_MEMORY, "host: no memory to lend the arrays");
    loan->is_copy = loan_needs_copy(loans, loan);
    if (loan->is_copy) {
        status = loan_copy_in(loans, l);
    } else {
        /* Intel's CPU runtime copies a read-only array that is not aligned to 128 bytes. */
        cl_mem_flags access =
            loan->written || loans->job->device->is_cpu ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        loan->buffer = driver.clCreateBuffer(loans->job->context, access | CL_MEM_USE_HOST_PTR,
                                             size, (void *)loan->first, &status);
    }
    if (status)
        return error_set(status, "host: the device cannot take an array of %zu bytes (%d)", size,
                         status);
    return CL_SUCCESS;
}

/* Not a barrier, which could be cancelled. */
static cl_int keep_order(const struct loans *loans)
{
    return loans->out_of_order ? clFinish(loans->queue) : CL_SUCCESS;
}

/* Where the queue's earlier commands could be cancelled, none of ours is enqueued behind them: a
 * driver may then cancel only some of ours, or hang. A marker meets their fate instead. */
static cl_int await_turn(const struct loans *loans)
{
    cl_event marker = NULL;
    cl_int status = call_outlook(loans->queue).risk == CALL_RISK_PRESENT
                        ? clEnqueueMarkerWithWaitList(loans->queue, 0, NULL, &marker)
                        : keep_order(loans);
    if (status)
        return error_set(status, "queue: its earlier commands cannot be waited for (%d)", status);
    status = transfer_settle(marker);
    return status
               ? error_set(status, "queue: an earlier command failed or was cancelled (%d)", status)
               : status;
}

cl_int loans_open(struct loans *loans)
{
    struct job *job = loans->job;
    loans->count = 0;
    for (size_t v = 0; v < job->view_count; v++)
        if (is_lent(&job->views[v]))
            loans_cover(loans, &job->views[v]);

    cl_int status = await_turn(loans);
    loans->has_turn = !status;
    for (size_t l = 0; l < loans->count && !status; l++)
        status = loan_open(loans, l);
    for (size_t v = 0; v < job->view_count && !status; v++)
        if (is_lent(&job->views[v]))
            loans_assign(loans, &job->views[v]);
    return status;
}

/* Brings back a packed output, unless it shares a loan that has gaps. */
static cl_int view_collect(const struct loans *loans, const struct view *view)
{
    const struct loan *loan = loans_find(loans, view);
    cl_ulong items = view->items;
    if (!view->filled && !loan->has_gaps) {
        const struct view *count = loans->job->output_count;
        items = 0;
        memcpy(&items, count->host + count->start, count->item_bytes);
    }
    if (loan->has_gaps || !items)
        return CL_SUCCESS;
    uintptr_t first = view->origin + view->start;
    return loan_transfer(loans, loan, first,
                         first + size_min(items, view->items) * view->item_bytes, true);
}

static cl_int loans_collect(const struct loans *loans)
{
    const struct job *job = loans->job;
    cl_int status = loans->count ? keep_order(loans) : CL_SUCCESS;
    for (const struct loan *loan = loans->list; loan < loans->list + loans->count; loan++)
        if (!status && loan->snapshot)
            status = loan_transfer(loans, loan, loan->first, loan->end, true);
    /* The counted ones come last, when their count is back. */
    for (int filled = 1; filled >= 0; filled--)
        for (const struct view *view = job->views; view < job->views + job->view_count; view++)
            if (!status && is_lent(view) && view->written && view->filled == filled)
                status = view_collect(loans, view);
    return status;
}

cl_int loans_close(struct loans *loans, cl_int status)
{
    /* Intel's CPU runtime crashes if an out-of-order queue is finished after a cancelled marker. */
    if (!loans->has_turn)
        return status;
    cl_int outcome = status ? status : loans_collect(loans);
    /* The caller's memory must be out of use on return, after a failure too, even of the wait. */
    cl_int finished = clFinish(loans->queue);
    if (finished)
        (void)clFinish(loans->queue);
    outcome = outcome ? outcome : finished;
    if (outcome && !status)
        error_describe("queue: the results could not be collected (%d)", outcome);

    for (const struct loan *loan = loans->list; loan < loans->list + loans->count; loan++) {
        if (!loan->is_copy && loan->buffer)
            driver.clReleaseMemObject(loan->buffer);
        free(loan->snapshot);
    }
    return outcome;
}
