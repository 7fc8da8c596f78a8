/* The OpenCL entry points that cltick hooks. */
#ifndef CLTICK_ICD_HOOKS_H
#define CLTICK_ICD_HOOKS_H

#include "icd/door.h"

#include <string.h>

/* clang-format off */
#define FOR_EACH_HOOK(X) \
    /* platform.c */ \
    X(clGetPlatformInfo) X(clGetDeviceInfo) X(clGetDeviceAndHostTimer) X(clGetHostTimer) \
    /* lookup.c */ \
    X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform) \
    /* contexts.c */ \
    X(clCreateContext) X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) \
    /* queues.c */ \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) \
    X(clReleaseCommandQueue) X(clGetCommandQueueInfo) X(clSetCommandQueueProperty) \
    /* events.c */ \
    X(clGetEventProfilingInfo) X(clGetEventInfo) \
    X(clRetainEvent) X(clReleaseEvent) X(clSetEventCallback) \
    X(clCreateUserEvent) X(clSetUserEventStatus) X(clFlush) X(clFinish) X(clWaitForEvents) \
    /* programs.c */ \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
    X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) X(clReleaseKernel) \
    /* enqueue_control.c */ \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clEnqueueMarker) \
    X(clEnqueueBarrier) X(clEnqueueWaitForEvents) \
    /* enqueue_buffer.c */ \
    X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) \
    X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) \
    X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) \
    X(clEnqueueSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) \
    X(clEnqueueSVMUnmap) X(clEnqueueSVMMigrateMem) \
    /* enqueue_image.c */ \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMapImage) \
    X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects) \
    X(clEnqueueAcquireEGLObjectsKHR) X(clEnqueueReleaseEGLObjectsKHR)
/* clang-format on */

#define DECLARE_HOOK(name) __typeof__(name) hook_##name;
FOR_EACH_HOOK(DECLARE_HOOK)
#undef DECLARE_HOOK

/* Defines the export of `name`, and begins the definition of its hook. */
#define HOOK(result, name, parameters, arguments)                                                  \
    ROUTE(result, name, hook_##name, parameters, arguments, FAILURE_OF(result))                    \
    result hook_##name parameters

/* Stores a status where the program asked for it, if it did. */
static inline void report(cl_int *errcode_ret, cl_int status)
{
    if (errcode_ret)
        *errcode_ret = status;
}

/* Answers a clGet*Info query with `size` bytes. */
static inline cl_int answer(const void *data, size_t size, size_t capacity, void *value,
                            size_t *size_ret)
{
    if (value && capacity < size)
        return CL_INVALID_VALUE;
    if (value && size)
        memcpy(value, data, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

#endif
