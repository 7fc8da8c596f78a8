/* The OpenCL functions that a recording times from outside: all but the enqueues, waits and builds,
 * and the look-ups of platforms and functions, which belong to the loader.
 *
 * X(shape, door, purpose, result, name, parameter types...). The shape says what the function does
 * to objects, and a CREATES function's last parameter, for its status, is left out. The door is
 * HOOKED if the function has a hook, which then defines its export. */
#ifndef CLTICK_ICD_METERED_H
#define CLTICK_ICD_METERED_H

#include "icd/door.h"

/* The timer for the function at `offset` in a dispatch table, which from now on calls `function`;
 * or that itself, if it has none. */
any_function meter_around(size_t offset, any_function function);

/* Turns a list of types into parameters or arguments, of which the last is `a1`. */
#define NAMED_1(f, t) f(t, 1)
#define NAMED_2(f, t, ...) f(t, 2), NAMED_1(f, __VA_ARGS__)
#define NAMED_3(f, t, ...) f(t, 3), NAMED_2(f, __VA_ARGS__)
#define NAMED_4(f, t, ...) f(t, 4), NAMED_3(f, __VA_ARGS__)
#define NAMED_5(f, t, ...) f(t, 5), NAMED_4(f, __VA_ARGS__)
#define NAMED_6(f, t, ...) f(t, 6), NAMED_5(f, __VA_ARGS__)
#define NAMED_7(f, t, ...) f(t, 7), NAMED_6(f, __VA_ARGS__)
#define NAMED_8(f, t, ...) f(t, 8), NAMED_7(f, __VA_ARGS__)
#define NAMED_9(f, t, ...) f(t, 9), NAMED_8(f, __VA_ARGS__)
#define NAMED_10(f, t, ...) f(t, 10), NAMED_9(f, __VA_ARGS__)
#define ELEVENTH(t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, name, ...) name
#define NAMED(f, ...)                                                                              \
    ELEVENTH(__VA_ARGS__, NAMED_10, NAMED_9, NAMED_8, NAMED_7, NAMED_6, NAMED_5, NAMED_4, NAMED_3, \
             NAMED_2, NAMED_1, )                                                                   \
    (f, __VA_ARGS__)
#define PARAMETER(type, number) type a##number
#define ARGUMENT(type, number) a##number
#define PARAMETERS(...) NAMED(PARAMETER, __VA_ARGS__)
#define ARGUMENTS(...) NAMED(ARGUMENT, __VA_ARGS__)

#define QUERY(handle) handle, cl_uint, size_t, void *, size_t *
#define DEVICE_QUERY(handle) handle, cl_device_id, cl_uint, size_t, void *, size_t *
#define IMAGE cl_mem_flags, const cl_image_format *
#define GL_TEXTURE cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint

/* clang-format off */
#define FOR_EACH_METERED(X) \
    X(CALL, OWN, STARTUP, cl_int, clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, \
      cl_device_id *, cl_uint *) \
    X(CALL, HOOKED, STARTUP, cl_int, clGetPlatformInfo, QUERY(cl_platform_id)) \
    X(CALL, HOOKED, STARTUP, cl_int, clGetDeviceInfo, QUERY(cl_device_id)) \
    X(CALL, OWN, STARTUP, cl_int, clCreateSubDevices, cl_device_id, \
      const cl_device_partition_property *, cl_uint, cl_device_id *, cl_uint *) \
    X(CALL, OWN, OTHER, cl_int, clRetainDevice, cl_device_id) \
    X(CALL, OWN, OTHER, cl_int, clReleaseDevice, cl_device_id) \
    X(CALL, HOOKED, OTHER, cl_int, clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *) \
    X(CALL, HOOKED, OTHER, cl_int, clGetHostTimer, cl_device_id, cl_ulong *) \
    X(CREATES, HOOKED, STARTUP, cl_context, clCreateContext, const cl_context_properties *, \
      cl_uint, const cl_device_id *, context_callback, void *) \
    X(CREATES, HOOKED, STARTUP, cl_context, clCreateContextFromType, \
      const cl_context_properties *, cl_device_type, context_callback, void *) \
    X(RETAINS, HOOKED, OTHER, cl_int, clRetainContext, cl_context) \
    X(RELEASES, HOOKED, STARTUP, cl_int, clReleaseContext, cl_context) \
    X(CALL, OWN, OTHER, cl_int, clGetContextInfo, QUERY(cl_context)) \
    X(CALL, OWN, OTHER, cl_int, clSetContextDestructorCallback, cl_context, context_destructor, \
      void *) \
    X(CREATES, HOOKED, STARTUP, cl_command_queue, clCreateCommandQueue, cl_context, \
      cl_device_id, cl_command_queue_properties) \
    X(CREATES, HOOKED, STARTUP, cl_command_queue, clCreateCommandQueueWithProperties, \
      cl_context, cl_device_id, const cl_queue_properties *) \
    X(RETAINS, HOOKED, OTHER, cl_int, clRetainCommandQueue, cl_command_queue) \
    X(RELEASES, HOOKED, STARTUP, cl_int, clReleaseCommandQueue, cl_command_queue) \
    X(CALL, HOOKED, OTHER, cl_int, clGetCommandQueueInfo, QUERY(cl_command_queue)) \
    X(CALL, HOOKED, OTHER, cl_int, clSetCommandQueueProperty, cl_command_queue, \
      cl_command_queue_properties, cl_bool, cl_command_queue_properties *) \
    X(CALL, OWN, OTHER, cl_int, clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, \
      cl_command_queue) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateBuffer, cl_context, cl_mem_flags, size_t, void *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateBufferWithProperties, cl_context, \
      const cl_mem_properties *, cl_mem_flags, size_t, void *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateSubBuffer, cl_mem, cl_mem_flags, \
      cl_buffer_create_type, const void *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateImage, cl_context, IMAGE, const cl_image_desc *, \
      void *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateImageWithProperties, cl_context, \
      const cl_mem_properties *, IMAGE, const cl_image_desc *, void *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateImage2D, cl_context, IMAGE, size_t, size_t, size_t, \
      void *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateImage3D, cl_context, IMAGE, size_t, size_t, size_t, \
      size_t, size_t, void *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreatePipe, cl_context, cl_mem_flags, cl_uint, cl_uint, \
      const cl_pipe_properties *) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateFromGLBuffer, cl_context, cl_mem_flags, cl_GLuint) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateFromGLRenderbuffer, cl_context, cl_mem_flags, \
      cl_GLuint) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateFromGLTexture, GL_TEXTURE) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateFromGLTexture2D, GL_TEXTURE) \
    X(CREATES, OWN, MEMORY, cl_mem, clCreateFromGLTexture3D, GL_TEXTURE) \
    X(RETAINS, OWN, OTHER, cl_int, clRetainMemObject, cl_mem) \
    X(RELEASES, OWN, MEMORY, cl_int, clReleaseMemObject, cl_mem) \
    X(CALL, OWN, OTHER, cl_int, clGetMemObjectInfo, QUERY(cl_mem)) \
    X(CALL, OWN, OTHER, cl_int, clGetImageInfo, QUERY(cl_mem)) \
    X(CALL, OWN, OTHER, cl_int, clGetPipeInfo, QUERY(cl_mem)) \
    X(CALL, OWN, OTHER, cl_int, clGetGLTextureInfo, QUERY(cl_mem)) \
    X(CALL, OWN, OTHER, cl_int, clGetGLObjectInfo, cl_mem, cl_gl_object_type *, cl_GLuint *) \
    X(CALL, OWN, OTHER, cl_int, clGetSupportedImageFormats, cl_context, cl_mem_flags, \
      cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *) \
    X(CALL, OWN, OTHER, cl_int, clSetMemObjectDestructorCallback, cl_mem, memory_destructor, \
      void *) \
    X(CREATES, OWN, MEMORY, cl_sampler, clCreateSampler, cl_context, cl_bool, \
      cl_addressing_mode, cl_filter_mode) \
    X(CREATES, OWN, MEMORY, cl_sampler, clCreateSamplerWithProperties, cl_context, \
      const cl_sampler_properties *) \
    X(RETAINS, OWN, OTHER, cl_int, clRetainSampler, cl_sampler) \
    X(RELEASES, OWN, MEMORY, cl_int, clReleaseSampler, cl_sampler) \
    X(CALL, OWN, OTHER, cl_int, clGetSamplerInfo, QUERY(cl_sampler)) \
    X(CREATES, HOOKED, PROGRAMS, cl_program, clCreateProgramWithSource, cl_context, cl_uint, \
      const char **, const size_t *) \
    X(CREATES, HOOKED, PROGRAMS, cl_program, clCreateProgramWithBinary, cl_context, cl_uint, \
      const cl_device_id *, const size_t *, const unsigned char **, cl_int *) \
    X(CREATES, HOOKED, PROGRAMS, cl_program, clCreateProgramWithIL, cl_context, const void *, \
      size_t) \
    X(CREATES, OWN, PROGRAMS, cl_program, clCreateProgramWithBuiltInKernels, cl_context, \
      cl_uint, const cl_device_id *, const char *) \
    X(RETAINS, OWN, OTHER, cl_int, clRetainProgram, cl_program) \
    X(RELEASES, OWN, PROGRAMS, cl_int, clReleaseProgram, cl_program) \
    X(CALL, OWN, PROGRAMS, cl_int, clGetProgramInfo, QUERY(cl_program)) \
    X(CALL, OWN, PROGRAMS, cl_int, clGetProgramBuildInfo, DEVICE_QUERY(cl_program)) \
    X(CALL, OWN, PROGRAMS, cl_int, clSetProgramSpecializationConstant, cl_program, cl_uint, \
      size_t, const void *) \
    X(CALL, OWN, OTHER, cl_int, clSetProgramReleaseCallback, cl_program, program_callback, \
      void *) \
    X(CALL, OWN, PROGRAMS, cl_int, clUnloadPlatformCompiler, cl_platform_id) \
    X(CREATES, OWN, PROGRAMS, cl_kernel, clCreateKernel, cl_program, const char *) \
    X(CREATES, OWN, PROGRAMS, cl_kernel, clCloneKernel, cl_kernel) \
    X(CALL, OWN, PROGRAMS, cl_int, clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, \
      cl_uint *) \
    X(RETAINS, OWN, OTHER, cl_int, clRetainKernel, cl_kernel) \
    X(RELEASES, HOOKED, PROGRAMS, cl_int, clReleaseKernel, cl_kernel) \
    X(CALL, OWN, OTHER, cl_int, clGetKernelInfo, QUERY(cl_kernel)) \
    X(CALL, OWN, OTHER, cl_int, clGetKernelArgInfo, cl_kernel, QUERY(cl_uint)) \
    X(CALL, OWN, OTHER, cl_int, clGetKernelWorkGroupInfo, DEVICE_QUERY(cl_kernel)) \
    X(CALL, OWN, OTHER, cl_int, clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_uint, \
      size_t, const void *, size_t, void *, size_t *) \
    X(CALL, OWN, LAUNCHING, cl_int, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *) \
    X(CALL, OWN, LAUNCHING, cl_int, clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *) \
    X(CALL, OWN, LAUNCHING, cl_int, clSetKernelExecInfo, cl_kernel, cl_uint, size_t, \
      const void *) \
    X(CALL, HOOKED, LAUNCHING, cl_int, clFlush, cl_command_queue) \
    X(CALL, HOOKED, LAUNCHING, cl_int, clRetainEvent, cl_event) \
    X(CALL, HOOKED, LAUNCHING, cl_int, clReleaseEvent, cl_event) \
    X(CALL, HOOKED, LAUNCHING, cl_int, clSetEventCallback, cl_event, cl_int, event_callback, \
      void *) \
    X(CALL, HOOKED, LAUNCHING, cl_int, clSetUserEventStatus, cl_event, cl_int) \
    X(CALL, HOOKED, POLLING, cl_int, clGetEventInfo, QUERY(cl_event)) \
    X(CALL, HOOKED, OTHER, cl_int, clGetEventProfilingInfo, QUERY(cl_event))
/* clang-format on */

#endif
