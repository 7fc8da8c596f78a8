/* The program's contexts, whose caches must not outlive them. */
#include "icd/hooks.h"
#include "runtime/event/context.h"
#include "runtime/primitives/lifetime.h"

static cl_context track(cl_context context, cl_int *errcode_ret)
{
    if (!context || context_track(context, HELD_BY_PROGRAM))
        return context;
    driver.clReleaseContext(context);
    report(errcode_ret, CL_OUT_OF_HOST_MEMORY);
    return NULL;
}

HOOK(cl_context, clCreateContext,
     (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
      context_callback notify, void *user_data, cl_int *errcode_ret),
     (properties, count, devices, notify, user_data, errcode_ret))
{
    const cl_icd_dispatch *below = driver_for_context(properties);
    return track(below->clCreateContext(properties, count, devices, notify, user_data, errcode_ret),
                 errcode_ret);
}

HOOK(cl_context, clCreateContextFromType,
     (const cl_context_properties *properties, cl_device_type type, context_callback notify,
      void *user_data, cl_int *errcode_ret),
     (properties, type, notify, user_data, errcode_ret))
{
    const cl_icd_dispatch *below = driver_for_context(properties);
    return track(below->clCreateContextFromType(properties, type, notify, user_data, errcode_ret),
                 errcode_ret);
}

HOOK(cl_int, clRetainContext, (cl_context context), (context))
{
    cl_int status = driver.clRetainContext(context);
    if (status == CL_SUCCESS)
        context_retain(context);
    return status;
}

HOOK(cl_int, clReleaseContext, (cl_context context), (context))
{
    if (context_release(context, HELD_BY_PROGRAM))
        primitives_forget_context(context);
    return driver.clReleaseContext(context);
}
