/* Transfers and waits go through the library's own door, so that recordings show them. */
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

static bool loans_are_copies(const struct loans *loans)
{
    return loans->job->device->kernel_class != CLASS_CPU;
}

static void loans_cover(struct loans *loans, const struct view *view)
{
    const struct view *count = loans->job->output_count;
    bool counted = view->counted && count && count->host && loans_are_copies(loans);
    struct loan loan = {.first = view->origin + view_first_byte(view),
                        .end = view->origin + view_end_byte(view),
                        .alignment = view->alignment,
                        .read = !view->filled && !counted,
                        .counted_bytes = counted ? view->item_bytes : 0,
                        .written = view->written};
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
        loan.counted_bytes = 0;
        loan.written |= other->written;
        loans->list[l] = loans->list[--loans->count];
        l = 0;
    }
    loans->list[loans->count++] = loan;
}

static void loans_assign(const struct loans *loans, struct view *view)
{
    uintptr_t first = view->origin + view_first_byte(view);
    const struct loan *loan = loans->list;
    while (first < loan->first || first >= loan->end)
        loan++;
    view->buffer = loan->buffer;
    loans->job->words[view->start_word] =
        view->item_bytes ? first - loan->first : (first - loan->first) * 8 + view->start % 8;
}

/* Moves the loan's first bytes. */
static cl_int loan_transfer(const struct loans *loans, const struct loan *loan, size_t bytes,
                            bool to_host)
{
    return transfer_run(&(struct transfer){loans->queue, loans->job->context, loans->job->device,
                                           loan->buffer, (char *)loan->first, bytes, to_host},
                        &loans->store->staging);
}

static cl_int loan_open(struct loans *loans, size_t l)
{
    struct loan *loan = &loans->list[l];
    size_t size = loan->end - loan->first;
    cl_int status = CL_SUCCESS;
    if (!loans_are_copies(loans)) {
        /* Intel's CPU runtime copies a read-only array that is not aligned to 128 bytes. */
        cl_mem_flags access =
            loan->written || loans->job->device->is_cpu ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        loan->buffer = driver.clCreateBuffer(loans->job->context, access | CL_MEM_USE_HOST_PTR,
                                             size, (void *)loan->first, &status);
    } else if (!loans->store && !(loans->store = calloc(1, sizeof *loans->store))) {
        status = CL_OUT_OF_HOST_MEMORY;
    } else {
        status = scratch_grow(&loans->store->copies[l], loans->job, size);
        loan->buffer = loans->store->copies[l].buffer;
        if (!status && loan->read)
            status = loan_transfer(loans, loan, size, false);
    }
    if (status)
        return error_set(status, "host: the device cannot take an array of %zu bytes (%d)", size,
                         status);
    return CL_SUCCESS;
}

static cl_int keep_order(const struct loans *loans)
{
    return loans->out_of_order ? clEnqueueBarrierWithWaitList(loans->queue, 0, NULL, NULL)
                               : CL_SUCCESS;
}

cl_int loans_open(struct loans *loans)
{
    struct job *job = loans->job;
    loans->count = 0;
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].host && job->views[v].items)
            loans_cover(loans, &job->views[v]);

    for (size_t l = 0; l < loans->count; l++) {
        cl_int status = loan_open(loans, l);
        if (status)
            return status;
    }
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].host && job->views[v].items)
            loans_assign(loans, &job->views[v]);
    cl_int status = keep_order(loans);
    return status ? error_set(status, "queue: takes no barrier (%d)", status) : status;
}

static cl_int loan_collect(const struct loans *loans, const struct loan *loan)
{
    size_t size = loan->end - loan->first;
    /* Reading a buffer into the memory that it uses is allowed, and makes that memory current. */
    if (!loans_are_copies(loans))
        return clEnqueueReadBuffer(loans->queue, loan->buffer, CL_FALSE, 0, size,
                                   (void *)loan->first, 0, NULL, NULL);
    if (loan->counted_bytes) {
        const struct view *count = loans->job->output_count;
        cl_ulong items = 0;
        memcpy(&items, count->host + count->start, count->item_bytes);
        size = size_min(size, (size_t)items * loan->counted_bytes);
    }
    return size ? loan_transfer(loans, loan, size, true) : CL_SUCCESS;
}

/* The counted ones come last, when their count is back. */
static cl_int loans_collect(const struct loans *loans)
{
    cl_int status = keep_order(loans);
    for (int counted = 0; counted < 2; counted++)
        for (const struct loan *loan = loans->list; loan < loans->list + loans->count; loan++)
            if (!status && loan->written && counted == (loan->counted_bytes != 0))
                status = loan_collect(loans, loan);
    return status;
}

cl_int loans_close(struct loans *loans, cl_int status)
{
    cl_int outcome = status ? status : loans_collect(loans);
    /* The caller's memory must be out of use on return, after a failure too, even of the wait. */
    cl_int finished = clFinish(loans->queue);
    if (finished)
        (void)clFinish(loans->queue);
    outcome = outcome ? outcome : finished;
    if (outcome && !status)
        error_describe("queue: the results could not be collected (%d)", outcome);

    for (size_t l = 0; l < loans->count; l++)
        if (!loans_are_copies(loans) && loans->list[l].buffer)
            driver.clReleaseMemObject(loans->list[l].buffer);
    return outcome;
}
