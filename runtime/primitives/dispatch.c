#include "runtime/primitives/dispatch.h"

#include "runtime/driver.h"
#include "runtime/primitives/caches.h"
#include "runtime/primitives/loop_alarm.h"
#include "runtime/primitives/planner.h"
#include "runtime/primitives/warm_up.h"

#include <stdatomic.h>
#include <string.h>

struct dispatch {
    struct queue_cache *cache;
    struct scratch *scratch; /* NULL when the job needs none */
    struct scratch_order order;
    /* The launch that must end before the job may use its scratch; may be NULL. */
    cl_event after;
    /* The events of the launches, if they were needed, and then NULL. */
    cl_event launches[CALL_MAX_STEPS + 1];
    struct call_step steps[CALL_MAX_STEPS];
    struct loop_alarm alarm;
    struct job job;
};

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
    if (!job_scratch_bytes(job))
        return CL_SUCCESS;
    return scratch_take(&dispatch->cache->scratch, job, &dispatch->order, &dispatch->scratch,
                        &dispatch->after);
}

static struct call_copy describe_copy(const struct job_launch *launch, struct scratch *scratch)
{
    const struct view *view = launch->copied;
    size_t start =
        (size_t)(launch->job->arguments[view->start_argument] / (view->item_bytes ? 1 : 8));
    struct call_place ends[2] = {{view->memory.buffer, view_first_byte(view)},
                                 {scratch_use(&scratch->work[view->bound.work]), start}};
    size_t bytes = view_end_byte(view) - view_first_byte(view);
    return (struct call_copy){ends[launch->step.pass], ends[!launch->step.pass],
                              view->packed ? bytes : view->item_bytes,
                              view->packed ? 1 : view->items, view->stride};
}

static cl_int dispatch_bind(void *binder, cl_uint step)
{
    struct dispatch *dispatch = binder;
    const struct job_launch *launch = &dispatch->job.launches[step];
    struct job *job = launch->job;
    struct scratch *scratch = dispatch->scratch;
    if (launch->copied) {
        dispatch->steps[step].copy = describe_copy(launch, scratch);
        return CL_SUCCESS;
    }
    enum status_form form = target_status_form(&job->target);
    job->arguments[ARGUMENT_EPOCH] = job->status_bytes ? ++scratch->epochs[form] : 1;
    job->arguments[ARGUMENT_PASS] = launch->step.pass;
    cl_mem work[JOB_WORK_BUFFERS];
    for (size_t b = 0; b < JOB_WORK_BUFFERS; b++)
        work[b] = job->work.bytes[b] ? scratch_use(&scratch->work[b]) : NULL;
    return job_bind(job, dispatch->steps[step].kernel,
                    job->status_bytes ? scratch_use(&scratch->status[form]) : NULL, work);
}

static cl_int dispatch_find_kernels(struct dispatch *dispatch)
{
    for (size_t s = 0; s < dispatch->job.launch_count; s++) {
        const struct job_launch *launch = &dispatch->job.launches[s];
        const struct job_step *step = &launch->step;
        struct call_step *found = &dispatch->steps[s];
        found->label = step->label;
        found->kernel = launch->copied ? NULL : kernel_set_find(launch->job->kernels, step->kernel);
        found->global_size = step->groups * step->group_size;
        found->local_size = step->group_size;
        if (!found->kernel && !launch->copied)
            return error_set(CL_INVALID_KERNEL_NAME, "%s: the program lacks the kernel %s",
                             launch->job->label, step->kernel);
    }
    return CL_SUCCESS;
}

static cl_int dispatch_watch_loops(struct dispatch *dispatch, const struct request *request)
{
    const struct job *job = &dispatch->job;
    while (job && !job->checks_loops)
        job = job->next;
    if (!job)
        return CL_SUCCESS;
    cl_mem status_buffer = dispatch->scratch->status[STATUS_SPLIT_TAGS].buffer;
    return request->mode == JOB_BLOCKING
               ? loop_alarm_read(&dispatch->alarm, request->queue, status_buffer, NULL)
               : loop_alarm_watch(dispatch->alarm.before, request->queue, status_buffer);
}

static cl_int dispatch_submit(struct dispatch *dispatch, const struct request *request)
{
    const struct job *job = &dispatch->job;
    if (job->changes_nothing && !request->event && !request->wait_count && !request->wait_list)
        return CL_SUCCESS;
    cl_int status = dispatch_find_kernels(dispatch);
    if (!status)
        status = dispatch_take_scratch(dispatch, request);
    if (status)
        return status;
    dispatch->alarm.before = dispatch->scratch ? dispatch->scratch->epochs[STATUS_SPLIT_TAGS] : 0;
    bool needs_events =
        (dispatch->scratch && scratch_needs_events(job, &dispatch->order)) ||
        (request->mode == JOB_BLOCKING && dispatch->order.outlook.risk == CALL_RISK_PRESENT);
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
        .step_count = (cl_uint)job->launch_count,
        .steps = dispatch->steps,
        .bind = dispatch_bind,
        .binder = dispatch,
        .step_events = launches,
    });
    scratch_note_call(&dispatch->cache->scratch, &dispatch->order, dispatch->scratch, launches,
                      !status && request->event ? *request->event : NULL);
    if (!status && (status = dispatch_watch_loops(dispatch, request)) && request->event)
        clReleaseEvent(*request->event);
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
    job_release_parts(&dispatch->job);
    queue_cache_close(dispatch->cache);
    for (const cl_event *launch = dispatch->launches; *launch; launch++)
        driver.clReleaseEvent(*launch);
}

/* On success the cache is locked, and dispatch_close must follow its unlocking. */
static cl_int dispatch_open(struct dispatch *dispatch, const struct request *request)
{
    if (!request->queue)
        return error_set(CL_INVALID_COMMAND_QUEUE, "queue: is NULL");
    if (!request->desc)
        return error_set(CL_INVALID_VALUE, "desc: is NULL");
    dispatch->launches[0] = NULL;
    dispatch->alarm = (struct loop_alarm){0};
    cl_int status = driver_init();
    if (!status)
        status = loop_alarm_take();
    if (!status)
        status = queue_cache_open(request->queue, &dispatch->cache);
    if (status)
        return status;
    mutex_lock(&dispatch->cache->lock);
    status = job_prepare(&dispatch->job, dispatch->cache, request->mode, request->checked,
                         request->plan, request->desc);
    if (status) {
        mutex_unlock(&dispatch->cache->lock);
        dispatch_close(dispatch);
    }
    return status;
}

cl_int dispatch_enqueue(const struct request *request)
{
    struct dispatch dispatch;
    cl_int status = dispatch_open(&dispatch, request);
    if (status)
        return status;
    status = dispatch_submit(&dispatch, request);
    mutex_unlock(&dispatch.cache->lock);
    dispatch_close(&dispatch);
    return status;
}

/* Stage, enqueue, wait, collect. The queue may be waiting for something that another thread does
 * after a call of its own, so only enqueueing is done locked. */
cl_int dispatch_run(const struct request *request)
{
    struct dispatch dispatch;
    cl_int status = dispatch_open(&dispatch, request);
    if (status)
        return status;
    struct queue_cache *cache = dispatch.cache;
    mutex_unlock(&cache->lock);

    struct host_arrays arrays;
    arrays.queue = request->queue;
    arrays.out_of_order = is_out_of_order(cache);
    arrays.job = &dispatch.job;
    arrays.store = atomic_exchange(&cache->host_store, NULL);
    status = host_arrays_stage(&arrays);
    if (!status) {
        mutex_lock(&cache->lock);
        status = dispatch_submit(&dispatch, request);
        mutex_unlock(&cache->lock);
    }
    status = host_arrays_finish(&arrays, status ? status : dispatch_wait(&dispatch));
    host_store_destroy(atomic_exchange(&cache->host_store, arrays.store));
    dispatch_close(&dispatch);
    return status ? status : loop_alarm_status(&dispatch.alarm);
}

cl_int dispatch_reserve(const struct request *request, size_t *scratch_bytes)
{
    struct dispatch dispatch;
    cl_int status = dispatch_open(&dispatch, request);
    if (status)
        return status;
    status = dispatch_take_scratch(&dispatch, request);
    if (!status)
        status = warm_up(&dispatch.job, dispatch.scratch);
    if (!status && scratch_bytes)
        *scratch_bytes = job_scratch_bytes(&dispatch.job);
    mutex_unlock(&dispatch.cache->lock);
    dispatch_close(&dispatch);
    return status;
}

static void plan_nothing(struct job *job, const void *name)
{
    job->label = name;
}

cl_int dispatch_check(const struct request *request, job_check_fn *check, cl_bool *needs_plain)
{
    struct dispatch dispatch;
    cl_int status = dispatch_open(
        &dispatch,
        &(struct request){.queue = request->queue, .plan = plan_nothing, .desc = request->desc});
    if (status)
        return status;
    struct job *job = &dispatch.job;
    job->plan = request->plan;
    enum verdict verdict = check(job);
    if (needs_plain)
        *needs_plain = verdict == VERDICT_WRONG;
    job->target.rolls_loops = true;
    verdict = verdict == VERDICT_WRONG ? check(job) : verdict;
    if (verdict == VERDICT_WRONG)
        job_refuse_driver(job);
    else if (verdict != VERDICT_RIGHT)
        job_fail(job, CL_OUT_OF_RESOURCES, "%s: the device is busy, or could not run the check",
                 job->label);
    mutex_unlock(&dispatch.cache->lock);
    dispatch_close(&dispatch);
    return job->status;
}
