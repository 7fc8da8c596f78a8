/* The entries of the dispatch table that are looked up in the loader when no layer supplies them.
 */
#ifndef CLTICK_RUNTIME_DRIVER_FUNCTIONS_H
#define CLTICK_RUNTIME_DRIVER_FUNCTIONS_H

/* clang-format off */
#define DRIVER_FOR_EACH_FUNCTION(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) \
    X(clCreateContext) X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) \
    X(clGetContextInfo) X(clCreateCommandQueue) X(clRetainCommandQueue) X(clReleaseCommandQueue) \
    X(clGetCommandQueueInfo) X(clSetCommandQueueProperty) X(clCreateBuffer) X(clRetainMemObject) \
    X(clReleaseMemObject) X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo) \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clRetainProgram) \
    X(clReleaseProgram) X(clBuildProgram) X(clUnloadCompiler) X(clGetProgramInfo) \
    X(clGetProgramBuildInfo) X(clCreateKernel) X(clCreateKernelsInProgram) X(clRetainKernel) \
    X(clReleaseKernel) X(clSetKernelArg) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) \
    X(clWaitForEvents) X(clGetEventInfo) X(clRetainEvent) X(clReleaseEvent) \
    X(clGetEventProfilingInfo) X(clFlush) X(clFinish) X(clEnqueueReadBuffer) \
    X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueReadImage) X(clEnqueueWriteImage) \
    X(clEnqueueCopyImage) X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
    X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel) X(clEnqueueMarker) \
    X(clEnqueueWaitForEvents) X(clEnqueueBarrier) X(clGetExtensionFunctionAddress) \
    X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects) X(clSetEventCallback) \
    X(clCreateSubBuffer) X(clSetMemObjectDestructorCallback) X(clCreateUserEvent) \
    X(clSetUserEventStatus) X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) \
    X(clEnqueueCopyBufferRect) X(clCreateSubDevices) X(clRetainDevice) X(clReleaseDevice) \
    X(clCreateImage) X(clCreateProgramWithBuiltInKernels) X(clCompileProgram) X(clLinkProgram) \
    X(clUnloadPlatformCompiler) X(clGetKernelArgInfo) X(clEnqueueFillBuffer) \
    X(clEnqueueFillImage) X(clEnqueueMigrateMemObjects) X(clEnqueueMarkerWithWaitList) \
    X(clEnqueueBarrierWithWaitList) X(clGetExtensionFunctionAddressForPlatform) \
    X(clEnqueueAcquireEGLObjectsKHR) X(clEnqueueReleaseEGLObjectsKHR) \
    X(clCreateCommandQueueWithProperties) X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMFree) \
    X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) \
    X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clCloneKernel) X(clCreateProgramWithIL) \
    X(clEnqueueSVMMigrateMem) X(clGetDeviceAndHostTimer) X(clGetHostTimer) \
    X(clGetKernelSubGroupInfo) X(clSetDefaultDeviceCommandQueue) X(clSetProgramReleaseCallback) \
    X(clSetProgramSpecializationConstant) X(clCreateBufferWithProperties) \
    X(clCreateImageWithProperties) X(clSetContextDestructorCallback) X(clCreateImage2D) \
    X(clCreateImage3D) X(clCreatePipe) X(clGetPipeInfo) X(clCreateSampler) \
    X(clCreateSamplerWithProperties) X(clRetainSampler) X(clReleaseSampler) X(clGetSamplerInfo) \
    X(clCreateFromGLBuffer) X(clCreateFromGLRenderbuffer) X(clCreateFromGLTexture) \
    X(clCreateFromGLTexture2D) X(clCreateFromGLTexture3D) X(clGetGLObjectInfo) \
    X(clGetGLTextureInfo)
/* clang-format on */

#endif
