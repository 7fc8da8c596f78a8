/* The primitives' public functions. */
#include "runtime/primitives/default_queue.h"
#include "runtime/primitives/dispatch.h"
#include "runtime/primitives/lifetime.h"
#include "runtime/primitives/plans/plans.h"
#include "runtime/settings.h"

#include <string.h>

static cl_int blocking_run(cl_command_queue queue, job_plan_fn *plan, const void *desc)
{
    struct request request = {.queue = queue, .plan = plan, .desc = desc, .mode = JOB_BLOCKING};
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
            &(struct request){                                                                     \
                .queue = queue, .plan = plan_untyped_##Name, .desc = desc, .mode = JOB_RESERVING}, \
            scratch_bytes);                                                                        \
    }                                                                                              \
                                                                                                   \
    cl_int cltick##Name(cl_command_queue queue, const desc_type *desc)                             \
    {                                                                                              \
        return blocking_run(queue, plan_untyped_##Name, desc);                                     \
    }

CLTICK_FOR_EACH_PRIMITIVE(DEFINE_PRIMITIVE)

cl_int cltickCheckPrimitive(cl_command_queue queue, const char *name, cl_bool *needs_plain)
{
#define LIST(Name, desc_type) {#Name, plan_untyped_##Name},
    static const struct {
        const char *name;
        job_plan_fn *plan;
    } primitives[] = {CLTICK_FOR_EACH_PRIMITIVE(LIST)};
    size_t p = 0;
    while (p < PRIMITIVE_COUNT && (!name || strcmp(primitives[p].name, name) != 0))
        p++;
    if (p == PRIMITIVE_COUNT)
        return error_set(CL_INVALID_VALUE, "name: must be a primitive's, such as \"Scan\"");
    if (!known_answers[p] || settings_get()->check == SETTINGS_CHECK_NEVER)
        return error_set(CL_INVALID_OPERATION, "%s: %s", name,
                         known_answers[p] ? "CLTICK_CHECK is never" : "has no check of its own");
    return dispatch_check(
        &(struct request){.queue = queue, .plan = primitives[p].plan, .desc = name},
        known_answers[p], needs_plain);
}

cl_int cltickReleaseCaches(cl_context context)
{
    primitives_forget_context(context);
    call_release_finished();
    if (!context)
        default_queue_drop();
    return CL_SUCCESS;
}
