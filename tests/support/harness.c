#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>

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

size_t harness_setting(const char *name, size_t fallback)
{
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 0) : fallback;
}

void harness_note_skip(const char *what, const char *why)
{
    printf("SKIPPED %s: %s\n", what, why);
    (void)fflush(stdout);
}

int harness_run(Suite *suite)
{
    return harness_run_all(srunner_create(suite));
}

int harness_run_all(SRunner *runner)
{
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    int run = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed == 0 && run > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
