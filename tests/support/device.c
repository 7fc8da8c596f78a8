#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/support/harness.h"

enum { MAX_PLATFORMS = 16 };

cl_device_id harness_device(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    ck_assert_cl(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    cl_device_id device = NULL;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && !device; i++)
        (void)clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    ck_assert_msg(device, "no OpenCL device");
    return device;
}

cl_context harness_context(void)
{
    cl_device_id device = harness_device();
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    ck_assert_cl(status);
    return context;
}

cl_command_queue harness_queue(cl_context context, cl_command_queue_properties properties)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(context, harness_device(), properties, &status);
    ck_assert_cl(status);
    return queue;
}
