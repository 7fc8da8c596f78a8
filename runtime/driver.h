/* The way down: the next layer, the loader or the driver. The runtime calls OpenCL through this
 * table, so that its own calls do not come back in through a door. Only a blocking call's default
 * queue, transfers and waits use the exports, so that recordings show them. */
#ifndef CLTICK_RUNTIME_DRIVER_H
#define CLTICK_RUNTIME_DRIVER_H

#include "runtime/internal.h"

#include <CL/cl_icd.h>
#include <stdbool.h>
#include <string.h>

/* To be cast back to its own type. */
typedef void (*any_function)(void);

/* An entry of a dispatch table, by its offset. */
static inline any_function dispatch_get(const cl_icd_dispatch *table, size_t offset)
{
    any_function function = NULL;
    memcpy(&function, (const char *)table + offset, sizeof function);
    return function;
}

static inline void dispatch_set(cl_icd_dispatch *table, size_t offset, any_function function)
{
    memcpy((char *)table + offset, &function, sizeof function);
}

/* Valid after driver_init, which is cheap and may be called any number of times. An entry newer
 * than OpenCL 1.2 may be NULL. */
extern INTERNAL cl_icd_dispatch driver;

/* Fails, with a message, when there is no loader to call. */
cl_int driver_init(void);

/* The entry points of the program's loader, else of the system's, or NULL when there is neither. */
const cl_icd_dispatch *driver_loader(void);

/* Makes the first `count` entries of a layer's target the way down, unless there already is one. */
void driver_adopt(const cl_icd_dispatch *target, size_t count);

/* The way down for making a context. A process may have two loaders. Either passes on calls with
 * the other's objects, but refuses to make a context on a platform that it does not list. */
const cl_icd_dispatch *driver_for_context(const cl_context_properties *properties);

/* A context of cltick's own, for one device. `status` may be NULL. */
cl_context driver_create_context(cl_platform_id platform, cl_device_id device, cl_int *status);

/* NULL if the context is not valid, or memory has run out. */
cl_device_id driver_first_device(cl_context context);

/* NULL if the platform is NULL or lacks the function. */
any_function driver_extension(cl_platform_id platform, const char *name);

/* Asks for CL_EVENT_COMMAND_EXECUTION_STATUS. */
static inline cl_int driver_event_progress(cl_event event, cl_int *progress)
{
    return driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *progress,
                                 progress, NULL);
}

/* The caller frees it. Empty if the driver does not say, and NULL when memory has run out. */
char *driver_kernel_name(cl_kernel kernel);

#endif
