/* Waits and maps go through the library's own door, so that recordings show them. */
#include "runtime/primitives/blocking.h"

#include "runtime/driver.h"
#include "runtime/primitives/default_queue.h"
#include "runtime/primitives/dispatch.h"

/* A stretch of host memory under one buffer. Arrays that share bytes share a loan, because buffers
 * over overlapping memory are undefined. */
struct loan {
    uintptr_t first, end;
    size_t alignment;
    bool written;
    cl_mem buffer;
};

struct lender {
    size_t count;
    struct loan loans[JOB_MAX_VIEWS];
};

static void lender_cover(struct lender *lender, const struct view *view)
{
    struct loan loan = {.first = view->origin + view_first_byte(view),
                        .end = view->origin + view_end_byte(view),
                        .alignment = view->alignment,
                        .written = view->written};
    for (size_t l = 0; l < lender->count;) {
        const struct loan *other = &lender->loans[l];
        if (other->first >= loan.end || loan.first >= other->end) {
            l++;
            continue;
        }
        /* Each array must be as aligned within the buffer as it is in memory. */
        loan.alignment = size_max(loan.alignment, other->alignment);
        loan.first = size_min(loan.first, other->first) / loan.alignment * loan.alignment;
        loan.end = size_max(loan.end, other->end);
        loan.written |= other->written;
        lender->loans[l] = lender->loans[--lender->count];
        l = 0;
    }
    lender->loans[lender->count++] = loan;
}

static void lender_assign(const struct lender *lender, struct job *job, struct view *view)
{
    uintptr_t first = view->origin + view_first_byte(view);
    const struct loan *loan = lender->loans;
    while (first < loan->first || first >= loan->end)
        loan++;
    view->buffer = loan->buffer;
    job->words[view->start_word] =
        view->item_bytes ? first - loan->first : (first - loan->first) * 8 + view->start % 8;
}

static cl_int lend_buffers(void *data, struct job *job)
{
    struct lender *lender = data;
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].host && job->views[v].items)
            lender_cover(lender, &job->views[v]);

    for (struct loan *loan = lender->loans; loan < lender->loans + lender->count; loan++) {
        cl_int status = CL_SUCCESS;
        cl_mem_flags access = loan->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        loan->buffer = driver.clCreateBuffer(job->context, access | CL_MEM_USE_HOST_PTR,
                                             loan->end - loan->first, (void *)loan->first, &status);
        if (status)
            return error_set(status, "host: the device cannot take an array of %zu bytes (%d)",
                             (size_t)(loan->end - loan->first), status);
    }
    for (size_t v = 0; v < job->view_count; v++)
        if (job->views[v].host && job->views[v].items)
            lender_assign(lender, job, &job->views[v]);
    return CL_SUCCESS;
}

/* Mapping is what makes a buffer's host memory current. */
static cl_int loan_collect(const struct loan *loan, cl_command_queue queue)
{
    cl_int status = CL_SUCCESS;
    void *mapped = clEnqueueMapBuffer(queue, loan->buffer, CL_TRUE, CL_MAP_READ, 0,
                                      loan->end - loan->first, 0, NULL, NULL, &status);
    return status ? status : clEnqueueUnmapMemObject(queue, loan->buffer, mapped, 0, NULL, NULL);
}

static cl_int run_on(cl_command_queue queue, job_plan_fn *plan, const void *desc)
{
    struct lender lender;
    lender.count = 0;
    cl_int status = dispatch_enqueue(&(struct request){.queue = queue,
                                                       .plan = plan,
                                                       .desc = desc,
                                                       .lend_buffers = lend_buffers,
                                                       .lender = &lender});
    if (!status) {
        /* No event is asked for, which a queue that no door saw could not time. */
        status = clFinish(queue);
        for (size_t l = 0; l < lender.count && !status; l++)
            if (lender.loans[l].written)
                status = loan_collect(&lender.loans[l], queue);
        if (status)
            error_describe("queue: the results could not be collected (%d)", status);
    }
    /* The caller's memory must be out of use on return, after a failure too. */
    if (lender.count)
        clFinish(queue);
    for (size_t l = 0; l < lender.count; l++)
        if (lender.loans[l].buffer)
            driver.clReleaseMemObject(lender.loans[l].buffer);
    return status;
}

cl_int blocking_run(cl_command_queue queue, job_plan_fn *plan, const void *desc)
{
    if (queue)
        return run_on(queue, plan, desc);
    cl_int status = default_queue_acquire(&queue);
    if (status)
        return status;
    status = run_on(queue, plan, desc);
    default_queue_release(queue);
    return status;
}
