/* The primitives' public functions. */
#include "runtime/primitives/caches.h"
#include "runtime/primitives/default_queue.h"
#include "runtime/primitives/dispatch.h"
#include "runtime/primitives/plans/plans.h"

static cl_int blocking_run(cl_command_queue queue, job_plan_fn *plan, const void *desc)
{
    struct request request = {.queue = queue, .plan = plan, .desc = desc, .blocking = true};
    if (queue)
        return dispatch_run(&request);
    struct default_queue held;
    cl_int status = default_queue_acquire(&held);
    if (status)
        return status;
    request.queue = held.queue;
    status = dispatch_run(&request);
    default_queue_release(held);
    return status;
}

#define DEFINE_PRIMITIVE(Name, desc_type)                                                          \
    cl_int cltickEnqueue##Name(cl_command_queue queue, const desc_type *desc,                      \
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,   \
                               cl_event *event)                                                    \
    {                                                                                              \
        return dispatch_enqueue(&(struct request){.queue = queue,                                  \
                                                  .plan = plan_untyped_##Name,                     \
                                                  .desc = desc,                                    \
                                                  .wait_count = num_events_in_wait_list,           \
                                                  .wait_list = event_wait_list,                    \
                                                  .event = event});                                \
    }                                                                                              \
                                                                                                   \
    cl_int cltickReserve##Name(cl_command_queue queue, const desc_type *desc,                      \
                               size_t *scratch_bytes)                                              \
    {                                                                                              \
        return dispatch_reserve(                                                                   \
            &(struct request){.queue = queue, .plan = plan_untyped_##Name, .desc = desc},          \
            scratch_bytes);                                                                        \
    }                                                                                              \
                                                                                                   \
    cl_int cltick##Name(cl_command_queue queue, const desc_type *desc)                             \
    {                                                                                              \
        return blocking_run(queue, plan_untyped_##Name, desc);                                     \
    }

CLTICK_FOR_EACH_PRIMITIVE(DEFINE_PRIMITIVE)

cl_int cltickReleaseCaches(cl_context context)
{
    caches_release(context);
    call_release_finished();
    if (!context)
        default_queue_drop();
    return CL_SUCCESS;
}
