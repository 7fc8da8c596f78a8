/* Stands in for the CUDA toolkit's ICD loader, which ignores layers: it passes each call straight
 * to PoCL. It has only the functions that opens_loader.c uses. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <dlfcn.h>

#define DRIVER_OF(handle) (*(const cl_icd_dispatch *const *)(handle))

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    void *driver = dlopen("libpocl.so.2", RTLD_NOW | RTLD_LOCAL);
    if (!driver)
        return CL_PLATFORM_NOT_FOUND_KHR;
    void *(*look_up)(const char *) =
        __extension__(void *(*)(const char *)) dlsym(driver, "clGetExtensionFunctionAddress");
    return (__extension__(clIcdGetPlatformIDsKHR_fn)
                look_up("clIcdGetPlatformIDsKHR"))(num_entries, platforms, num_platforms);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    return DRIVER_OF(platform)->clGetDeviceIDs(platform, device_type, num_entries, devices,
                                               num_devices);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *pfn_notify)(const char *, const void *, size_t,
                                                         void *),
                           void *user_data, cl_int *errcode_ret)
{
    return DRIVER_OF(devices[0])
        ->clCreateContext(properties, num_devices, devices, pfn_notify, user_data, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    return DRIVER_OF(context)->clCreateCommandQueue(context, device, properties, errcode_ret);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event)
{
    return DRIVER_OF(command_queue)
        ->clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list,
                                      event);
}

cl_int clFinish(cl_command_queue command_queue)
{
    return DRIVER_OF(command_queue)->clFinish(command_queue);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue)
{
    return DRIVER_OF(command_queue)->clReleaseCommandQueue(command_queue);
}

cl_int clReleaseContext(cl_context context)
{
    return DRIVER_OF(context)->clReleaseContext(context);
}
