/* How a hooked enqueue describes its command and hands it to the submit path. */
#ifndef CLTICK_ICD_ENQUEUE_H
#define CLTICK_ICD_ENQUEUE_H

#include "icd/hooks.h"
#include "runtime/event/submit.h"

/* What every enqueue ends in, as parameters and as arguments. */
#define WAITS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define WAITS_ON wait_count, wait_list, event

/* Gives the status of `call`, an enqueue on the queue whose state is `state`. It first sets the
 * caller's `blocking` and WAITS_ON to what the submit path wants. The last arguments describe the
 * command: its type, and other fields of struct recorder_command. */
#define SUBMIT(state, label, call, command_type, ...)                                              \
    __extension__({                                                                                \
        struct queue *submit_queue = (state);                                                      \
        enum interception interception = queue_interception(submit_queue);                         \
        cl_int submitted;                                                                          \
        if (interception == INTERCEPT_NONE) {                                                      \
            submitted = call;                                                                      \
        } else if (interception == INTERCEPT_EVENTS && !event) {                                   \
            activity_enter(&submit_queue->enqueues);                                               \
            submitted = call;                                                                      \
            activity_leave(&submit_queue->enqueues);                                               \
        } else {                                                                                   \
            struct command command;                                                                \
            command.what = (struct recorder_command){.type = (command_type),                       \
                                                     .blocking = blocking != CL_FALSE,             \
                                                     .wants_event = event != NULL,                 \
                                                     .wait_count = wait_count,                     \
                                                     .wait_list = wait_list,                       \
                                                     __VA_ARGS__};                                 \
            command.name = (label);                                                                \
            command.kind = class_of_type(command_type);                                            \
            command.event = event;                                                                 \
            submitted = command_begin(&command, submit_queue);                                     \
            if (submitted == CL_SUCCESS) {                                                         \
                wait_count = command.launch.wait_count;                                            \
                wait_list = command.launch.wait_list;                                              \
                event = command.launch.event;                                                      \
                blocking = command.launch.blocking;                                                \
                submitted = command_end(&command, call);                                           \
            }                                                                                      \
        }                                                                                          \
        submitted;                                                                                 \
    })

/* Defines the export and the hook of an enqueue whose first parameter is `queue`. */
#define BLOCKING_ENQUEUE(name, parameters, arguments, ...)                                         \
    HOOK(cl_int, name, parameters, arguments)                                                      \
    {                                                                                              \
        return SUBMIT(queue_find(queue), #name, driver.name arguments, __VA_ARGS__);               \
    }

/* The same for one that has no parameter `blocking`. */
#define ENQUEUE(name, parameters, arguments, ...)                                                  \
    HOOK(cl_int, name, parameters, arguments)                                                      \
    {                                                                                              \
        NEVER_BLOCKS;                                                                              \
        return SUBMIT(queue_find(queue), #name, driver.name arguments, __VA_ARGS__);               \
    }
#define NEVER_BLOCKS __attribute__((unused)) cl_bool blocking = CL_FALSE

static inline size_t region_volume(const size_t *region)
{
    return region ? region[0] * region[1] * region[2] : 0;
}

static inline void *mapping_result(void *mapped, cl_int status, cl_int *errcode_ret)
{
    report(errcode_ret, status);
    return status == CL_SUCCESS ? mapped : NULL;
}

#endif
