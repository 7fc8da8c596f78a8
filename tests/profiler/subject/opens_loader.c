/* A program that is not linked to OpenCL: it opens the loader that its argument names, and enqueues
 * three markers. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

#define CALL(name) (__extension__(__typeof__(name) *) dlsym(loader, #name))

int main(int argc, char **argv)
{
    void *loader = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (!loader || CALL(clGetPlatformIDs)(1, &platform, NULL) != CL_SUCCESS ||
        CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return EXIT_FAILURE;
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < 3; i++)
        status |= CALL(clEnqueueMarkerWithWaitList)(queue, 0, NULL, NULL);
    status |= CALL(clFinish)(queue);
    status |= CALL(clReleaseCommandQueue)(queue);
    status |= CALL(clReleaseContext)(context);
    return status == CL_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
