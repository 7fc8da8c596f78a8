/* What the two doors share, and how the link door's exports find their way. */
#ifndef CLTICK_ICD_DOOR_H
#define CLTICK_ICD_DOOR_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "runtime/driver.h"
#include "runtime/time/callback.h"

#include <cltick.h>
#include <stdatomic.h>

#define EXPORT __attribute__((visibility("default")))

/* OpenCL's headers give the types of callbacks no names. */
typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *context_destructor)(cl_context, void *);
typedef void(CL_CALLBACK *memory_destructor)(cl_mem, void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);
typedef void(CL_CALLBACK *svm_deleter)(cl_command_queue, cl_uint, void *[], void *);

/* Set once a loader has started this library as a layer. */
extern atomic_bool door_is_layer;

/* The door that the hooks are behind. */
cltick_door door_in_use(void);

/* Of several copies of this library in a process, the first loaded does the work of all. Gives its
 * function of that name, or NULL if it is this copy. No copy is ever unloaded. */
any_function door_find_in_first_copy(const char *name);

/* Where a door leads for the function at `offset` in a dispatch table: to its hook, or without one
 * to the driver, and through a timer while recording. NULL if the driver lacks the function. */
any_function door_destination(size_t offset, any_function hook);

/* The same for an export, which leads to the loader instead if the call will meet the hooks there
 * as a layer. Once that is certain, it is also stored in `route`. */
any_function door_route_export(size_t offset, any_function hook, _Atomic any_function *route);

/* Defines the link door's export of `name`: a bare jump, to a place that its first call works out.
 * It gives `failure` if there is no such place. */
#define ROUTE(result, name, hook, parameters, arguments, failure)                                  \
    static result first_##name parameters;                                                         \
    static _Atomic any_function route_##name = (any_function)first_##name;                         \
    static result first_##name parameters                                                          \
    {                                                                                              \
        any_function to = door_route_export(offsetof(cl_icd_dispatch, name), (any_function)(hook), \
                                            &route_##name);                                        \
        if (!to)                                                                                   \
            return failure;                                                                        \
        return ((__typeof__(name) *)to)arguments;                                                  \
    }                                                                                              \
    EXPORT result name parameters                                                                  \
    {                                                                                              \
        any_function to = atomic_load_explicit(&route_##name, memory_order_acquire);               \
        return ((__typeof__(name) *)to)arguments;                                                  \
    }
#define FAILURE_OF(result) _Generic((result)0, cl_int : CL_INVALID_OPERATION, default : NULL)

#endif
