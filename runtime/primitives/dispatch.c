#include "runtime/primitives/dispatch.h"

#include "runtime/driver.h"
#include "runtime/primitives/caches.h"
#include "runtime/primitives/rehearsal.h"

#include <string.h>

struct dispatch {
    struct queue_cache *cache;
    const struct kernel_set *kernels;
    struct scratch *scratch; /* NULL when the job needs none */
    struct scratch_order order;
    /* The launch that must end before the job may use its scratch; may be NULL. */
    cl_event after;
    /* The events of the launches, if they were needed, and then NULL. */
    cl_event launches[CALL_MAX_STEPS + 1];
    struct call_step steps[CALL_MAX_STEPS];
    struct job job;
};

/* A driver may find that a kernel needs more than planned. Tightens the job's limits if so. */
static bool job_must_shrink(struct job *job, const struct kernel_set *kernels)
{
    size_t group = 1;
    for (size_t s = 0; s < job->step_count; s++)
        group = size_max(group, job->steps[s].group_size);
    if (group > kernels->max_group)
        job->max_group = size_min(job->max_group / 2, power_of_two_at_most(kernels->max_group));
    else if (kernels->local_bytes > job->device->local_bytes)
        job->local_bytes /= 2;
    else
        return false;
    return true;
}

static cl_int dispatch_plan(struct dispatch *dispatch, const struct request *request)
{
    struct job *job = &dispatch->job;
    job->device = &dispatch->cache->device;
    job->context = dispatch->cache->context;
    job->blocking = request->blocking;
    job->max_group = job->device->max_group;
    job->local_bytes = job->device->local_bytes;
    do {
        if (!job->max_group || !job->local_bytes)
            return error_set(CL_OUT_OF_RESOURCES,
                             "%s: the kernels fit neither the device's work-groups nor its local "
                             "memory",
                             job->label);
        cl_int status = job_plan(job, request->plan, request->desc);
        if (!status)
            status = queue_cache_kernels(dispatch->cache, job, &dispatch->kernels);
        if (status)
            return status;
    } while (job_must_shrink(job, dispatch->kernels));
    return CL_SUCCESS;
}

static bool is_out_of_order(const struct queue_cache *cache)
{
    return cache->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

/* The slot is the job's only while the cache stays locked. */
static cl_int dispatch_take_scratch(struct dispatch *dispatch, const struct request *request)
{
    const struct job *job = &dispatch->job;
    dispatch->order =
        (struct scratch_order){is_out_of_order(dispatch->cache), call_outlook(request->queue),
                               request->wait_count, request->wait_list};
    dispatch->scratch = NULL;
    dispatch->after = NULL;
    if (!job->status_bytes && !job->work_bytes)
        return CL_SUCCESS;
    return scratch_take(&dispatch->cache->scratch, job, &dispatch->order, &dispatch->scratch,
                        &dispatch->after);
}

static cl_int dispatch_bind(void *binder, cl_uint step)
{
    struct dispatch *dispatch = binder;
    struct job *job = &dispatch->job;
    struct scratch *scratch = dispatch->scratch;
    job->words[WORD_EPOCH] = scratch ? ++scratch->epoch : 1;
    job->words[WORD_PASS] = job->steps[step].pass;
    return job_bind(job, dispatch->steps[step].kernel,
                    scratch && job->status_bytes ? scratch_use(&scratch->status) : NULL,
                    scratch && job->work_bytes ? scratch_use(&scratch->work) : NULL);
}

static cl_int dispatch_submit(struct dispatch *dispatch, const struct request *request)
{
    const struct job *job = &dispatch->job;
    if (job->changes_nothing && !request->event && !request->wait_count && !request->wait_list)
        return CL_SUCCESS;
    cl_int status = dispatch_take_scratch(dispatch, request);
    if (status)
        return status;
    for (size_t s = 0; s < job->step_count; s++) {
        const struct job_step *step = &job->steps[s];
        dispatch->steps[s] = (struct call_step){
            .label = step->label,
            .kernel = kernel_set_find(dispatch->kernels, step->kernel),
            .global_size = step->groups * step->group_size,
            .local_size = step->group_size,
        };
        if (!dispatch->steps[s].kernel)
            return error_set(CL_INVALID_KERNEL_NAME, "%s: the program lacks the kernel %s",
                             job->label, step->kernel);
    }
    bool needs_events = (dispatch->scratch && scratch_needs_events(job, &dispatch->order)) ||
                        (request->blocking && dispatch->order.outlook.risk == CALL_RISK_PRESENT);
    cl_event *launches =
        needs_events ? memset(dispatch->launches, 0, sizeof dispatch->launches) : NULL;
    status = call_submit(&(struct call){
        .queue = request->queue,
        .queue_properties = dispatch->cache->properties,
        .label = job->label,
        .wait_count = request->wait_count,
        .wait_list = request->wait_list,
        .event = request->event,
        .after = dispatch->after,
        .step_count = (cl_uint)job->step_count,
        .steps = dispatch->steps,
        .bind = dispatch_bind,
        .binder = dispatch,
        .step_events = launches,
    });
    scratch_note_call(&dispatch->cache->scratch, &dispatch->order, dispatch->scratch, launches,
                      !status && request->event ? *request->event : NULL);
    return status;
}

static cl_int dispatch_wait(const struct dispatch *dispatch)
{
    cl_int status = CL_SUCCESS;
    for (const cl_event *launch = dispatch->launches; *launch && !status; launch++)
        status = call_wait(*launch);
    return status ? error_set(status, "queue: the call's kernels failed or were cancelled (%d)",
                              status)
                  : status;
}

static void dispatch_close(struct dispatch *dispatch)
{
    queue_cache_close(dispatch->cache);
    for (const cl_event *launch = dispatch->launches; *launch; launch++)
        driver.clReleaseEvent(*launch);
}

/* On success, dispatch_close must follow. */
static cl_int dispatch_prepare(struct dispatch *dispatch, const struct request *request)
{
    if (!request->queue)
        return error_set(CL_INVALID_COMMAND_QUEUE, "queue: is NULL");
    if (!request->desc)
        return error_set(CL_INVALID_VALUE, "desc: is NULL");
    dispatch->launches[0] = NULL;
    cl_int status = driver_init();
    if (!status)
        status = queue_cache_open(request->queue, &dispatch->cache);
    if (status)
        return status;
    status = dispatch_plan(dispatch, request);
    if (status)
        queue_cache_close(dispatch->cache);
    return status;
}

cl_int dispatch_enqueue(const struct request *request)
{
    struct dispatch dispatch;
    cl_int status = dispatch_prepare(&dispatch, request);
    if (status)
        return status;
    status = dispatch_submit(&dispatch, request);
    dispatch_close(&dispatch);
    return status;
}

cl_int dispatch_run(const struct request *request)
{
    struct dispatch dispatch;
    cl_int status = dispatch_prepare(&dispatch, request);
    if (status)
        return status;
    struct queue_cache *cache = dispatch.cache;
    struct loans loans;
    loans.queue = request->queue;
    loans.out_of_order = is_out_of_order(cache);
    loans.job = &dispatch.job;
    loans.store = cache->loan_store;
    cache->loan_store = NULL;

    /* The queue may be waiting for something that another thread does after a call of its own, so
     * whatever waits for it is done unlocked. */
    pthread_mutex_unlock(&cache->lock);
    status = loans_open(&loans);
    pthread_mutex_lock(&cache->lock);
    if (!status)
        status = dispatch_submit(&dispatch, request);
    pthread_mutex_unlock(&cache->lock);
    status = loans_close(&loans, status ? status : dispatch_wait(&dispatch));
    pthread_mutex_lock(&cache->lock);

    if (cache->loan_store)
        loan_store_destroy(loans.store);
    else
        cache->loan_store = loans.store;
    dispatch_close(&dispatch);
    return status;
}

cl_int dispatch_reserve(const struct request *request, size_t *scratch_bytes)
{
    struct dispatch dispatch;
    cl_int status = dispatch_prepare(&dispatch, request);
    if (status)
        return status;
    status = dispatch_take_scratch(&dispatch, request);
    if (!status)
        status = rehearse(&dispatch.job, dispatch.kernels, dispatch.scratch);
    if (!status && scratch_bytes)
        *scratch_bytes = dispatch.job.status_bytes + dispatch.job.work_bytes;
    dispatch_close(&dispatch);
    return status;
}
