/* Transfers and waits go through the library's own door, so that recordings show them. */
#include "runtime/primitives/loans.h"

#include "runtime/driver.h"

#include <string.h>

static void loans_cover(struct loans *loans, const struct view *view)
{
    bool counted = view->counted && loans->output_count && loans->output_count->host;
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

static void loans_assign(const struct loans *loans, struct job *job, struct view *view)
{
    uintptr_t first = view->origin + view_first_byte(view);
    const struct loan *loan = loans->list;
    while (first < loan->first || first >= loan->end)
        loan++;
    view->buffer = loan->memory.buffer;
    job->words[view->start_word] =
        view->item_bytes ? first - loan->first : (first - loan->first) * 8 + view->start % 8;
}

static cl_int loan_open(const struct loans *loans, struct loan *loan, const struct job *job,
                        struct scratch_buffer *spare)
{
    size_t size = loan->end - loan->first;
    cl_int status = CL_SUCCESS;
    if (loans->in_place) {
        cl_mem_flags access = loan->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        loan->memory.buffer = driver.clCreateBuffer(job->context, access | CL_MEM_USE_HOST_PTR,
                                                    size, (void *)loan->first, &status);
    } else {
        loan->memory = *spare;
        *spare = (struct scratch_buffer){0};
        status = scratch_grow(&loan->memory, job, size);
        if (!status && loan->read)
            status = clEnqueueWriteBuffer(loans->queue, loan->memory.buffer, CL_FALSE, 0, size,
                                          (const void *)loan->first, 0, NULL, NULL);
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

cl_int loans_open(struct loans *loans, struct job *job, struct scratch_buffer *spares)
{
    loans->in_place = job->device->kernel_class == CLASS_CPU;
    loans->output_count = loans->in_place ? NULL : job->output_count;
    loans->count = 0;
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].host && job->views[v].items)
            loans_cover(loans, &job->views[v]);

    for (size_t l = 0; l < loans->count; l++) {
        cl_int status = loan_open(loans, &loans->list[l], job, &spares[l]);
        if (status)
            return status;
    }
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].host && job->views[v].items)
            loans_assign(loans, job, &job->views[v]);
    cl_int status = keep_order(loans);
    return status ? error_set(status, "queue: takes no barrier (%d)", status) : status;
}

/* Brings back the loans that are counted, or those that are not. Reading a buffer into the memory
 * that it uses is allowed, and makes that memory current. */
static cl_int loans_collect(const struct loans *loans, bool counted, cl_int status)
{
    for (size_t l = 0; l < loans->count && !status; l++) {
        const struct loan *loan = &loans->list[l];
        if (!loan->written || counted != (loan->counted_bytes != 0))
            continue;
        size_t size = loan->end - loan->first;
        if (counted) {
            const struct view *count = loans->output_count;
            cl_ulong items = 0;
            memcpy(&items, count->host + count->start, count->item_bytes);
            size = size_min(size, (size_t)items * loan->counted_bytes);
        }
        if (size)
            status = clEnqueueReadBuffer(loans->queue, loan->memory.buffer, CL_FALSE, 0, size,
                                         (void *)loan->first, 0, NULL, NULL);
    }
    /* The caller's memory must be out of use on return, after a failure too, even of the wait. */
    cl_int finished = clFinish(loans->queue);
    if (finished)
        (void)clFinish(loans->queue);
    return status ? status : finished;
}

cl_int loans_settle(const struct loans *loans, cl_int status)
{
    cl_int outcome = loans_collect(loans, false, status ? status : keep_order(loans));
    if (loans->output_count && !outcome)
        outcome = loans_collect(loans, true, outcome);
    if (outcome && !status)
        error_describe("queue: the results could not be collected (%d)", outcome);
    return outcome;
}

void loans_close(struct loans *loans, struct scratch_buffer *spares)
{
    for (size_t l = 0; l < loans->count; l++) {
        if (!loans->in_place && !spares[l].buffer)
            spares[l] = loans->list[l].memory;
        else
            scratch_release(&loans->list[l].memory);
    }
}
